/** What version 6 builds on a usage card's saves: their outcomes, which it caches, and the damage tray. */
/** @import { ChatMessage } from "../core/documents.js" */
import { redraw } from "../core/chat-log.js";
import { fromUuid } from "../core/documents.js";
import { game } from "../core/game.js";
import { rolledFrom } from "./card.js";

/** @type {Map<string, UsageData>} By message id. The cache outlasts an edit of the card. */
const models = new Map();

export class UsageData {
  /** @type {Map<string, "success" | "failure"> | undefined} */
  #outcomes;
  id = "";
  activity = { type: "" };

  /** @param {ChatMessage} usage */
  static of({ id, _source }) {
    const model = Object.assign(models.get(id) ?? new UsageData(), _source.system, { id });
    models.set(id, model);
    return model;
  }

  /** By token. */
  get outcomes() {
    return (this.#outcomes ??= new Map(
      this.#rolled(this.activity.type)
        .filter(({ speaker, rolls }) => speaker.token && rolls[0].options.target != null)
        .map((save) => [
          save.getAssociatedToken().uuid,
          save.rolls[0].isSuccess || save.system.resisted ? "success" : "failure",
        ]),
    ));
  }

  /** @param {ChatMessage} message */
  async onDescendentRefresh(message) {
    if (message.type !== this.activity.type) return;
    this.#outcomes = undefined;
    this.#rolled("damage").forEach(redraw);
  }

  /** @param {string} type */
  #rolled(type) {
    return rolledFrom(game.messages.get(this.id)).filter((message) => message.type === type);
  }
}

/** It lists each token that has saved, with the damage that it would take. */
class DamageTray extends HTMLElement {
  /** @type {any} */
  chatMessage;

  connectedCallback() {
    this.chatMessage = game.messages.get(
      this.closest("[data-message-id]")?.getAttribute("data-message-id") ?? "",
    );
    const tokens = [...(this.chatMessage.system.origin?.system.outcomes.keys() ?? [])];
    const amount = (/** @type {string} */ uuid) =>
      Math.trunc(this.chatMessage.rolls[0].total * this.getMergedOptions(uuid).multiplier);
    this.textContent = tokens.map((uuid) => `${fromUuid(uuid).name} takes ${amount(uuid)}`).join(", ");
  }

  /** @param {string} uuid */
  getMergedOptions(uuid) {
    const { onSave, origin } = this.chatMessage.system;
    const saved = onSave === "half" && origin?.system.outcomes.get(uuid) === "success";
    return { multiplier: saved ? 0.5 : 1 };
  }
}

customElements.define("damage-application", DamageTray);
