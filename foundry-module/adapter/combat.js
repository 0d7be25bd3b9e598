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
 * Move an actor in the combat order, unless the GM has changed its place since the roll.
 * @param {Actor} actor
 * @param {number} was
 * @param {number} now
 */
export async function reorder(actor, was, now) {
  const own = game.combats.contents
    .flatMap((combat) => combat.combatants.contents)
    .filter((combatant) => combatant.actor?.uuid === actor.uuid);
  if (was === now) return;
  const combatant = own.find(({ initiative }) => initiative === was);
  if (combatant?.id) await combatant.parent?.setInitiative(combatant.id, now);
  else if (!own.some(({ initiative }) => initiative === now)) warn("OrderByHand", { name: actor.name });
}
