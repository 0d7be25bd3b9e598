/** @type {Map<string, {id: number, listener: Function}[]>} */
const entries = new Map();
let lastId = 0;

/** @param {string} name */
const listeners = (name) => (entries.get(name) ?? []).map(({ listener }) => listener);

/** @satisfies {Partial<Record<keyof typeof foundry.helpers.Hooks, Function>>} */
export const Hooks = {
  /** @type {(name: string, listener: Function) => number} */
  on(name, listener) {
    entries.set(name, [...(entries.get(name) ?? []), { id: ++lastId, listener }]);
    return lastId;
  },

  /** @type {(name: string, which: number | Function) => void} */
  off(name, which) {
    const others = entries.get(name)?.filter(({ id, listener }) => which !== id && which !== listener);
    entries.set(name, others ?? []);
  },

  /** @type {(name: string, listener: Function) => number} */
  once(name, listener) {
    const id = Hooks.on(name, (/** @type {unknown[]} */ ...args) => (Hooks.off(name, id), listener(...args)));
    return id;
  },

  /** @type {(name: string, ...args: unknown[]) => boolean} */
  call: (name, ...args) => listeners(name).every((listener) => listener(...args) !== false),

  /** @type {(name: string, ...args: unknown[]) => void} */
  callAll: (name, ...args) => listeners(name).forEach((listener) => listener(...args)),
};
