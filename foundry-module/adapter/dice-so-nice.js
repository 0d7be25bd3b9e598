/**
 * Dice So Nice ignores dice added to a roll that it has shown. Each browser that may see the card throws them for
 * itself, so they appear once whoever edited it, and a hidden roll's dice are sent to nobody.
 */
/** @import { Stamp } from "./dnd5e/types.js" */
import { cardOf, onCard } from "./cards.js";
import { dieData, PLUS } from "./dnd5e/amend.js";
import { naturals } from "./dnd5e/d20.js";
import { FORMAT, stampedRolls } from "./dnd5e/stamp.js";

/** @type {Map<string, ReturnType<typeof addedDice>>} By roll id. */
const thrown = new Map();

export function animateAddedDice() {
  onCard((message) => {
    for (const { stamp } of stampedRolls(message)) {
      if (!game.dice3d || stamp.format !== FORMAT || cardOf(stamp.id) !== message) continue;
      const now = addedDice(stamp);
      const seen = thrown.get(stamp.id) ?? now;
      thrown.set(stamp.id, now);
      const dice = [
        dieData(20, now.d20s.slice(seen.d20s.length)),
        dieData(6, now.d6s.slice(seen.d6s.length)),
      ];
      const fresh = dice.filter(({ number }) => number);
      if (fresh.length && message.isContentVisible)
        game.dice3d.showForRoll(rollOf(fresh), message.author, false);
    }
  });
}

/** @param {Stamp} stamp */
function addedDice({ amended }) {
  if (!amended) return { d20s: [], d6s: [] };
  const { original, shown } = amended;
  return { d20s: shown.d20s.slice(naturals(original.terms[0]).length), d6s: shown.boosts };
}

/** @param {any[]} dice */
function rollOf(dice) {
  const terms = dice.flatMap((die) => [PLUS, die]).slice(1);
  return Roll.fromTerms(terms.map((term) => foundry.dice.terms.RollTerm.fromData(term)));
}
