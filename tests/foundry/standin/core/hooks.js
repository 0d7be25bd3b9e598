/** @type {Map<string, Function[]>} */
const listeners = new Map();

/** @satisfies {Partial<Record<keyof typeof foundry.helpers.Hooks, Function>>} */
export const Hooks = {
  /** @type {(name: string, listener: Function) => void} */
  on: (name, listener) => void listeners.set(name, [...(listeners.get(name) ?? []), listener]),

  /** @type {(name: string, listener: Function) => void} */
  once(name, listener) {
    let heard = false;
    Hooks.on(name, (/** @type {unknown[]} */ ...args) =>
      heard ? undefined : ((heard = true), listener(...args)),
    );
  },

  /** @type {(name: string, ...args: unknown[]) => boolean} */
  call: (name, ...args) => (listeners.get(name) ?? []).every((listener) => listener(...args) !== false),

  /** @type {(name: string, ...args: unknown[]) => void} */
  callAll: (name, ...args) => listeners.get(name)?.forEach((listener) => listener(...args)),
};
