/** Foundry's documents. Each is stored by its UUID on the world's server, which decides who may write it. */
import { rollFromJson } from "./dice.js";
import { Hooks } from "./hooks.js";
import { diffObject, getProperty, mergeObject, randomID, strict } from "./utils.js";

const LEVELS = { LIMITED: 1, OBSERVER: 2, OWNER: 3 };

/** @type {Map<string, any>} */
const documents = new Map();
/** @type {Map<number, (outcome: {error?: string}) => void>} */
const awaitingAnswer = new Map();
let requests = 0;
/** @type {WebSocket} */
let socket;

export const session = {
  userId: "",
  active: /** @type {string[]} */ ([]),
  generation: 0,
  modules: /** @type {string[]} */ ([]),
};

/** @param {string} uuid */
export const fromUuid = (uuid) => documents.get(uuid);

/** The documents directly under one prefix, such as "Actor" or "Actor.robin.Item". */
export class Collection {
  /** @param {string} prefix */
  constructor(prefix) {
    this.prefix = prefix;
    return strict(`${prefix} collection`, this);
  }

  get contents() {
    return [...documents.values()].filter(({ uuid, id }) => uuid === `${this.prefix}.${id}`);
  }

  get = (/** @type {string} */ id) => fromUuid(`${this.prefix}.${id}`);
  has = (/** @type {string} */ id) => documents.has(`${this.prefix}.${id}`);
  filter = (/** @type {(document: any) => unknown} */ test) => this.contents.filter(test);
  forEach = (/** @type {(document: any) => void} */ visit) => this.contents.forEach(visit);
}

/** @implements {Pick<foundry.abstract.Document.Any, "id" | "uuid">} */
export class Document {
  /** @type {Record<string, any>} */
  flags = {};

  /**
   * @param {string} uuid
   * @param {any} source
   */
  constructor(uuid, source) {
    const path = uuid.split(".");
    this.documentName = path[path.length - 2];
    this.id = path[path.length - 1];
    this.uuid = uuid;
    this.parentUuid = path.slice(0, -2).join(".");
    this._source = source;
  }

  /** @type {(uuid: string, source: object) => any} */
  static from(uuid, source) {
    const Class = documentClasses[uuid.split(".").at(-2) ?? ""] ?? Document;
    const document = strict(Class.name, new Class(uuid, source));
    document.updateSource({});
    return document;
  }

  /** @type {(prefix: string, data: any, options?: {keepId?: boolean}) => Promise<any>} */
  static async createUnder(prefix, { _id, ...data }, { keepId = false } = {}) {
    if (keepId && !/^[a-zA-Z0-9]{16}$/.test(_id)) throw new Error(`${_id} is not a valid id.`);
    const uuid = `${prefix}.${keepId ? _id : randomID()}`;
    const draft = Document.from(uuid, JSON.parse(JSON.stringify(mergeObject({}, data))));
    if (!Hooks.call(`preCreate${draft.documentName}`, draft)) return;
    await request({ action: "create", uuid, data: draft._source });
    return fromUuid(uuid);
  }

  get parent() {
    return fromUuid(this.parentUuid);
  }

  /** @param {object} changes */
  updateSource(changes) {
    Object.assign(this, structuredClone(mergeObject(this._source, changes)));
  }

  /**
   * Only what differs is sent, and an update that changes nothing returns nothing.
   * @type {(changes: object, options?: object) => Promise<unknown>}
   */
  async update(changes, options = {}) {
    const expanded = mergeObject({}, changes);
    if (!Hooks.call(`preUpdate${this.documentName}`, this, expanded, options, session.userId)) return;
    const data = diffObject(this._source, expanded);
    if (!Object.keys(data).length) return;
    await request({ action: "update", uuid: this.uuid, data, options });
    return this;
  }

  /**
   * Stands for `_onCreate`, `_onUpdate` and `_onDelete`, which run in every browser before the hooks.
   * @type {(action: string, changed: any, userId: string) => void}
   */
  _onWrite() {}

  async delete() {
    await request({ action: "delete", uuid: this.uuid });
    return this;
  }

  /** @type {(scope: string, key: string, value: unknown) => Promise<unknown>} */
  setFlag(scope, key, value) {
    return this.update({ [`flags.${scope}.${key}`]: value });
  }
}

/** @implements {Pick<foundry.documents.User, "isSelf" | "active">} */
class User extends Document {
  isGM = false;
  characterId = "";
  targets = Object.assign(new Set(), { first: () => [...this.targets][0] });

  get isSelf() {
    return this.id === session.userId;
  }

  get active() {
    return session.active.includes(this.id);
  }

  get character() {
    return fromUuid(`Actor.${this.characterId}`) ?? null;
  }
}

export class Actor extends Document {
  /** @type {Record<string, number>} */
  ownership = {};
  items = new Collection(`${this.uuid}.Item`);
  effects = new Collection(`${this.uuid}.ActiveEffect`);
  name = "";
  /** @type {any} */
  system;

  get isOwner() {
    return this.testUserPermission(fromUuid(`User.${session.userId}`), "OWNER");
  }

  get statuses() {
    return new Set(this.effects.contents.flatMap(({ statuses }) => statuses));
  }

  /** @type {(user: User, level: keyof typeof LEVELS) => boolean} */
  testUserPermission(user, level) {
    return user.isGM || (this.ownership[user.id] ?? this.ownership.default ?? 0) >= LEVELS[level];
  }

  /** @type {(status: string, options: {active: boolean}) => Promise<void>} */
  async toggleStatusEffect(status, { active }) {
    const [effect] = this.effects.filter(({ statuses }) => String(statuses) === status);
    if (!active) await effect?.delete();
    else if (!effect) await this.createEmbeddedDocuments("ActiveEffect", [{ statuses: [status] }], {});
  }

  /** @type {(name: string, data: object[], options: object) => Promise<unknown[]>} */
  createEmbeddedDocuments(name, data, options) {
    return Promise.all(data.map((each) => Document.createUnder(`${this.uuid}.${name}`, each, options)));
  }

  /** @type {(name: string, ids: string[]) => Promise<unknown[]>} */
  deleteEmbeddedDocuments(name, ids) {
    return Promise.all(ids.map((id) => fromUuid(`${this.uuid}.${name}.${id}`).delete()));
  }
}

/** Unless it is linked, its actor is a copy that shares the sheet's id. */
class Token extends Document {
  actorId = "";
  actorLink = false;
  displayName = 0;
  disposition = 0;

  get actor() {
    if (this.actorLink) return fromUuid(`Actor.${this.actorId}`);
    return new Collection(`${this.uuid}.Actor`).contents[0];
  }

  get isOwner() {
    return this.actor.isOwner;
  }

  get isSecret() {
    const user = fromUuid(`User.${session.userId}`);
    return this.disposition === -2 && !this.actor.testUserPermission(user, "OBSERVER");
  }
}

/** @implements {Pick<foundry.documents.ChatMessage, "blind" | "content" | "flavor" | "isContentVisible">} */
export class ChatMessage extends Document {
  type = "base";
  content = "";
  flavor = "";
  blind = false;
  authorId = "";
  /** @type {string[]} */
  whisper = [];
  /** @type {any} */
  system = {};
  /** @type {any} */
  speaker = {};
  /** @type {any[]} */
  rolls = [];

  /** @type {(data: any, options?: {rollMode?: string, keepId?: boolean}) => Promise<any>} */
  static create(data, { rollMode = "public", keepId } = {}) {
    const mode = rollMode.replace(/roll$/, "");
    const gms = new Collection("User").filter(({ isGM }) => isGM).map(({ id }) => id);
    const whisper = data.whisper ?? { public: [], gm: gms, blind: gms, self: [session.userId] }[mode];
    const rolls = data.rolls?.map((/** @type {object} */ roll) => JSON.stringify(roll));
    const source = { ...data, rolls, whisper, blind: mode === "blind", authorId: session.userId };
    return Document.createUnder("ChatMessage", source, { keepId });
  }

  /** @param {{actor: Actor}} of */
  static getSpeaker({ actor }) {
    const linked = new Collection("Token").filter(
      ({ actorLink, actorId }) => actorLink && actorId === actor.id,
    );
    const token = actor.parent ?? linked[0];
    return { actor: actor.id, token: token?.id, alias: (token ?? actor).name };
  }

  /** @param {{actor?: string, token?: string}} speaker */
  static getSpeakerActor({ actor, token }) {
    return (token ? fromUuid(`Token.${token}`).actor : fromUuid(`Actor.${actor}`)) ?? null;
  }

  get author() {
    return fromUuid(`User.${this.authorId}`);
  }

  get isContentVisible() {
    return (
      !this.whisper.length || this.whisper.includes(session.userId) || (this.author.isSelf && !this.blind)
    );
  }

  /** @param {object} changes */
  updateSource(changes) {
    super.updateSource(changes);
    this.rolls = (this._source.rolls ?? []).map(rollFromJson);
  }
}

export class Combatant extends Document {
  actorUuid = "";
  defeated = false;
  /** @type {number | null} */
  initiative = null;

  get actor() {
    return fromUuid(this.actorUuid);
  }
}

/** @implements {Pick<foundry.documents.Combat, "round" | "setInitiative">} */
export class Combat extends Document {
  round = 0;
  combatants = new Collection(`${this.uuid}.Combatant`);

  /** @type {(id: string, initiative: number) => Promise<void>} */
  async setInitiative(id, initiative) {
    await this.combatants.get(id).update({ initiative });
  }

  /** @type {(ids: string[], rollMode?: string) => Promise<void>} */
  async rollInitiative(ids, rollMode) {
    for (const id of ids) {
      const { actor } = this.combatants.get(id);
      const roll = await actor.getInitiativeRoll().evaluate();
      await this.setInitiative(id, roll.total);
      const [speaker, flags] = [ChatMessage.getSpeaker({ actor }), { "core.initiativeRoll": true }];
      await ChatMessage.create({ speaker, flags, content: String(roll.total), rolls: [roll] }, { rollMode });
    }
  }
}

/** @type {Record<string, typeof Document>} */
export const documentClasses = { User, Actor, Token, ChatMessage, Combat, Combatant };

/** @param {object} write */
async function request(write) {
  const id = ++requests;
  socket.send(JSON.stringify({ ...write, id }));
  const { error } = await new Promise((resolve) => awaitingAnswer.set(id, resolve));
  if (error) throw new Error(error);
}

/** @param {any} write */
function apply({ action, uuid, data, options = {}, by }) {
  if (action === "create") documents.set(uuid, Document.from(uuid, data));
  const document = fromUuid(uuid);
  const round = getProperty(document._source, "round");
  if (action === "update") document.updateSource(data);
  if (action === "delete") documents.delete(uuid);
  document._onWrite(action, data, by);
  Hooks.callAll(
    action + document.documentName,
    document,
    ...(action === "update" ? [data] : []),
    options,
    by,
  );
  if (action === "update" && "round" in data)
    Hooks.callAll("combatTurnChange", document, { round }, { round: data.round });
}

/** Resolves once the world has been loaded. */
export function join() {
  socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
  return new Promise((resolve) => {
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      if (frame.documents) {
        Object.assign(session, frame.session);
        Hooks.callAll("standin.versionKnown");
        for (const [uuid, source] of Object.entries(frame.documents))
          documents.set(uuid, Document.from(uuid, source));
        resolve(session);
      } else if (frame.active) {
        session.active = frame.active;
        Hooks.callAll("userConnected");
      } else if (frame.action) apply(frame);
      else awaitingAnswer.get(frame.id)?.(frame);
    };
  });
}
