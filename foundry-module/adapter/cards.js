/** Which chat message shows which of the table's rolls. */
import { stampedRolls } from "./dnd5e/stamp.js";

/** @type {Map<string, string>} Message ids by roll id, oldest first. */
const messageIds = new Map();
/** @type {((message: ChatMessage.Stored) => void)[]} */
const listeners = [];

export function trackCards() {
  game.messages.forEach(track);
  Hooks.on("createChatMessage", track);
  // Some modules add their rolls to a card that is already there.
  Hooks.on("updateChatMessage", track);
}

/** @param {(message: ChatMessage.Stored) => void} listener Hears of each card with a stamped roll, and each edit. */
export function onCard(listener) {
  listeners.push(listener);
}

/** @param {string} rollId */
export function cardOf(rollId) {
  return game.messages.get(messageIds.get(rollId) ?? "");
}

/** @param {ChatMessage} changed */
function track(changed) {
  const message = /** @type {ChatMessage.Stored} */ (changed);
  const stamped = stampedRolls(message);
  // A copy of a roll carries its stamp too, and must not take the place of the first card.
  for (const { stamp } of stamped) if (!cardOf(stamp.id)) messageIds.set(stamp.id, message.id);
  if (stamped.length) listeners.forEach((listener) => listener(message));
}
