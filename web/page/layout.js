/** @import { Seat } from "../client/seat.js" */
import { seatPicker } from "../components/acting.js";
import { fill, h } from "../components/dom.js";
import { t } from "../components/i18n.js";
import { live, shownIf } from "../components/kit/live.js";
import { ledger } from "../components/ledger.js";
import { proposals } from "../components/proposals.js";
import { spendMenu } from "../components/spends.js";
import { status } from "../components/status.js";
import { itemList, npcList } from "../components/story.js";
import { tray } from "../components/tray.js";
import { seatName } from "../components/words.js";
import { dmDesk, firstSteps } from "./desk.js";
import { latestRoll, rollFeed } from "./feed.js";
import { card } from "./parts.js";
import { roller } from "./roller.js";

/** @typedef {"play" | "story" | "ledger" | "dm"} Tab */

/**
 * The whole page. Every pane is always there: the style sheet decides which ones a tab shows at each width.
 * @param {Seat} seat
 */
export function tablePage(seat) {
  const isDm = seat.role === "dm";
  const main = h("main");
  const tabs = navigation(main, isDm ? ["play", "story", "ledger", "dm"] : ["play", "story", "ledger"]);
  const roll = h("div.pane", { "data-pane": "roller" });
  const feed = h("div.pane", { "data-pane": "rolls" });
  const spends = h("div.tokenflip-contents");

  /** @param {Seat} acting */
  function playAs(acting) {
    const plays = acting.role !== "viewer";
    fill(roll, plays && card(t("Page.Roller"), roller(acting)));
    fill(feed, card(t("Page.Rolls"), rollFeed(acting)));
    fill(spends, plays && card(t("Page.Spends"), spendMenu(acting)));
  }

  function openSessionForm() {
    tabs.show("dm");
    main.querySelector("[data-op=start_session]")?.scrollIntoView({ block: "center" });
  }

  playAs(seat);
  const ofThePool = shownIf(
    seat,
    (view) => view.settings.pool,
    card(t("Story.Npcs"), npcList(seat)),
    card(t("Story.Items"), itemList(seat)),
  );
  fill(
    main,
    h(
      "section.felt",
      { "aria-label": t("Page.Tray") },
      isDm && firstSteps(seat),
      tray(seat),
      lull(seat, openSessionForm),
    ),

    h("div.calls", proposals(seat)),
    roll,
    feed,
    h("div.pane", { "data-pane": "story" }, spends, ofThePool),
    isDm &&
      h(
        "div.pane",
        { "data-pane": "dm" },
        dmDesk(seat, () => tabs.show("play")),
      ),
    h("div.pane", { "data-pane": "ledger" }, card(t("Ledger.Title"), ledger(seat))),
    ticker(seat),
  );
  tabs.show(isDm && !seat.view.session.open ? "dm" : "play");
  return [header(seat, tabs.element, isDm && seatPicker(seat.connection, playAs)), main];
}

/**
 * For a stream: the tray and the latest roll, on nothing.
 * @param {Seat} seat
 */
export function overlay(seat) {
  const title = h("h1.tokenflip-unseen", seat.view.name);
  // The DM's own link, pasted into a stream by mistake, must not put secret rolls on the air.
  const roll = seat.role === "viewer" && latestRoll(seat);
  return h("main.felt", title, tray(seat), roll, status(seat.connection));
}

/**
 * @param {Seat} seat
 * @param {Element} tabs
 * @param {Element | false} picker
 */
function header(seat, tabs, picker) {
  const name = h("h1");
  const detail = h("p");
  const title = live(seat, "title", [name, detail], (view) => {
    const { open, number } = view.session;
    const when = t(open ? "Page.Session" : number ? "Page.Between" : "Page.NotStarted", { number });
    name.textContent = view.name;
    detail.textContent = `${when} · ${seat.role === "viewer" ? t("Page.Watching") : seatName(view, seat.player)}`;
  });
  return h(
    "header",
    h("img", { src: "/page/icon.svg", alt: "Tokenflip", width: 40, height: 40 }),
    title,
    tabs,
    picker,
    seat.role === "viewer" && h("a", { href: `?overlay${location.hash}` }, t("Page.Overlay")),
    status(seat.connection),
  );
}

/**
 * @param {HTMLElement} main
 * @param {Tab[]} names
 */
function navigation(main, names) {
  const buttons = names.map((name) =>
    h("button", { type: "button", "data-tab": name, onclick: () => show(name) }, t(`Page.Tab.${name}`)),
  );

  /** @param {Tab} name */
  function show(name) {
    main.dataset.tab = name;
    scrollTo(0, 0);
    for (const button of buttons) button.ariaCurrent = `${button.dataset.tab === name}`;
  }

  return { element: h("nav", { "aria-label": t("Page.Nav") }, buttons), show };
}

/**
 * Tells what has just happened to those who cannot see the ledger: on a narrow screen, or by ear.
 * @param {Seat} seat
 */
function ticker(seat) {
  const element = live(seat, "ticker", [], (_view, change) => {
    const entry = change?.entries.at(-1);
    if (!entry || entry.op === "hidden") return;
    const own = entry.roll !== undefined && entry.by === (seat.player ?? "dm");
    fill(element, h("p", { "data-own-roll": own }, entry.text));
  });
  element.role = "status";
  return element;
}

/**
 * Between sessions, says why nothing can be spent.
 * @param {Seat} seat
 * @param {() => void} onResume
 */
function lull(seat, onResume) {
  if (seat.role !== "dm")
    return shownIf(seat, ({ session }) => !session.open, h("p.lull", t("Page.Waiting")));
  const resume = h("button.tokenflip-button.lull", { type: "button", onclick: onResume }, t("Page.Resume"));
  return shownIf(seat, ({ session }) => !session.open && session.number > 0, resume);
}
