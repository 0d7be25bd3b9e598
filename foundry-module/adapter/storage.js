/**
 * What this browser keeps to itself. Foundry's settings and flags can be read by other players, and some modules
 * copy client settings to the GM, so keys go straight to `localStorage`.
 */

/** @param {string} name */
const slot = (name) => `tokenflip:${game.world.id}:${game.user.id}:${name}`;

/**
 * @param {string} name
 * @returns {any}
 */
export function recall(name) {
  return JSON.parse(localStorage.getItem(slot(name)) ?? "null");
}

/**
 * @param {string} name
 * @param {object | null} value
 */
export function remember(name, value) {
  localStorage.setItem(slot(name), JSON.stringify(value));
}
