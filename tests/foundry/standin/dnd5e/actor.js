/** The ways that dnd5e starts a roll, with the hook names, order of writes and messages that each one has. */
import { Roll } from "../core/dice.js";
import { Actor, ChatMessage, fromUuid } from "../core/documents.js";
import { CONFIG, game } from "../core/game.js";
import { Hooks } from "../core/hooks.js";
import { mergeObject } from "../core/utils.js";
import { cardData, isVersion6, rolledFrom } from "./card.js";

/** @type {Record<string, string[]>} */
const HOOK_NAMES = {
  attack: ["attack"],
  ability: ["AbilityCheck"],
  skill: ["skill", "abilityCheck"],
  tool: ["tool", "abilityCheck"],
  save: ["SavingThrow"],
  concentration: ["concentration", "SavingThrow"],
  death: ["deathSave", "SavingThrow"],
  initiative: ["initiativeDialog", "abilityCheck"],
};

export class Actor5e extends Actor {
  /** @type {any} */
  initiativeRoll;

  /** Stands for the attack activity of the actor's one weapon. */
  get activity() {
    return { actor: this, uuid: `${this.uuid}.Item.sword.Activity.attack`, item: { name: "Longsword" } };
  }

  /**
   * Any key but these goes into the roll's process configuration.
   * @param {string} type
   * @param {{parts?: string[], options?: object, dialog?: boolean, position?: object, origin?: string, message?: object, target?: number}} how
   */
  async roll(
    type,
    { parts = ["3"], options = {}, dialog = false, position, origin, message: extra = {}, ...process } = {},
  ) {
    const hookNames = [...(HOOK_NAMES[type] ?? [type]), "d20Test"];
    const subject = type === "attack" ? this.activity : this;
    const config = { hookNames, subject, rolls: [{ parts, options }], ...process };
    const targets = type === "attack" && process.target !== undefined ? [{ ac: process.target }] : undefined;
    const flavor = type === "attack" ? "Longsword - Attack Roll" : `A ${type} roll`;
    const shape = cardData(type === "concentration" ? "save" : type, { origin, targets });
    const message = mergeObject(
      { data: { ...shape, flavor, speaker: ChatMessage.getSpeaker({ actor: this }) } },
      extra,
    );
    const [roll] = await CONFIG.Dice.D20Roll.build(
      config,
      { configure: dialog, options: { position } },
      message,
    );
    return { roll, card: message.document };
  }

  /** @param {object} [how] */
  async rollDeathSave(how) {
    const { success, failure, threshold = { success: 3, failure: 3 } } = this.system.attributes.death;
    const { roll, card } = await this.roll("death", { parts: [], target: 10, ...how });
    let [outcome, death] = ["", { success: success + 1, failure }];
    if (roll.total < roll.options.target) {
      death = { success, failure: Math.min(failure + (roll.isFumble ? 2 : 1), threshold.failure) };
      if (death.failure === threshold.failure) outcome = "death";
    } else if (roll.isCritical || death.success >= threshold.success)
      [outcome, death] = [roll.isCritical ? "revive" : "stable", { success: 0, failure: 0 }];
    await this.update({ "system.attributes": { death, hp: { value: Number(outcome === "revive") } } });

    // Version 6 puts the outcome on the card, and version 5 in a message of its own.
    let message;
    if (isVersion6()) await card.update({ "system.outcome": outcome || null });
    else if (outcome) message = await ChatMessage.create({ content: `${this.name}: ${outcome}` });
    Hooks.callAll("dnd5e.postRollDeathSave", [roll], { message, subject: this });
    return { roll, card };
  }

  /** @type {Actor["_onWrite"]} */
  _onWrite(action, changed, userId) {
    if (!isVersion6() || action !== "update" || userId !== game.user.id) return;
    if (game.settings.get("dnd5e", "autoApplyDowned") !== "all") return;
    // Version 6's `updateDowned`. Fewer failures never bring it about, and only hit points lift Dead.
    const { hp, death } = this.system.attributes;
    const { hp: healed, death: counted } = changed.system?.attributes ?? {};
    const dying = death.failure >= (death.threshold?.failure ?? 3);
    if (healed && hp.value) this.toggleStatusEffect("dead", { active: false });
    else if ((healed || counted?.failure) && dying) this.toggleStatusEffect("dead", { active: true });
  }

  /** @param {{origin: string}} how As the tray of the damage card with that id does. */
  async applyDamage({ origin }) {
    const card = fromUuid(`ChatMessage.${origin}`);
    const options = isVersion6() ? { originatingMessage: card } : { origin: card };
    Hooks.callAll("dnd5e.applyDamage", this, card.rolls[0].total, options);
    return {};
  }

  async endConcentration() {
    Hooks.callAll("dnd5e.endConcentration", this);
    return {};
  }

  /** @param {{members: string[], skill: string, target: number}} how As a group's sheet does. */
  async requestSkill({ members, ...data }) {
    const system = { data, targets: members.map((actor) => ({ actor })) };
    return { card: await ChatMessage.create({ type: "request", system }) };
  }

  /** @param {{request: string}} how */
  answerRequest({ request }) {
    const message = { "data.flags.dnd5e.requestResult": { actorUuid: this.uuid, requestId: request } };
    return this.roll("skill", { ...game.messages.get(request).system.data, message });
  }

  getInitiativeRoll() {
    return this.initiativeRoll?.clone() ?? new CONFIG.Dice.D20Roll("1d20 + 2 + 0.14", {}, {});
  }

  /**
   * Without the dialog, as the tracker's Roll All does it.
   * @param {{dialog?: boolean, rollMode?: string, alongside?: string[]}} how `alongside` has other combatants' ids.
   */
  async rollInitiative({ dialog, rollMode, alongside = [] } = {}) {
    if (dialog)
      this.initiativeRoll = (
        await this.roll("initiative", { dialog, parts: ["2", "0.14"], ...{ evaluate: false } })
      ).roll;
    const [combat] = game.combats.contents;
    const [combatant] = combat.combatants.filter((/** @type {any} */ { actor }) => actor === this);
    await combat.rollInitiative([combatant.id, ...alongside], rollMode);
    this.initiativeRoll = undefined;
    return { card: game.messages.filter(({ author, rolls }) => author.isSelf && rolls.length).at(-1) };
  }

  /** @param {{type?: "attack" | "save"}} how Posts the usage card of a weapon, or of a spell that allows a save. */
  async use({ type = "attack" } = {}) {
    const content = `<p>${type === "attack" ? "Longsword" : "Fireball"}</p>`;
    const speaker = ChatMessage.getSpeaker({ actor: this });
    return {
      card: await ChatMessage.create({ type: "usage", system: { activity: { type } }, content, speaker }),
    };
  }

  /** @param {{origin: string}} how As the usage card's Damage button does, which reads the latest attack. */
  async rollDamage({ origin }) {
    const usage = fromUuid(`ChatMessage.${origin}`);
    const isAttack = usage.system.activity.type === "attack";
    const critical = isAttack && rolledFrom(usage).findLast(({ flavor }) => flavor).rolls[0].isCritical;
    const roll = new Roll(critical ? "2d8" : "1d8");
    const event = { target: document.querySelector(`[data-message-id="${origin}"]`) };
    Hooks.call(
      "dnd5e.postDamageRollConfiguration",
      [roll],
      { subject: this.activity, event },
      {},
      { data: {} },
    );
    const data = cardData("damage", { origin, onSave: isAttack ? undefined : "half" });
    const speaker = ChatMessage.getSpeaker({ actor: this });
    return { card: await ChatMessage.create({ ...data, speaker, rolls: [await roll.evaluate()] }) };
  }
}
