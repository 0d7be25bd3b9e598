/** What the tray holds: the state of the link, then the table and all that this seat can do there. */
/** @import { Connection } from "../../web/client/connection.js" */
import { actingAs } from "../../web/components/acting.js";
import { Seat } from "../../web/client/seat.js";
import { dmControls } from "../../web/components/dm/index.js";
import { fill, h } from "../../web/components/dom.js";
import { t } from "../../web/components/i18n.js";
import { button } from "../../web/components/kit/buttons.js";
import { section } from "../../web/components/kit/menu.js";
import { ledger } from "../../web/components/ledger.js";
import { proposals } from "../../web/components/proposals.js";
import { spendMenu } from "../../web/components/spends.js";
import { isLoopback, status } from "../../web/components/status.js";
import { itemList, npcList } from "../../web/components/story.js";
import { tray } from "../../web/components/tray.js";
import { characterOf } from "./characters.js";
import { armingSection } from "./declaring.js";
import { npcOf, personalityOf } from "./dnd5e/sheet.js";
import { floatingFrame } from "./frame.js";
import { address, pairAfresh } from "./joining.js";
import { linkForm } from "./link-form.js";
import { table } from "./table.js";

export function showTray() {
  const [state, advice, play] = [h("div"), h("div.tokenflip-stack"), h("div.tokenflip-stack")];
  const link = game.user.isGM ? section(t("Foundry.Link.Title"), linkForm()) : undefined;
  /** @type {{state?: Connection, play?: Connection}} */
  const built = {};

  function show() {
    const { connection } = table;
    if (built.state !== connection) fill(state, connection && status(connection));
    // It stays up through a drop, so that a half-typed form does too.
    const welcomed = connection?.view && connection;
    if (built.play !== welcomed) fill(play, welcomed && playArea(welcomed));
    const needsLink = !connection || connection.state === "closed";
    if (link && (needsLink || built.play !== welcomed)) link.open = needsLink;
    Object.assign(built, { state: connection, play: welcomed });
    fill(advice, adviceNow());
  }

  table.on("state", show);
  Hooks.on("updateUser", show);
  // The session form ticks whoever is online, and reads that again on any input.
  Hooks.on("userConnected", () =>
    play.querySelector("[data-op=start_session] form")?.dispatchEvent(new Event("input")),
  );
  document.body.append(floatingFrame(state, advice, play, link));
}

function adviceNow() {
  const { waiting } = table;
  const say = (/** @type {string} */ key) => h("p.tokenflip-advice", t(`Foundry.Advice.${key}`));
  const localOnly = address() && isLoopback(address()) && !isLoopback(location.href) && say("LocalOnly");
  if (game.user.isGM || !waiting) return [localOnly];
  if (waiting === "Unseated") return [say(waiting), button(t("Foundry.Advice.AskAgain"), pairAfresh)];
  return [say(waiting === "Pairing" && !characterOf(game.user) ? "NoCharacter" : waiting), localOnly];
}

/** @param {Connection} connection */
function playArea(connection) {
  const own = new Seat(connection);
  const present = () =>
    game.users.filter((user) => user.active && user.id in own.view.players).map(({ id }) => id);
  const lists = [section(t("Story.Npcs"), npcList(own)), section(t("Story.Items"), itemList(own))];
  return [
    tray(own),
    proposals(own),
    actingAs(connection, (seat) => spendMenu(seat, { options: (op) => fromFoundry(seat, op) })),
    h(
      "div",
      armingSection(connection),
      own.role === "dm" ? dmControls(own, { present }) : lists,
      section(t("Foundry.Ledger"), ledger(own)),
    ),
  ];
}

/**
 * What Foundry knows that a form can start from.
 * @param {Seat} seat
 * @param {string} op
 */
function fromFoundry(seat, op) {
  const target = game.user.targets.first();
  if (op === "flashback" && target) return { preset: npcOf(target.document) };
  const sheet = characterOf(game.users.get(seat.player ?? ""));
  if (op === "claim" && sheet) return { suggestions: personalityOf(sheet) };
}
