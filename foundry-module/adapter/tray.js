/** The tray: what this seat holds and whatever waits for it, over a row of tabs for everything else. */
/** @import { Connection } from "../../web/client/connection.js" */
/** @import { Child } from "../../web/components/dom.js" */
import { Seat } from "../../web/client/seat.js";
import { actingAs } from "../../web/components/acting.js";
import { alterations } from "../../web/components/alterations.js";
import { dmSections } from "../../web/components/dm/index.js";
import { fill, h } from "../../web/components/dom.js";
import { helpView } from "../../web/components/help.js";
import { t } from "../../web/components/i18n.js";
import { button } from "../../web/components/kit/buttons.js";
import { shownIf } from "../../web/components/kit/live.js";
import { menu, section } from "../../web/components/kit/menu.js";
import { ledger } from "../../web/components/ledger.js";
import { party } from "../../web/components/party.js";
import { proposals } from "../../web/components/proposals.js";
import { purse } from "../../web/components/purse.js";
import { spendMenu } from "../../web/components/spends.js";
import { isLoopback, status } from "../../web/components/status.js";
import { itemList, npcList } from "../../web/components/story.js";
import { characterOf } from "./characters.js";
import { armedSpends } from "./declaring.js";
import { personalityOf } from "./dnd5e/sheet.js";
import { floatingFrame } from "./frame.js";
import { address, pairAfresh } from "./joining.js";
import { linkForm } from "./link-form.js";
import { selfCheckPanel } from "./self-check/index.js";
import { table } from "./table.js";
import { challengeOfNpc, targetedNpc } from "./targets.js";
import { updateAdvice } from "./version.js";

export function showTray() {
  const [state, advice, play] = [h("div"), h("div.tokenflip-stack"), h("div.tokenflip-play")];
  const setUp = game.user.isGM ? setUpPanel() : undefined;
  /** @type {{state?: Connection, play?: Connection}} */
  const built = {};

  function show() {
    const { connection } = table;
    if (built.state !== connection) fill(state, connection && status(connection));
    // It stays up through a drop, so that a half-typed form does too.
    const welcomed = connection?.view && connection;
    if (built.play !== welcomed) fill(play, welcomed && playArea(welcomed));
    const needsLink = !connection || connection.state === "closed";
    if (needsLink || built.play !== welcomed) setUp?.askForLink(needsLink);
    Object.assign(built, { state: connection, play: welcomed });
    fill(advice, adviceNow());
  }

  table.on("state", show);
  Hooks.on("updateUser", show);
  // The session form ticks whoever is online, and reads that again on any input.
  Hooks.on("userConnected", () =>
    play.querySelector("[data-op=start_session] form")?.dispatchEvent(new Event("input")),
  );
  document.body.append(floatingFrame([state, setUp?.toggle], [advice, setUp?.element, play]));
}

/** The GM's link form and self-check, which must be in reach with no table too. */
function setUpPanel() {
  const link = section(t("Foundry.Link.Title"), linkForm());
  const check = section(t("Foundry.Check.Title"), selfCheckPanel(), { open: true });
  const element = h("div", { hidden: true }, link, check);
  const toggle = h(
    "button.tokenflip-set-up",
    { type: "button", onclick: () => show(Boolean(element.hidden)) },
    t("Foundry.SetUp"),
  );

  /** @param {boolean} shown */
  function show(shown) {
    element.hidden = !shown;
    toggle.ariaExpanded = `${shown}`;
  }

  /** @param {boolean} needed */
  function askForLink(needed) {
    link.open = needed;
    show(needed);
  }

  return { element, toggle, askForLink };
}

function adviceNow() {
  const { waiting } = table;
  const say = (/** @type {string} */ key) => h("p", t(`Foundry.Advice.${key}`));
  const localOnly = address() && isLoopback(address()) && !isLoopback(location.href) && say("LocalOnly");
  const update = game.user.isGM && updateAdvice();
  if (game.user.isGM || !waiting) return [localOnly, update && h("p.tokenflip-complaint", update)];
  if (waiting === "Unseated") return [say(waiting), button(t("Foundry.Advice.AskAgain"), pairAfresh)];
  return [say(waiting === "Pairing" && !characterOf(game.user) ? "NoCharacter" : waiting), localOnly];
}

/** @param {Connection} connection */
function playArea(connection) {
  const own = new Seat(connection);
  const isDm = own.role === "dm";
  const armed = armedSpends(connection);
  const present = () =>
    game.users.filter((user) => user.active && user.id in own.view.players).map(({ id }) => id);
  const tabs = [
    tab("Story", () =>
      actingAs(connection, (seat) => spendMenu(seat, { options: (op) => fromFoundry(seat, op) })),
    ),
    tab("NextRoll", () => armed.form),
    tab("Party", () => [
      party(own),
      h("div", section(t("Story.Npcs"), npcList(own)), section(t("Story.Items"), itemList(own))),
    ]),
    tab("Ledger", () => ledger(own)),
    tab("Help", () => helpView(own)),
    ...(isDm ? [tab("Dm", () => h("div.tokenflip-dm", Object.values(dmSections(own, { present }))))] : []),
  ];
  const row = h("div.tokenflip-tabs", menu(own, tabs));
  return [
    purse(own),
    isDm && wayToSession(own, row),
    proposals(own, {
      preset: (each) => ({ challenge: challengeOfNpc("npc" in each ? each.npc : undefined) }),
    }),
    alterations(own),
    armed.reminder,
    row,
  ];
}

/**
 * Nothing can be spent between sessions, and the form that starts one is out of sight in the last tab.
 * @param {Seat} seat
 * @param {HTMLElement} row
 */
function wayToSession(seat, row) {
  const tab = /** @type {HTMLElement} */ (row.querySelector(".tokenflip-actions")?.lastElementChild);
  const open = () => tab.ariaExpanded === "false" && tab.click();
  return shownIf(seat, ({ session }) => !session.open, button(t("Foundry.Begin"), open, { harmless: true }));
}

/**
 * Built when first opened and then kept, with whatever was typed in it.
 * @param {string} name
 * @param {() => Child} build
 */
function tab(name, build) {
  /** @type {Child} */
  let content;
  return { label: t(`Foundry.Tab.${name}`), open: () => (content ??= build()) };
}

/**
 * What Foundry knows that a form can start from.
 * @param {Seat} seat
 * @param {string} op
 */
function fromFoundry(seat, op) {
  if (op === "flashback") return { preset: targetedNpc() };
  const sheet = characterOf(game.users.get(seat.player ?? ""));
  if (op === "claim" && sheet) return { suggestions: personalityOf(sheet) };
}
