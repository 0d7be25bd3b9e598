/** Which sheet is whose. A player's id at the table is their Foundry user's id. */
/** @import { View } from "../../web/client/types.js" */

/**
 * The sheet behind an actor. An unlinked token's actor shares its sheet's id, and a polymorph names its original.
 * @param {Actor} actor
 */
export function sheetOf(actor) {
  const { isPolymorphed, originalActor } = actor.flags.dnd5e ?? {};
  return game.actors.get((isPolymorphed && originalActor) || (actor.id ?? ""));
}

/**
 * A player's assigned character or, failing that, the only one they own.
 * @param {User | undefined} user
 */
export function characterOf(user) {
  if (!user || user.isGM) return;
  if (user.character) return sheetOf(user.character);
  const owned = game.actors.filter((actor) => String(actor.type) === "character" && owns(user, actor));
  const sheets = new Set(owned.map(sheetOf));
  return sheets.size === 1 ? [...sheets][0] : undefined;
}

/**
 * Whose roll it is when this user rolls for an actor. Without a `player` it is the DM's.
 * @param {Actor} actor
 * @param {View} view
 * @returns {{player?: string, companion?: boolean}}
 */
export function rollerOf(actor, view) {
  const sheet = sheetOf(actor);
  const seated = game.user.isGM ? game.users.filter((user) => user.id in view.players) : [game.user];
  const player = seated.find((user) => sheet && characterOf(user) === sheet);
  if (player) return { player: player.id };
  const master = game.user.isGM ? seated.find((user) => owns(user, actor)) : game.user;
  return master ? { player: master.id, companion: true } : {};
}

/**
 * By name only: an actor that everybody owns, such as the party's cart, is nobody's.
 * @param {User} user
 * @param {Actor} actor
 */
function owns(user, actor) {
  return actor.ownership[user.id ?? ""] === CONST.DOCUMENT_OWNERSHIP_LEVELS.OWNER;
}
