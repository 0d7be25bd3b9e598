/** `foundry.utils`, localisation, and the guard that makes the stand-in strict. */

/**
 * Reading what `target` lacks is an error, so no test can pass on a part of Foundry that is not here.
 * @template {object} T
 * @param {string} name
 * @param {T} target
 * @returns {T}
 */
export function strict(name, target) {
  return new Proxy(target, {
    get(object, key, receiver) {
      if (typeof key === "symbol" || key in object || key === "then")
        return Reflect.get(object, key, receiver);
      throw new Error(`The stand-in does not implement ${name}.${key}`);
    },
  });
}

/** @type {(object: any, path: string) => any} */
export const getProperty = (object, path) => path.split(".").reduce((part, key) => part?.[key], object);

/**
 * Merges in place, and expands dotted keys.
 * @type {(target: any, changes: object) => any}
 */
export function mergeObject(target, changes) {
  for (const [path, value] of Object.entries(changes)) {
    const [key, ...rest] = path.split(".");
    const change = rest.length ? { [rest.join(".")]: value } : value;
    if (change?.constructor !== Object) target[key] = change;
    else target[key] = mergeObject(target[key]?.constructor === Object ? target[key] : {}, change);
  }
  return target;
}

/**
 * The part of `changes` that `source` does not have already.
 * @type {(source: any, changes: object) => any}
 */
export function diffObject(source, changes) {
  const differences = Object.entries(changes).flatMap(([key, value]) => {
    if (value?.constructor !== Object || source[key]?.constructor !== Object)
      return JSON.stringify(value) === JSON.stringify(source[key]) ? [] : [[key, value]];
    const inner = diffObject(source[key], value);
    return Object.keys(inner).length ? [[key, inner]] : [];
  });
  return Object.fromEntries(differences);
}

/** @type {typeof foundry.utils.escapeHTML} */
export const escapeHTML = (text) => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** @type {typeof foundry.utils.randomID} */
export const randomID = () =>
  Array.from({ length: 16 }, () => Math.floor(Math.random() * 36).toString(36)).join("");

const translations = { DND5E: { Advantage: "Advantage", Disadvantage: "Disadvantage" } };

export const strings = {
  load: (/** @type {object} */ file) => mergeObject(translations, file),
  has: (/** @type {string} */ key) => typeof getProperty(translations, key) === "string",
  /** @type {foundry.helpers.Localization["localize"]} */
  localize(key) {
    const text = getProperty(translations, key);
    if (typeof text !== "string") throw new Error(`No language file has ${key}`);
    return text;
  },
};

/** @param {string} html */
export function element(html) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  return /** @type {HTMLElement} */ (document.adoptNode(template.content).firstElementChild);
}
