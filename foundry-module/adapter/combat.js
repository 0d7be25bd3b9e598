/** @import { Grouped } from "./dnd5e/types.js" */
import { Refusal } from "../../web/client/refusal.js";
import { explain, t } from "../../web/components/i18n.js";
import { table } from "./table.js";
import { warn } from "./text.js";

const EXPECTED = ["no_effect", "no_session"];

/** Every GM's browser reports a round's end. The server counts each named round once. */
export function reportRounds() {
  Hooks.on("combatTurnChange", async (combat, prior, current) => {
    if (!prior.round || (current.round ?? 0) <= prior.round) return;
    const round = t("Foundry.Round", { round: String(prior.round), combat: (combat.id ?? "").slice(0, 6) });
    try {
      await table.connection?.command({ op: "end_round", round }, { queue: true });
    } catch (error) {
      if (!(error instanceof Refusal && EXPECTED.includes(error.code)))
        warn("Round", { reason: explain(error) });
    }
  });
}

/**
 * @param {Actor} actor
 * @param {number} initiative
 */
export function combatantAt(actor, initiative) {
  return combatantsOf(actor).find((combatant) => combatant.initiative === initiative);
}

/**
 * Midi-QOL marks the dead in the tracker too, which may then skip their turns.
 * @param {Actor} actor
 */
export async function undefeat(actor) {
  for (const combatant of combatantsOf(actor))
    if (combatant.defeated) await combatant.update({ defeated: false });
}

/** @param {Actor} actor */
function combatantsOf({ uuid }) {
  return game.combats.contents.flatMap(({ combatants }) =>
    combatants.filter(({ actor }) => actor?.uuid === uuid),
  );
}

/**
 * Move an actor in the combat order, with all who share its roll, unless the GM has changed its place since.
 * @param {Actor} actor
 * @param {number} was
 * @param {number} now
 */
export async function reorder(actor, was, now) {
  if (was === now) return;
  const roller = combatantAt(actor, was) ?? combatantAt(actor, now);
  const combat = roller?.parent;
  if (!roller?.id || !combat) return warn("OrderByHand", { name: actor.name });
  // dnd5e copies the roll to the others after posting its card. It has done so by the time this is answered.
  await combat.setInitiative(roller.id, now);
  const group = groupOf(roller);
  const sharers = combat.combatants.filter((each) => each.initiative === was && groupOf(each) === group);
  if (group) await Promise.all(sharers.map(({ id }) => combat.setInitiative(id ?? "", now)));
}

/**
 * dnd5e 6 rolls once for each group of identical tokens.
 * @param {object} combatant
 */
function groupOf(combatant) {
  if ("getInitiativeGroupingKey" in combatant)
    return /** @type {Grouped} */ (combatant).getInitiativeGroupingKey();
}
