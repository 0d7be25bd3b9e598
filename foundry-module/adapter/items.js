/** Puts each Good Planning item on its character's sheet, once. After that it is the player's to use or sell. */
/** @import { Step } from "./duty.js" */
import { characterOf } from "./characters.js";
import { lootData } from "./dnd5e/sheet.js";
import { documentId, ownerThenGms, seeTo } from "./duty.js";
import { table } from "./table.js";

export function deliverItems() {
  table.on("change", ({ view, before, entries, welcome }) => {
    if (view.items === before?.items) return;
    for (const [key, { player }] of Object.entries(view.items)) seeToItem(key, player, delivery);
    if (welcome || entries[0].op !== "undo") return;
    for (const [key, { player }] of Object.entries(before?.items ?? {}))
      if (!view.items[key]) seeToItem(key, player, withdrawal);
  });
}

/** @typedef {{key: string, id: string, user: User.Stored, sheet: Actor}} Parcel */

/**
 * @param {string} key
 * @param {string | undefined} player
 * @param {(parcel: Parcel) => Step | undefined} nextStep
 */
function seeToItem(key, player, nextStep) {
  const user = game.users.get(player ?? "");
  const sheet = characterOf(user);
  if (!user || !sheet || !table.connection) return;
  const id = documentId(table.connection.url, key);
  seeTo(`${nextStep.name} of ${key}`, ownerThenGms(user), () => nextStep({ key, id, user, sheet }));
}

/** @param {Parcel} parcel */
function delivery({ key, id, user, sheet }) {
  const item = table.live?.view.items[key];
  if (!item || user.flags.tokenflip?.delivered?.[id]) return;
  // The mark is on the user, so that an heir does not inherit a second copy.
  if (sheet.items.has(id)) return () => user.setFlag("tokenflip", "delivered", { [id]: true });
  const data = /** @type {any} */ ({ ...lootData(item), _id: id });
  return async () => (await sheet.createEmbeddedDocuments("Item", [data], { keepId: true }))?.length;
}

/** @param {Parcel} parcel */
function withdrawal({ id, sheet }) {
  if (sheet.items.has(id)) return async () => (await sheet.deleteEmbeddedDocuments("Item", [id]))?.length;
}
