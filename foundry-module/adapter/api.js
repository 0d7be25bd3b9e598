/** For macros: `game.modules.get("tokenflip").api`, and the `tokenflip.entry` hook. See docs/macros.md. */
/** @import { Command, Upcoming } from "../../web/client/types.js" */
import { Refusal } from "../../web/client/refusal.js";
import { Seat } from "../../web/client/seat.js";
import { explain } from "../../web/components/i18n.js";
import { stampedRolls } from "./dnd5e/stamp.js";
import { table } from "./table.js";

const api = Object.freeze({
  get online() {
    return Boolean(table.live);
  },
  /** A copy, so that no macro can change what the cards are written from. */
  get view() {
    return structuredClone(table.connection?.view);
  },
  /** @param {ChatMessage} message */
  rollId: (message) => stampedRolls(message)[0]?.stamp.id,
  /** @param {Command} command */
  send: async (command) => seat().send(command),
  /** @param {Command} command */
  quote: async (command) => seat().quote(command),
  /** @param {{roll: string} | {upcoming: Upcoming}} subject */
  offers: async (subject) => seat().offers(subject),
});

export function offerApi() {
  Object.assign(/** @type {object} */ (game.modules.get("tokenflip")), { api });
  table.on("change", ({ entries }) => {
    for (const entry of entries) Hooks.callAll("tokenflip.entry", structuredClone(entry));
  });
}

function seat() {
  if (!table.live) throw new Refusal("offline", explain(new Refusal("offline")));
  return new Seat(table.live.connection);
}
