/** The token that a flashback is about. Every browser holds all of its data, so what to show is decided here. */
/** @import { Reaction } from "../../web/client/types.js" */
import { challengeOf } from "./dnd5e/sheet.js";
import { asName } from "./text.js";

/** @type {Record<number, Reaction>} By disposition. */
const REACTIONS = { [-1]: "hostile", 1: "friendly" };

/** The targeted token as a flashback's NPC, with no more than Foundry shows this user. */
export function targetedNpc() {
  const token = game.user.targets.first()?.document;
  if (!token?.actor) return;
  const { actor } = token;
  const name = showsName(token) ? token.name : undefined;
  // An unlinked token has an actor of its own. A linked one in disguise must not lead to the NPC behind it.
  const disguised = token.actorLink && name !== actor.name;
  return {
    npc: disguised ? token.uuid : actor.uuid,
    name: name && asName(name),
    reaction: REACTIONS[token.disposition] ?? "indifferent",
    challenge: game.user.isGM ? challengeOf(actor) : undefined,
  };
}

/**
 * For the GM who approves a player's flashback.
 * @param {string} [npc] An id from `targetedNpc`, or any other.
 */
export function challengeOfNpc(npc = "") {
  const found = /** @type {Actor | TokenDocument | null} */ (fromUuidSync(npc, { strict: false }));
  const actor = found?.documentName === "Token" ? found.actor : found;
  return actor?.documentName === "Actor" ? challengeOf(actor) : undefined;
}

/** @param {TokenDocument} token */
function showsName({ displayName, isOwner, isSecret }) {
  const { HOVER, ALWAYS } = CONST.TOKEN_DISPLAY_MODES;
  return isOwner || (!isSecret && (displayName === HOVER || displayName === ALWAYS));
}
