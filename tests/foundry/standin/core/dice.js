/** Foundry's dice, for sums of dice and numbers. */
/** @typedef {foundry.dice.terms.DiceTerm.Result} Result */
import { getProperty } from "./utils.js";

/** @type {number[]} The faces that this browser's next dice will show. */
export const loadedDice = [];

export class RollTerm {
  /** @param {{options?: Record<string, any>}} data */
  constructor({ options = {} }) {
    this.options = options;
    this._evaluated = true;
  }

  /** @type {(data: any) => any} */
  static fromData(data) {
    // As in Foundry, a die of a class that is not registered comes back as the plain kind.
    const Term = "faces" in data ? termClasses.d : data.class === "OperatorTerm" ? OperatorTerm : NumericTerm;
    return Object.assign(new Term(structuredClone(data)), { _evaluated: data.evaluated ?? true });
  }

  toJSON() {
    return { class: this.constructor.name, options: this.options, evaluated: this._evaluated };
  }
}

/** @implements {Pick<foundry.dice.terms.OperatorTerm, "operator" | "formula">} */
export class OperatorTerm extends RollTerm {
  /** @param {any} data */
  constructor(data) {
    super(data);
    this.operator = data.operator;
    this.formula = ` ${data.operator} `;
  }

  toJSON() {
    return { ...super.toJSON(), operator: this.operator };
  }
}

/** @implements {Pick<foundry.dice.terms.NumericTerm, "number" | "total" | "formula">} */
export class NumericTerm extends RollTerm {
  /** @param {any} data */
  constructor(data) {
    super(data);
    this.number = this.total = data.number;
    this.formula = `${data.number}${this.options.flavor ? `[${this.options.flavor}]` : ""}`;
  }

  toJSON() {
    return { ...super.toJSON(), number: this.number };
  }
}

/** @implements {Pick<foundry.dice.terms.Die, "number" | "faces" | "modifiers" | "results" | "total" | "formula">} */
export class Die extends RollTerm {
  /** @type {Record<string, string>} */
  static MODIFIERS = { r: "reroll", kh: "keep", kl: "keep", min: "bound", max: "bound" };

  /** @param {any} data */
  constructor({ number = 1, faces, modifiers = [], results = [], options }) {
    super({ options });
    /** @type {number} */
    this._number = number;
    /** @type {number} */
    this.faces = faces;
    /** @type {string[]} */
    this.modifiers = modifiers;
    /** @type {Result[]} */
    this.results = results;
    this._evaluated = results.length > 0;
  }

  get number() {
    return this._number;
  }

  set number(number) {
    this._number = number;
  }

  get formula() {
    const { flavor } = this.options;
    return `${this.number}d${this.faces}${this.modifiers.join("")}${flavor ? `[${flavor}]` : ""}`;
  }

  get total() {
    return this.results.reduce((sum, { active, count, result }) => sum + (active ? (count ?? result) : 0), 0);
  }

  async roll() {
    this.results.push({ result: loadedDice.shift() ?? Math.ceil(Math.random() * this.faces), active: true });
  }

  async _evaluateAsync() {
    while (this.results.length < this.number) await this.roll();
    await this._evaluateModifiers();
  }

  async _evaluateModifiers() {
    const self = /** @type {any} */ (this);
    for (const modifier of this.modifiers)
      await self[self.constructor.MODIFIERS[modifier.replace(/[\d=]/g, "")]](modifier);
  }

  /** Only as `r1=1`: one 1, once. */
  async reroll() {
    const one = this.results.find(({ active, result }) => active && result === 1);
    if (!one) return;
    Object.assign(one, { rerolled: true, active: false });
    await this.roll();
  }

  /** @param {string} modifier */
  keep(modifier) {
    const ranked = this.results
      .filter(({ active }) => active)
      .sort((a, b) => (a.result - b.result) * (modifier === "kh" ? -1 : 1));
    for (const passedOver of ranked.slice(1)) Object.assign(passedOver, { active: false, discarded: true });
  }

  /** @param {string} modifier */
  bound(modifier) {
    const count = Number(modifier.slice(3));
    for (const each of this.results)
      if (modifier.startsWith("min") ? each.result < count : each.result > count)
        Object.assign(each, { count, rerolled: true });
  }

  toJSON() {
    const { number, faces, modifiers, results } = this;
    return { ...super.toJSON(), number, faces, modifiers, results };
  }
}

/** `CONFIG.Dice.terms`, where a system puts its own class of die. */
export const termClasses = { d: Die };

/** @implements {Pick<foundry.dice.Roll, "formula" | "total" | "resetFormula">} */
export class Roll {
  /** @type {number | undefined} */
  _total;
  _evaluated = false;

  /**
   * @param {string} formula
   * @param {object} data
   * @param {Record<string, any>} options
   */
  constructor(formula, data = {}, options = {}) {
    this.data = data;
    this.options = options;
    /** @type {any[]} */
    this.terms = Roll.replaceFormulaData(formula, data)
      .split(/ (?![^[]*\])/)
      .map(parseTerm);
    this._formula = this.formula;
  }

  /** @type {(formula: string, data: object) => string} */
  static replaceFormulaData(formula, data) {
    return formula.replace(/@([\w.]+)/g, (_, path) => getProperty(data, path));
  }

  /** @type {(data: any) => any} */
  static fromData({ formula, options, terms, total, evaluated }) {
    const roll = new this(formula, {}, options);
    return Object.assign(roll, { terms: terms.map(RollTerm.fromData), _total: total, _evaluated: evaluated });
  }

  /** @param {any[]} terms */
  static fromTerms(terms) {
    const roll = Object.assign(new this(terms.map((term) => term.formula).join("")), { terms });
    return Object.assign(roll, { _total: roll._evaluateTotal(), _evaluated: true });
  }

  get formula() {
    return this.terms.map((term) => term.formula).join("");
  }

  get total() {
    return this._total;
  }

  resetFormula() {
    return (this._formula = this.formula);
  }

  clone() {
    return new /** @type {any} */ (this.constructor)(this._formula, this.data, this.options);
  }

  async evaluate() {
    if (this._evaluated) throw new Error("A roll is evaluated only once.");
    for (const term of this.terms) {
      await term._evaluateAsync?.();
      term._evaluated = true;
    }
    return Object.assign(this, { _total: this._evaluateTotal(), _evaluated: true });
  }

  _evaluateTotal() {
    const sign = (/** @type {number} */ index) => (this.terms[index - 1]?.operator === "-" ? -1 : 1);
    return this.terms.reduce((sum, term, index) => sum + (term.operator ? 0 : sign(index) * term.total), 0);
  }

  toJSON() {
    const { options, terms, total } = this;
    const [formula, evaluated] = [this._formula, this._evaluated];
    return {
      class: this.constructor.name,
      options,
      formula,
      terms: terms.map((term) => term.toJSON()),
      total,
      evaluated,
    };
  }
}

/** @type {(typeof Roll)[]} `CONFIG.Dice.rolls` */
export const rollClasses = [Roll];

/** @param {string} json */
export function rollFromJson(json) {
  const data = JSON.parse(json);
  const RollClass = rollClasses.find(({ name }) => name === data.class);
  if (!RollClass) throw new Error(`${data.class} is not a registered class of roll.`);
  return RollClass.fromData(data);
}

/** @param {string} text */
function parseTerm(text) {
  if (text === "+" || text === "-") return new OperatorTerm({ operator: text });
  const [, number, faces, modifiers, flavor] =
    /^(-?[\d.]+)(?:d(\d+)([\w=]*))?(?:\[([^[\]]+)\])?$/.exec(text) ?? [];
  if (!number) throw new Error(`The stand-in does not implement the term ${text}`);
  const options = flavor ? { flavor } : {};
  if (!faces) return new NumericTerm({ number: +number, options });
  return new termClasses.d({
    number: +number,
    faces: +faces,
    modifiers: modifiers.match(/(?:adv|dis|min|max|kh|kl|r)[\d=]*/g) ?? [],
    options,
  });
}
