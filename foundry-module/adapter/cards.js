/** Which chat message shows which of the table's rolls, and what became of those that none shows. */
/** @import { Stamped } from "./dnd5e/stamp.js" */
import { shownChanges, stampedRolls } from "./dnd5e/stamp.js";

/**
 * @typedef {Stamped & {message: ChatMessage.Stored}} Posted
 * @typedef {{why: string, shown: string[]}} Lost A key under `Foundry.Off`, and the changes that Foundry had shown.
 */

/** @type {Map<string, {messageId?: string, why?: string, shown: string[]}>} By roll id. */
const lastSeen = new Map();
/** @type {((message: ChatMessage.Stored) => void)[]} */
const cardListeners = [];
/** @type {((rollId: string) => void)[]} */
const lossListeners = [];

export function trackCards() {
  game.messages.forEach(track);
  Hooks.on("createChatMessage", track);
  // Some modules add their rolls to a card that is already there, and some take them off.
  Hooks.on("updateChatMessage", track);
  for (const hook of /** @type {const} */ (["updateChatMessage", "deleteChatMessage"]))
    Hooks.on(hook, (/** @type {ChatMessage} */ message) => {
      for (const [id, { messageId }] of lastSeen) if (messageId === message.id && !postedRoll(id)) lose(id);
    });
}

/** @param {(message: ChatMessage.Stored) => void} listener Hears of each card with a stamped roll, and each edit. */
export function onCard(listener) {
  cardListeners.push(listener);
}

/** @param {(rollId: string) => void} listener Hears of each roll that has lost its card, or will get none. */
export function onLoss(listener) {
  lossListeners.push(listener);
}

/** @param {string} rollId */
export function cardOf(rollId) {
  return game.messages.get(lastSeen.get(rollId)?.messageId ?? "");
}

/**
 * @param {string} rollId
 * @returns {Posted | undefined}
 */
export function postedRoll(rollId) {
  const message = cardOf(rollId);
  const stamped = message && stampedRolls(message).find(({ stamp }) => stamp.id === rollId);
  return stamped && { ...stamped, message };
}

/**
 * @param {string} rollId
 * @returns {Lost | undefined} Nothing for a roll that has a card, may yet get one, or was not made in Foundry.
 */
export function lostRoll(rollId) {
  const seen = lastSeen.get(rollId);
  if (!seen || postedRoll(rollId)) return;
  return { shown: seen.shown, why: seen.why ?? (cardOf(rollId) ? "Edited" : "Deleted") };
}

/**
 * Count a roll as lost, unless it has had a card.
 * @param {string} rollId
 * @param {Lost} lost
 */
export function giveUpOnCard(rollId, lost) {
  if (lastSeen.has(rollId)) return;
  lastSeen.set(rollId, lost);
  lose(rollId);
}

/** @param {string} rollId */
function lose(rollId) {
  lossListeners.forEach((listener) => listener(rollId));
}

/** @param {ChatMessage} changed */
function track(changed) {
  const message = /** @type {ChatMessage.Stored} */ (changed);
  const stamped = stampedRolls(message);
  // A copy of a roll carries its stamp too, and must not take the place of the first card.
  for (const { stamp } of stamped)
    if ((cardOf(stamp.id) ?? message) === message)
      lastSeen.set(stamp.id, { messageId: message.id, shown: shownChanges(stamp) });
  if (stamped.length) cardListeners.forEach((listener) => listener(message));
}
