/** dnd5e's chat messages. Version 5 describes a card in its flags, and version 6 in its type and system data. */
/** @import { Visibility } from "../../../web/client/types.js" */
/** @import { ChatLog, D20Roll, RollMessage, RollProcess, Stamp } from "./types.js" */

const KNOWN_TYPES = ["base", "usage", "attack", "check", "save"];

/** @type {(data: object, path: string) => any} */
const read = (data, path) => foundry.utils.getProperty(data, path);

/** @param {ChatMessage} message */
export const isKnownCard = (message) => KNOWN_TYPES.includes(message.type);

/** @param {ChatMessage} message */
export const isInitiative = (message) => Boolean(read(message, "flags.core.initiativeRoll"));

/** @param {ChatMessage} message */
export const isConcentrationBroken = (message) => read(message, "system.outcome") === "broken";

/** @param {ChatMessage} message */
export const isResisted = (message) =>
  Boolean(read(message, "flags.dnd5e.roll.forceSuccess") ?? read(message, "system.resisted"));

/**
 * Foundry draws such a message's own markup in place of its rolls.
 * @param {ChatMessage} message
 */
export const hasOwnMarkup = ({ type, content }) => ["base", "usage"].includes(type) && /<\w/.test(content);

/**
 * Version 6 gives a target behind total cover no AC, and every attack misses it.
 * @param {ChatMessage} message
 */
export function isOutOfReach(message) {
  /** @type {{ac: number | null}[]} */
  const targets = (String(message.type) === "attack" && read(message, "system.targets")) || [];
  return targets.length > 0 && targets.every(({ ac }) => ac === null);
}

/** @param {ChatMessage} message */
export function isMidiCard(message) {
  const cards = [message, game.messages.get(originOf(message) ?? "")];
  return (
    Boolean(game.modules.get("midi-qol")?.active) && cards.some((card) => card && "midi-qol" in card.flags)
  );
}

/**
 * The id of the usage card that a roll came from.
 * @param {object} message A message, or the data for one.
 * @returns {string | undefined}
 */
export function originOf(message) {
  const origin = read(message, "flags.dnd5e.originatingMessage") ?? read(message, "system.origin");
  return origin?.id ?? origin ?? undefined;
}

/**
 * The same, for a roll that is still being made.
 * @param {RollProcess} process
 * @param {RollMessage} message
 */
export function originOfProcess({ event }, { data = {} }) {
  const clicked = event?.target instanceof Element ? event.target.closest("[data-message-id]") : null;
  return clicked?.getAttribute("data-message-id") ?? originOf(data);
}

/**
 * Midi-QOL can leave a card public and show its result only to GMs.
 * @param {object} message A message, or the data for one.
 */
export const isObscured = (message) => Boolean(read(message, "flags.midi-qol.obscureRoll"));

/** @param {ChatMessage} message */
export const isSelfRoll = ({ blind, whisper }) =>
  !blind && whisper.length > 0 && !whisper.some((id) => game.users.get(id ?? "")?.isGM);

/**
 * The table's visibility that shows a roll to no player whom its card does not.
 * @param {ChatMessage} message
 * @param {Stamp} stamp
 * @returns {Visibility}
 */
export function visibilityOfCard(message, { player, obscured }) {
  const { blind, whisper, author } = message;
  if (blind || isObscured(message)) return "blind";
  if (!whisper.length) return obscured ? "private" : "public";
  return !player || player === author?.id || whisper.includes(player) ? "private" : "blind";
}

/**
 * The text around a roll that would otherwise still describe the old one.
 * @param {ChatMessage} message
 * @param {D20Roll} was
 * @param {D20Roll} now
 */
export function captionChanges({ flavor = "", content }, was, now) {
  const [old, suffix] = [modeSuffix(was), modeSuffix(now)];
  const bare = old && flavor.endsWith(old) ? flavor.slice(0, -old.length) : flavor;
  return {
    ...(old !== suffix && { flavor: bare + suffix }),
    ...(content === String(was.total) && { content: String(now.total) }),
  };
}

/** @param {D20Roll} roll */
function modeSuffix({ options: { advantageMode } }) {
  if (!advantageMode) return "";
  return ` (${game.i18n.localize(advantageMode > 0 ? "DND5E.Advantage" : "DND5E.Disadvantage")})`;
}

/**
 * Each message that a card shows, and where. Version 6 may hide a save's own card and summarise it in another.
 * @param {ChatMessage.Stored} message
 * @param {HTMLElement} html
 * @returns {[ChatMessage.Stored | undefined, Element][]}
 */
export function placesIn(message, html) {
  /** @type {ReturnType<typeof placesIn>} */
  const places = [[message, html.querySelector(".message-content") ?? html]];
  for (const summary of html.querySelectorAll(".card-summary[data-message-id]"))
    places.push([game.messages.get(summary.getAttribute("data-message-id") ?? ""), summary]);
  return places;
}

/**
 * A group check's card lists the roll's total. On version 6 the usage card summarises it, and caches its outcome for
 * the damage tray. dnd5e redraws neither when only the roll changes.
 * @param {ChatMessage} message
 */
export async function redrawOthersShowing(message) {
  const chat = /** @type {ChatLog} */ (/** @type {unknown} */ (ui.chat));
  const request = game.messages.get(read(message, "flags.dnd5e.requestResult.requestId") ?? "");
  if (request) chat.updateMessage(request);
  const usage = game.messages.get(originOf(message) ?? "");
  if (!usage || !read(usage, "system.onDescendentRefresh")) return;
  await read(usage, "system").onDescendentRefresh(message);
  chat.updateMessage(usage);
}

/**
 * dnd5e compares an attack's total with each target's AC when it draws the card, whatever the table says.
 * @param {boolean} hit
 * @param {Element} html
 */
export function showTargetsAs(hit, html) {
  const [wrong, right] = hit ? ["miss", "hit"] : ["hit", "miss"];
  const [wrongIcon, rightIcon] = hit ? ["fa-times", "fa-check"] : ["fa-check", "fa-times"];
  for (const row of html.querySelectorAll(`li.target.${wrong}`)) {
    row.classList.replace(wrong, right);
    row.setAttribute("data-miss", String(!hit));
    row.querySelector(`.${wrongIcon}`)?.classList.replace(wrongIcon, rightIcon);
  }
  for (const pill of html.querySelectorAll(`target-pill[data-${wrong}]`)) {
    pill.removeAttribute(`data-${wrong}`);
    pill.setAttribute(`data-${right}`, "");
  }
}
