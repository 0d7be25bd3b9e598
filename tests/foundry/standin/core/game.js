/** Foundry's globals, and `standin`: what a test uses in place of a mouse on a sheet or the canvas. */
import { popOut, redraw } from "./chat-log.js";
import {
  Die,
  loadedDice,
  NumericTerm,
  OperatorTerm,
  Roll,
  rollClasses,
  RollTerm,
  termClasses,
} from "./dice.js";
import { ChatMessage, Collection, Document, fromUuid, session } from "./documents.js";
import { Hooks } from "./hooks.js";
import { element, escapeHTML, getProperty, mergeObject, strict, strings } from "./utils.js";

/** @type {Map<string, {default: unknown, scope?: string, onChange?: Function}>} */
const registered = new Map();
/** @type {Map<string, {active: boolean, title: string}>} */
const modules = new Map();
/** @type {{formula: string, total: number, synchronize: boolean}[]} What Dice So Nice was asked to throw. */
const animations = [];
/** @type {string[]} What was put on the clipboard. */
const copied = [];

/** @param {string} setting */
const keeperOf = (setting) =>
  fromUuid(registered.get(setting)?.scope === "user" ? `User.${session.userId}` : "Setting.world");

/** @satisfies {Partial<Record<keyof foundry.helpers.ClientSettings, Function>>} */
const settings = {
  /** @type {(scope: string, key: string, config: any) => void} */
  register: (scope, key, config) => void registered.set(`${scope}-${key}`, config),

  /** @type {(scope: string, key: string) => any} */
  get(scope, key) {
    const config = registered.get(`${scope}-${key}`);
    if (!config) throw new Error(`${scope}.${key} is not a registered setting.`);
    return keeperOf(`${scope}-${key}`)._source[`${scope}-${key}`] ?? config.default;
  },

  /** @type {(scope: string, key: string, value: unknown) => Promise<unknown>} */
  set: (scope, key, value) => keeperOf(`${scope}-${key}`).update({ [`${scope}-${key}`]: value }),
};
Hooks.on("updateSetting", (/** @type {Document} */ _, /** @type {object} */ changed) => {
  for (const [name, value] of Object.entries(changed)) registered.get(name)?.onChange?.(value);
});

const users = Object.defineProperty(new Collection("User"), "activeGM", {
  get: () => new Collection("User").filter((user) => user.isGM && user.active)[0] ?? null,
});

const dice3d = {
  /** @type {(roll: Roll, user: object, synchronize: boolean) => Promise<unknown>} */
  showForRoll: async ({ formula, total = 0 }, _user, synchronize) =>
    animations.push({ formula, total, synchronize }),
};

/** @satisfies {Partial<Record<keyof ReadyGame, unknown>>} */
const parts = {
  users,
  actors: new Collection("Actor"),
  messages: new Collection("ChatMessage"),
  combats: new Collection("Combat"),
  scenes: new Collection("Scene"),
  settings: strict("game.settings", settings),
  i18n: strict("game.i18n", { localize: strings.localize, has: strings.has }),
  clipboard: strict("game.clipboard", {
    copyPlainText: async (/** @type {string} */ text) => copied.push(text),
  }),
  world: strict("game.world", { id: "sunless-road" }),
  modules: strict("game.modules", {
    /** @param {string} id */
    get(id) {
      if (session.modules.includes(id) && !modules.has(id)) modules.set(id, { active: true, title: id });
      return modules.get(id);
    },
  }),
  get user() {
    return users.get(session.userId);
  },
  get version() {
    return `${session.generation}.0`;
  },
  get system() {
    return strict("game.system", { version: session.generation < 14 ? "5.3.3" : "6.0.6" });
  },
  get release() {
    return strict("game.release", { generation: session.generation });
  },
  get dice3d() {
    return session.modules.includes("dice-so-nice") ? strict("game.dice3d", dice3d) : undefined;
  },
};
export const game = strict("game", parts);

/** Foundry shows a notification's text as HTML. */
const notify = (/** @type {string} */ html) =>
  document.querySelector("#notifications")?.append(element(`<li>${html}</li>`));

/** @type {typeof foundry.utils.isNewerVersion} */
const isNewerVersion = (newer, older) => `${newer}`.localeCompare(`${older}`, "en", { numeric: true }) > 0;

/** Resolves after any timer of up to five seconds that is running now, however busy the machine is. */
const timersDone = () => new Promise((resolve) => setTimeout(resolve, 5000));

/** @type {Record<string, any>} */
export const CONFIG = strict("CONFIG", { Dice: { rolls: rollClasses, terms: termClasses } });

const libWrapper = {
  /** @type {(module: string, target: string, wrapper: Function) => void} */
  register(_module, target, wrapper) {
    if (!game.modules.get("lib-wrapper")) throw new Error("libWrapper is not installed.");
    const [, path, name] = /^(.+)\.(\w+)$/.exec(target) ?? [];
    const owner = getProperty(globalThis, path);
    const wrapped = owner[name].bind(owner);
    owner[name] = (/** @type {unknown[]} */ ...args) => wrapper(wrapped, ...args);
  },
};

export const globals = {
  game,
  CONFIG,
  CONST: strict("CONST", {
    DOCUMENT_OWNERSHIP_LEVELS: { OWNER: 3 },
    TOKEN_DISPLAY_MODES: { HOVER: 30, ALWAYS: 50 },
  }),
  Hooks: strict("Hooks", Hooks),
  Roll,
  ChatMessage,
  libWrapper,
  fromUuidSync: (/** @type {string} */ uuid) => fromUuid(uuid) ?? null,
  ui: strict("ui", {
    notifications: strict("ui.notifications", { info: notify, warn: notify }),
    chat: strict("ui.chat", { updateMessage: redraw }),
  }),
  foundry: strict("foundry", {
    utils: strict("foundry.utils", { escapeHTML, getProperty, isNewerVersion, mergeObject }),
    dice: strict("foundry.dice", {
      Roll,
      terms: { Die, DiceTerm: Die, NumericTerm, OperatorTerm, RollTerm },
    }),
  }),
  standin: { animations, copied, create: Document.createUnder, fromUuid, loadedDice, popOut, timersDone },
};
