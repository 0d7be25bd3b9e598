/** dnd5e's chat cards, in the shapes of version 5.3 (with Foundry 13) and 6.0 (with Foundry 14). */
import { redraw } from "../core/chat-log.js";
import { ChatMessage, fromUuid } from "../core/documents.js";
import { game } from "../core/game.js";
import { Hooks } from "../core/hooks.js";
import { element, escapeHTML, getProperty } from "../core/utils.js";
import { requestHtml } from "./request.js";
import { UsageData } from "./usage.js";

export const isVersion6 = () => game.release.generation >= 14;

/** @type {Record<string, string>} */
const TYPES = { attack: "attack", damage: "damage", save: "save", death: "save" };

/** @type {(type: string, about: {origin?: string, targets?: object[], onSave?: string}) => object} */
export function cardData(type, { origin, targets, onSave }) {
  if (isVersion6()) return { type: TYPES[type] ?? "check", system: { origin, targets, onSave } };
  return { flags: { dnd5e: { roll: { type }, originatingMessage: origin, targets } } };
}

/** @param {ChatMessage} message */
const originOf = (message) =>
  fromUuid(
    `ChatMessage.${getProperty(message._source, isVersion6() ? "system.origin" : "flags.dnd5e.originatingMessage")}`,
  );

/** @param {ChatMessage} usage */
export const rolledFrom = (usage) => game.messages.filter((message) => originOf(message) === usage);

/** @param {ChatMessage} message */
const isSummarised = (message) =>
  ["save", "check"].includes(message.type) &&
  Boolean(originOf(message)) &&
  game.settings.get("dnd5e", "chatCardSummary");

export class ChatMessage5e extends ChatMessage {
  /** @param {object} changes */
  updateSource(changes) {
    super.updateSource(changes);
    if (!isVersion6()) return;
    // Version 6 resolves this field to the card itself.
    if (this.system.origin) Object.defineProperty(this.system, "origin", { get: () => originOf(this) });
    if (this.type === "usage") this.system = UsageData.of(this);
  }

  /** @type {ChatMessage["_onWrite"]} */
  _onWrite(action, changed) {
    // A change to the rolls alone leaves the usage card as it was.
    if (!isVersion6() || (action === "update" && !("system" in changed))) return;
    const origin = originOf(this);
    origin?.system.onDescendentRefresh?.(this);
    if (origin) redraw(origin);
  }

  getAssociatedToken() {
    return fromUuid(`Token.${this.speaker.token}`);
  }

  async delete() {
    for (const summarised of rolledFrom(this).filter(isSummarised)) await summarised.delete();
    return super.delete();
  }

  renderHTML() {
    const summaries = rolledFrom(this)
      .filter(isSummarised)
      .map((save) => `<div class="card-summary" data-message-id="${save.id}">${diceHtml(save)}</div>`);
    const html = element(`<li class="chat-message" data-message-id="${this.id}">
      <b>${escapeHTML(this.speaker.alias ?? "")}</b> <span class="flavor-text">${escapeHTML(this.flavor)}</span>
      <div class="message-content">${bodyHtml(this)}${summaries.join("")}</div>
    </li>`);
    html.hidden = isSummarised(this);
    Hooks.callAll("dnd5e.renderChatMessage", this, html);
    return html;
  }
}

// Foundry posts initiative as a plain message, and version 6 makes it a check on its way.
Hooks.on("preCreateChatMessage", (/** @type {ChatMessage} */ message) => {
  if (isVersion6() && message.flags.core?.initiativeRoll)
    message.updateSource({ type: "check", system: { type: "initiative" } });
});

/** @param {ChatMessage} message */
function bodyHtml(message) {
  if (message.type === "request") return requestHtml(message);
  if (message.type === "damage") return `${diceHtml(message)}<damage-application></damage-application>`;
  // Foundry draws a plain message's rolls only if it has no markup of its own.
  const ownMarkup = ["base", "usage"].includes(message.type) && message.content.includes("<");
  return message.rolls.length && !ownMarkup ? diceHtml(message) : message.content;
}

/** @param {ChatMessage} message */
function diceHtml(message) {
  if (!message.isContentVisible) return `<h4 class="dice-total">?</h4>`;
  const [roll] = message.rolls;
  const targets = (isVersion6() ? message.system.targets : message.flags.dnd5e?.targets) ?? [];
  const rows = targets.map((/** @type {{ac: number}} */ { ac }) => {
    const covered = isVersion6() && ac === null;
    const verdict = covered || (!roll.isCritical && (roll.total < ac || roll.isFumble)) ? "miss" : "hit";
    return isVersion6()
      ? `<target-pill data-${verdict}>Target</target-pill>`
      : `<ul><li class="target ${verdict}">Target</li></ul>`;
  });
  const verdict = roll.terms[0].options.target ? (roll.isSuccess ? "success" : "failure") : "";
  return `<div class="dice-formula">${escapeHTML(roll.formula)}</div>
    <h4 class="dice-total ${verdict}">${roll.total}</h4>${rows.join("")}`;
}
