/** The whole table, for any element that gives it a width. It touches nothing outside itself. */

/** @import { Seat } from "../client/seat.js" */
/** @import { View } from "../client/types.js" */
/** @import { Child } from "./dom.js" */
import { seatPicker } from "./acting.js";
import { alterations } from "./alterations.js";
import { dmColumns } from "./dm/index.js";
import { fill, h } from "./dom.js";
import { ownRoll, rollFeed } from "./feed.js";
import { personalityForm } from "./forms/personality.js";
import { helpView } from "./help.js";
import { t } from "./i18n.js";
import { button } from "./kit/buttons.js";
import { live, shownIf } from "./kit/live.js";
import { section } from "./kit/menu.js";
import { ledger } from "./ledger.js";
import { seatName } from "./names.js";
import { party } from "./party.js";
import { proposals } from "./proposals.js";
import { purse } from "./purse.js";
import { roller } from "./roller/index.js";
import { closeSheets } from "./sheet.js";
import { spendMenu } from "./spends.js";
import { status } from "./status.js";
import { itemList, npcList } from "./story.js";
import { ticker } from "./ticker.js";

/** @typedef {"play" | "story" | "ledger" | "help" | "dm"} Tab */

/**
 * @typedef {object} Host
 * @property {(showTab: (tab: Tab) => void) => Child} [dmPane] The DM's tab.
 * @property {Child} [welcome] Goes above everything that scrolls.
 * @property {Child} [brand] Goes before the table's name.
 * @property {Child} [links] Go after it.
 * @property {Tab} [tab] The one to start on.
 * @property {(tab: Tab) => void} [onTab] The user has gone to another.
 */

/**
 * The style sheet decides which panes a tab shows at each width.
 * @param {Seat} seat
 * @param {Host} [host]
 */
export function tableLayout(seat, host = {}) {
  const isDm = seat.role === "dm";
  const { dmPane = (show) => dmColumns(seat, { onStart: () => show("play") }) } = host;
  /** @type {Tab[]} */
  const names = ["play", "story", "ledger", "help", ...(isDm ? /** @type {const} */ (["dm"]) : [])];
  const firstTab = isDm && !seat.view.session.open ? "dm" : "play";
  const tabs = names.map((name) =>
    h("button", { type: "button", "data-tab": name, onclick: () => goTo(name) }, t(`Page.Tab.${name}`)),
  );
  tabs[0].append(isDm ? waitingCount(seat) : "");
  const { slots, playAs } = actingSlots(() => goTo("story"));
  playAs(seat);

  const calls = pane("calls", proposals(seat));
  const help = pane("help");
  const panes = h(
    "div.tokenflip-panes",
    { tabindex: 0 },
    pane("notes", host.welcome, lull(seat, openSessionForm)),
    pane("party", h("div.tokenflip-felt", party(seat), alterations(seat))),
    h("div.tokenflip-lane", pane("roller", slots.roller), pane("story", slots.spends, storyLists(seat))),
    h("div.tokenflip-lane", isDm && calls, pane("own", slots.own), !isDm && calls, pane("rolls", slots.feed)),
    help,
    isDm && pane("dm", dmPane(goTo)),
  );
  const record = pane("ledger", box(t("Ledger.Title"), ledger(seat)));
  for (const area of [panes, record]) area.addEventListener("click", () => closeSheets(frame));
  const frame = h(
    "div.tokenflip-table-frame",
    { "data-role": seat.role },
    h("header", host.brand, title(seat), host.links, status(seat.connection)),
    h(
      "section.tokenflip-felt.tokenflip-held",
      { "aria-label": t("Page.Tray") },
      slots.purse,
      isDm && seatPicker(seat.connection, playAs, { lasting: true }),
    ),
    panes,
    record,
    h("nav", { "aria-label": t("Page.Nav") }, tabs),
  );

  /** @param {Tab} [name] */
  function showTab(name) {
    frame.dataset.tab = name && names.includes(name) ? name : firstTab;
    for (const tab of tabs) tab.ariaCurrent = `${tab.dataset.tab === frame.dataset.tab}`;
    if (frame.dataset.tab === "help" && !help.hasChildNodes()) help.append(helpView(seat));
    closeSheets(frame);
    panes.scrollTop = 0;
  }

  /** @param {Tab} name */
  function goTo(name) {
    const moved = name !== frame.dataset.tab;
    showTab(name);
    if (moved) host.onTab?.(name);
  }

  function openSessionForm() {
    goTo("dm");
    panes.querySelector("[data-op=start_session]")?.scrollIntoView({ block: "nearest" });
  }

  showTab(host.tab);
  return Object.assign(h("div.tokenflip-table", frame), { showTab });
}

/**
 * The parts that change when the DM plays as someone else. Each seat's are kept, with whatever was typed in them.
 * @param {() => void} showStory
 */
function actingSlots(showStory) {
  const slot = () => h("div.tokenflip-contents");
  const slots = { purse: slot(), roller: slot(), own: slot(), feed: slot(), spends: slot() };
  /** @type {Map<string | undefined, ReturnType<typeof actingParts>>} */
  const built = new Map();

  /** @param {Seat} seat */
  function playAs(seat) {
    const parts = built.get(seat.as) ?? actingParts(seat, showStory);
    built.set(seat.as, parts);
    for (const name of /** @type {(keyof slots)[]} */ (Object.keys(slots))) fill(slots[name], parts[name]);
  }

  return { slots, playAs };
}

/**
 * @param {Seat} seat
 * @param {() => void} showStory
 */
function actingParts(seat, showStory) {
  const plays = seat.role !== "viewer";
  const more = () => button(t("Page.ToStory"), showStory, { harmless: true, quiet: true });
  const personality =
    seat.role === "player" &&
    shownIf(
      seat,
      ({ settings }) => settings.stacking && !settings.off.includes("claim"),
      section(t("Page.Personality"), personalityForm(seat)),
    );
  return {
    purse: purse(seat, { more }),
    roller: plays && roller(seat),
    own: ownRoll(seat),
    feed: rollFeed(seat),
    spends: plays && [box(t("Page.Spends"), spendMenu(seat)), personality],
  };
}

/**
 * The people met and the things brought along, unless this table can come by none.
 * @param {Seat} seat
 */
function storyLists(seat) {
  /** @type {(op: string, records: "npcs" | "items") => (view: View) => unknown} */
  const fedBy = (op, records) => (view) =>
    view.settings.pool && (!view.settings.off.includes(op) || Object.keys(view[records]).length);
  return [
    shownIf(seat, fedBy("flashback", "npcs"), box(t("Story.Npcs"), npcList(seat))),
    shownIf(seat, fedBy("plan", "items"), box(t("Story.Items"), itemList(seat))),
  ];
}

/**
 * @param {string} name
 * @param {Child[]} content
 */
function pane(name, ...content) {
  return h("div.tokenflip-pane", { "data-pane": name }, ...content);
}

/**
 * @param {string} heading
 * @param {Child} content
 */
function box(heading, content) {
  return h("section.tokenflip-box", h("h2", heading), content);
}

/**
 * The table's name. The ticker passes over it, since nothing there can be pressed.
 * @param {Seat} seat
 */
function title(seat) {
  const [name, detail] = [h("h1"), h("p")];
  return live(seat, "tokenflip-title", [name, detail, ticker(seat)], (view) => {
    const { open, number } = view.session;
    const when = t(open ? "Page.Session" : number ? "Page.Between" : "Page.NotStarted", { number });
    name.textContent = view.name;
    detail.textContent = `${when} · ${seat.role === "viewer" ? t("Page.Watching") : seatName(view, seat.player)}`;
  });
}

/**
 * How many proposals wait for the DM, who may be on another tab.
 * @param {Seat} seat
 */
function waitingCount(seat) {
  const element = live(seat, "tokenflip-count", [], (view) => {
    const count = Object.keys(view.proposals).length;
    Object.assign(element, { hidden: !count, textContent: count || "" });
  });
  return element;
}

/**
 * Between sessions, says why nothing can be spent.
 * @param {Seat} seat
 * @param {() => void} onResume
 */
function lull(seat, onResume) {
  if (seat.role !== "dm")
    return shownIf(seat, ({ session }) => !session.open, h("p.tokenflip-note", t("Page.Waiting")));
  const resume = h("button.tokenflip-button", { type: "button", onclick: onResume }, t("Page.Resume"));
  return shownIf(seat, ({ session }) => !session.open && session.number > 0, resume);
}
