/** Where dnd5e keeps things on a sheet. */
/** @import { PlannedItem, Reaction } from "../../../web/client/types.js" */
/** @import { Sheet } from "./types.js" */
import { t } from "../../../web/components/i18n.js";
import { asHtml, asName } from "../text.js";

/** @type {Record<number, Reaction>} */
const REACTIONS = { [-1]: "hostile", 1: "friendly" };

/** @param {Actor} actor */
export const systemOf = (actor) => /** @type {Sheet} */ (/** @type {unknown} */ (actor.system));

/**
 * 0 for a sheet with no class yet.
 * @param {Actor} actor
 */
export const levelOf = (actor) => systemOf(actor).details?.level ?? 0;

/** @param {Actor} actor */
export function personalityOf(actor) {
  const { trait, ideal, bond, flaw } = systemOf(actor).details ?? {};
  const lines = (text = "") => text.split(/[\r\n]+/).flatMap((line) => line.trim() || []);
  return { trait: lines(trait), ideal: lines(ideal), bond: lines(bond), flaw: lines(flaw) };
}

/**
 * A token as a flashback's NPC. Each unlinked token is its own person.
 * @param {TokenDocument} token
 */
export function npcOf({ actor, name, disposition }) {
  if (!actor) return;
  const challenge = systemOf(actor).details?.cr ?? (levelOf(actor) || undefined);
  return {
    npc: actor.uuid,
    name: asName(name),
    challenge,
    reaction: REACTIONS[disposition] ?? "indifferent",
  };
}

/** @param {PlannedItem} item */
export function lootData({ name, npc, npc_description, magic, story }) {
  const paragraphs = [t("Foundry.Item.From", { npc }), npc_description, story];
  const value = paragraphs.map((text) => (text ? `<p>${asHtml(text)}</p>` : "")).join("");
  // dnd5e 6 migrates `rarity` to its own `rarities`.
  const enchantment = magic && { rarity: "common", properties: ["mgc"] };
  return { name, type: "loot", system: { description: { value }, ...enchantment } };
}
