/** @import { Seat } from "../../client/seat.js" */
/** @import { View } from "../../client/types.js" */
import { textArea } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { labelOf } from "../names.js";

const PARTS = /** @type {const} */ (["trait", "ideal", "bond", "flaw"]);

/**
 * Where a player notes what their claims will offer.
 * @param {Seat} seat
 */
export function personalityForm(seat) {
  const fields = PARTS.map((part) => [
    part,
    textArea(labelOf("reason", part), {
      rows: 2,
      start: (view) => personalityLines(view, seat.player, part).join("\n"),
    }),
  ]);
  return commandForm(seat, { op: "set_personality", fields: Object.fromEntries(fields) });
}

/**
 * Whether a reason for Inspiration is one of the four that a character can play.
 * @param {string} reason
 * @returns {reason is PARTS[number]}
 */
export function isPersonality(reason) {
  return PARTS.some((part) => part === reason);
}

/**
 * @param {View} view
 * @param {string | undefined} player
 * @param {string} reason
 */
export function personalityLines(view, player, reason) {
  const text = isPersonality(reason) ? view.personalities[player ?? ""]?.[reason] : "";
  return (text ?? "").split("\n").flatMap((line) => line.trim() || []);
}
