/** dnd5e 5.3's d20 roll: how it writes advantage, Lucky and minimums, and the three stages of making one. */
import { Die, Roll } from "../core/dice.js";
import { ChatMessage } from "../core/documents.js";
import { game } from "../core/game.js";
import { Hooks } from "../core/hooks.js";
import { mergeObject } from "../core/utils.js";
import { RollDialog } from "./dialog.js";

export class D20Die extends Die {
  static MODIFIERS = { ...Die.MODIFIERS, adv: "choose", dis: "choose" };

  async _evaluateAsync() {
    // The choice of die comes before any other modifier, Lucky included.
    const choice = this.modifiers.find((modifier) => /^(adv|dis)/.test(modifier));
    if (choice) {
      this.number = choice === "adv2" ? 3 : 2;
      this.modifiers = [choice, ...this.modifiers.filter((modifier) => modifier !== choice)];
    }
    await super._evaluateAsync();
  }

  /** @param {string} modifier */
  choose(modifier) {
    this.keep(modifier === "dis" ? "kl" : "kh");
  }
}

export class D20Roll extends Roll {
  /** @param {ConstructorParameters<typeof Roll>} args */
  constructor(...args) {
    super(...args);
    if (!this.options.configured) this.configureModifiers();
  }

  /** @type {(config: any, process: any) => D20Roll} */
  static fromConfig({ parts, options }, { elvenAccuracy, halflingLucky, reliableTalent, target }) {
    const traits = {
      criticalSuccess: 20,
      criticalFailure: 1,
      elvenAccuracy,
      halflingLucky,
      reliableTalent,
      target,
    };
    return new this(["1d20", ...parts].join(" + "), {}, { ...traits, ...options });
  }

  static getMessageMode() {
    return game.settings.get("core", game.release.generation < 14 ? "rollMode" : "messageMode");
  }

  /** @type {(config: any, dialog: any, message: any) => Promise<D20Roll[]>} */
  static async build(config, dialog, message) {
    Hooks.call("dnd5e.preRollD20Test", config, dialog, message);
    for (const { options } of config.rolls)
      options.advantageMode =
        Number(!!(options.advantage || config.advantage)) -
        Number(!!(options.disadvantage || config.disadvantage));
    const rolls = dialog.configure
      ? await RollDialog.configure(config, dialog, message)
      : config.rolls.map((/** @type {object} */ roll) => this.fromConfig(roll, config));
    Hooks.call("dnd5e.postD20TestRollConfiguration", rolls, config, dialog, message);
    await this.buildEvaluate(rolls, config, message);
    await this.buildPost(rolls, config, message);
    return rolls;
  }

  /** @type {(rolls: D20Roll[], config: any, message: any) => Promise<void>} */
  static async buildEvaluate(rolls, config) {
    if (config.evaluate !== false) for (const roll of rolls) await roll.evaluate();
  }

  /** @type {(rolls: D20Roll[], config: any, message: any) => Promise<void>} */
  static async buildPost(rolls, config, message) {
    if (!rolls.length || config.evaluate === false || message.create === false) return;
    const [die] = rolls[0].terms;
    if (
      rolls[0].options.reliableTalent &&
      die.results.every((/** @type {any} */ each) => !each.active || each.result < 10)
    )
      die.options.flavor = "Reliable Talent";
    const suffix = [" (Disadvantage)", "", " (Advantage)"][rolls[0].options.advantageMode + 1];
    const data = mergeObject({ rolls }, { ...message.data, flavor: message.data.flavor + suffix });
    message.document = await ChatMessage.create(data, {
      rollMode: message.rollMode ?? this.getMessageMode(),
    });
  }

  get isCritical() {
    return this.terms[0].total >= this.terms[0].options.criticalSuccess;
  }

  get isFumble() {
    return this.terms[0].total <= this.terms[0].options.criticalFailure;
  }

  get isSuccess() {
    return this.options.target != null && Number(this.total) >= this.options.target;
  }

  get isFailure() {
    return this.options.target != null && !this.isSuccess;
  }

  configureModifiers() {
    if (this._evaluated) throw new Error("On an evaluated roll, this leaves two d20s active.");
    const { advantageMode = 0, criticalSuccess, criticalFailure, target, maximum } = this.options;
    const minimum = Math.max(this.options.reliableTalent ? 10 : 0, this.options.minimum ?? 0);
    const [die] = this.terms;
    die.modifiers = [
      this.options.halflingLucky && "r1=1",
      ["dis", "", this.options.elvenAccuracy ? "adv2" : "adv"][advantageMode + 1],
      minimum && `min${minimum}`,
      maximum && `max${maximum}`,
    ].filter(Boolean);
    Object.assign(die.options, { advantageMode, criticalSuccess, target });
    if (criticalFailure) die.options.criticalFailure = criticalFailure;
    Object.assign(this.options, { advantageMode, configured: true });
    this.resetFormula();
  }
}

export const BasicDie = D20Die;
