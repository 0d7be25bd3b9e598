/** The public methods that macros and the self-check call, over the rolls in `actor.js`. */
import { Collection, Combat, Document, documentClasses } from "../core/documents.js";
import { game } from "../core/game.js";
import { mergeObject } from "../core/utils.js";
import { Actor5e } from "./actor.js";

const NEW_SHEET = { attributes: { hp: { value: 0 }, death: { success: 0, failure: 0 } }, details: {} };

/** @type {(actor: Actor5e, type: string) => (config: any, dialog: any, message?: object) => Promise<unknown>} */
const roller = (actor, type) => (config, dialog, message) =>
  actor.roll(type, { ...config, parts: ["0"], dialog: dialog.configure, ...dialog.options, message });

class ScriptedActor extends Actor5e {
  rollAbilityCheck = roller(this, "ability");
  rollSkill = roller(this, "skill");
  rollToolCheck = roller(this, "tool");
  rollSavingThrow = roller(this, "save");
  rollConcentration = roller(this, "concentration");
}

/** As in dnd5e, the data under `system.activities` becomes a collection of activities. */
class Item extends Document {
  /** @type {any} */
  system;

  /** @param {object} changes */
  updateSource(changes) {
    super.updateSource(changes);
    const activities = Object.entries(this.system?.activities ?? {});
    if (activities.length)
      this.system.activities = new Map(activities.map(([id, { type }]) => [id, activity(this.parent, type)]));
  }
}

/**
 * @param {Actor5e} actor
 * @param {"attack" | "save"} type
 */
function activity(actor, type) {
  return {
    rollAttack: roller(actor, "attack"),
    use: async () => ({ message: (await actor.use({ type })).card }),
    /** @type {(config: object, dialog: object, message: {data: object}) => Promise<unknown>} */
    rollDamage: (_config, _dialog, { data }) => actor.rollDamage(mergeObject({}, data).system),
  };
}

/** The stand-in keeps all tokens side by side, whatever their scene. */
class Scene extends Document {
  /** @type {(name: "Token", data: object[]) => Promise<unknown[]>} */
  createEmbeddedDocuments(name, data) {
    return Promise.all(data.map((each) => Document.createUnder(name, { ...each, sceneId: this.id })));
  }

  async delete() {
    for (const token of new Collection("Token").contents)
      if (token._source.sceneId === this.id) await token.delete();
    return super.delete();
  }
}

game.settings.register("dnd5e", "initiativeScore", { default: "none" });
Object.assign(documentClasses, { Actor: ScriptedActor, Item, Scene });

Object.assign(Combat.prototype, {
  /** @type {(this: Combat, name: "Combatant", data: {actorId: string}[]) => Promise<unknown[]>} */
  createEmbeddedDocuments(name, data) {
    const create = (/** @type {{actorId: string}} */ { actorId }) =>
      Document.createUnder(`${this.uuid}.${name}`, { actorUuid: `Actor.${actorId}`, initiative: null });
    return Promise.all(data.map(create));
  },
});

/** @param {string} name */
const getDocumentClass = (name) => ({
  /** @param {{items?: object[]}} data */
  async create({ items = [], ...data }) {
    const defaults = name === "Actor" && { system: NEW_SHEET, ownership: {} };
    const created = await Document.createUnder(name, { ...defaults, ...data });
    if (items.length) await created.createEmbeddedDocuments("Item", items, {});
    return created;
  },
});

Object.assign(globalThis, { getDocumentClass });
