/** dnd5e's chat messages. Version 5 describes a card in its flags, and version 6 in its type and system data. */
/** @import { Visibility } from "../../../web/client/types.js" */
/** @import { D20Roll, RollMessage, RollProcess } from "./types.js" */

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
 * @param {ChatMessage} message
 * @returns {Visibility | "self"}
 */
export function audienceOfCard({ blind, whisper }) {
  if (blind) return "blind";
  if (!whisper.length) return "public";
  return whisper.some((id) => game.users.get(id ?? "")?.isGM) ? "private" : "self";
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
 * dnd5e compares an attack's total with each target's AC when it draws the card, whatever was paid.
 * @param {Element} html
 */
export function showTargetsAsHit(html) {
  for (const row of html.querySelectorAll("li.target.miss")) {
    row.classList.replace("miss", "hit");
    row.setAttribute("data-miss", "false");
    row.querySelector(".fa-times")?.classList.replace("fa-times", "fa-check");
  }
  for (const pill of html.querySelectorAll("target-pill[data-miss]")) {
    pill.removeAttribute("data-miss");
    pill.setAttribute("data-hit", "");
  }
}
