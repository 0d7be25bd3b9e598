/**
 * The sheet's own Inspiration box is ticked while its player holds any at the table. A click never changes the box
 * itself: a GM's tick becomes an award, and the box then follows the table.
 */
/** @import { View } from "../../web/client/types.js" */
/** @import { Step } from "./duty.js" */
import { randomId } from "../../web/client/link.js";
import { Refusal } from "../../web/client/refusal.js";
import { explain, t } from "../../web/components/i18n.js";
import { characterOf, sheetOf } from "./characters.js";
import { INSPIRATION, isInspired } from "./dnd5e/sheet.js";
import { ownerThenGms, seeTo } from "./duty.js";
import { table } from "./table.js";
import { asHtml, warn, whisper } from "./text.js";

/** Marks the module's own updates, which are not clicks. */
const FROM_THE_TABLE = { tokenflip: true };

const TICK = "flags.tokenflip.tick";

export function mirrorInspiration() {
  table.on("change", ({ view, before }) => {
    if (view.players !== before?.players || view.settings !== before.settings) review();
  });
  Hooks.on("updateUser", review);
  Hooks.on("updateActor", (actor, changed, _options, userId) => {
    if (foundry.utils.getProperty(changed, TICK) && game.users.get(userId)?.isGM) awardTick(actor);
    review();
  });
  Hooks.on("preUpdateActor", (actor, changes, options) => {
    const ticked = foundry.utils.getProperty(changes, INSPIRATION);
    // A sheet sends all of its fields with any edit.
    if (ticked === undefined || ticked === isInspired(actor) || "tokenflip" in options) return;
    const view = table.connection?.view;
    const user = view && holderOf(actor, view);
    if (!user || ticked === view.players[user.id].inspiration > 0) return;
    foundry.utils.mergeObject(changes, { [INSPIRATION]: !ticked });
    if (!ticked || !game.user.isGM) ui.notifications.info(asHtml(t("Foundry.Box.Follows")));
    else if (table.live) foundry.utils.mergeObject(changes, { [TICK]: randomId() });
    else notAwarded(new Refusal("offline"));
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
  // A tick from before the box followed the table stood for a point that somebody may be counting on.
  const oldTick = isInspired(actor) && !actor.flags.tokenflip?.boxFollows;
  if (holdsAny === isInspired(actor) && !oldTick) return;
  return async () => {
    const changes = { [INSPIRATION]: holdsAny, "flags.tokenflip.boxFollows": true };
    const updated = await actor.update(/** @type {{}} */ (changes), /** @type {{}} */ (FROM_THE_TABLE));
    if (updated && oldTick && !holdsAny)
      await whisper(
        [user, ...game.users.filter(({ isGM }) => isGM)],
        [t("Foundry.Box.Cleared", { name: actor.name })],
      );
    return updated;
  };
}

/**
 * One GM's browser makes the award, so that two ticks which cross are one point.
 * @param {Actor} actor
 */
function awardTick(actor) {
  const player = table.live && holderOf(actor, table.live.view)?.id;
  if (!player) return;
  const held = () => table.live?.view.players[player];
  const [whenTicked, outcome] = [held(), { tried: false }];
  const award = async () => {
    await table.connection?.command({ op: "award", player }).catch(notAwarded);
    return (outcome.tried = true);
  };
  const isDue = () => !outcome.tried && held() === whenTicked && !held()?.inspiration;
  seeTo(`award to ${player}`, ownerThenGms(), () => (isDue() ? award : undefined));
}

/** @param {unknown} error */
const notAwarded = (error) => warn("NotAwarded", { reason: explain(error) });
