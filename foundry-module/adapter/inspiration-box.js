/**
 * The sheet's own Inspiration box is ticked while its player holds any at the table. A click never changes the box
 * itself: a GM's tick becomes an award, in the one browser where it was made, and the box then follows the table.
 */
/** @import { View } from "../../web/client/types.js" */
/** @import { Step } from "./duty.js" */
import { explain, t } from "../../web/components/i18n.js";
import { characterOf, sheetOf } from "./characters.js";
import { INSPIRATION, isInspired } from "./dnd5e/sheet.js";
import { ownerThenGms, seeTo } from "./duty.js";
import { table } from "./table.js";
import { asHtml, warn } from "./text.js";

/** Marks the module's own updates, which are not clicks. */
const FROM_THE_TABLE = { tokenflip: true };

/** @type {Set<string>} Players whose award is on its way, so that a double click makes only one. */
const awarding = new Set();

export function mirrorInspiration() {
  table.on("change", ({ view, before }) => {
    if (view.players !== before?.players || view.settings !== before.settings) review();
  });
  Hooks.on("updateUser", review);
  Hooks.on("updateActor", review);
  Hooks.on("preUpdateActor", (actor, changes, options) => {
    const ticked = foundry.utils.getProperty(changes, INSPIRATION);
    // A sheet sends all of its fields with any edit.
    if (ticked === undefined || ticked === isInspired(actor) || "tokenflip" in options) return;
    const view = table.connection?.view;
    const user = view && holderOf(actor, view);
    if (!user || ticked === view.players[user.id].inspiration > 0) return;
    foundry.utils.mergeObject(changes, { [INSPIRATION]: !ticked });
    if (ticked && game.user.isGM) award(user.id);
    else ui.notifications.info(asHtml(t("Foundry.BoxFollowsTable")));
  });
}

/**
 * Where two players share a sheet it follows the first, or their browsers would undo each other for ever.
 * @param {Actor} actor
 * @param {View} view
 */
function holderOf(actor, { players, settings }) {
  const sheet = sheetOf(actor);
  if (!settings.stacking || !sheet || String(actor.type) !== "character") return;
  return game.users.filter((user) => user.id in players && characterOf(user) === sheet)[0];
}

function review() {
  game.users.forEach((user) => {
    // A polymorphed character shows another sheet's box.
    for (const actor of new Set([characterOf(user), user.character]))
      if (actor) seeTo(`box of ${actor.id} for ${user.id}`, ownerThenGms(user), () => nextStep(actor, user));
  });
}

/**
 * @param {Actor} actor
 * @param {User.Stored} user
 * @returns {Step | undefined}
 */
function nextStep(actor, user) {
  const view = table.live?.view;
  if (!view || holderOf(actor, view) !== user || !actor.testUserPermission(game.user, "OWNER")) return;
  const holdsAny = view.players[user.id].inspiration > 0;
  if (holdsAny === isInspired(actor)) return;
  return () =>
    actor.update(/** @type {{}} */ ({ [INSPIRATION]: holdsAny }), /** @type {{}} */ (FROM_THE_TABLE));
}

/** @param {string} player */
async function award(player) {
  if (awarding.has(player)) return;
  awarding.add(player);
  try {
    await table.connection?.command({ op: "award", player });
  } catch (error) {
    warn("NotAwarded", { reason: explain(error) });
  } finally {
    awarding.delete(player);
  }
}
