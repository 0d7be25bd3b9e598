/** Where dnd5e keeps things on a sheet. */
/** @import { PlannedItem } from "../../../web/client/types.js" */
/** @import { Sheet } from "./types.js" */
import { t } from "../../../web/components/i18n.js";
import { asHtml } from "../text.js";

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
 * A character's level stands in for a challenge rating.
 * @param {Actor} actor
 */
export const challengeOf = (actor) => systemOf(actor).details?.cr ?? (levelOf(actor) || undefined);

export const INSPIRATION = "system.attributes.inspiration";

/**
 * As stored: no update could change what an active effect makes of it.
 * @param {Actor} actor
 */
export const isInspired = (actor) => Boolean(foundry.utils.getProperty(actor._source, INSPIRATION));

/** @param {PlannedItem} item */
export function lootData({ name, npc, npc_description, magic, story }) {
  const paragraphs = [t("Foundry.Item.From", { npc }), npc_description, story];
  const value = paragraphs.map((text) => (text ? `<p>${asHtml(text)}</p>` : "")).join("");
  // dnd5e 6 migrates `rarity` to its own `rarities`.
  const enchantment = magic && { rarity: "common", properties: ["mgc"] };
  return { name, type: "loot", system: { description: { value }, ...enchantment } };
}
