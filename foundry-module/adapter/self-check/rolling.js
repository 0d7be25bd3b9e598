/** How the self-check makes each roll through dnd5e, and amends it as a spend would. */
/** @import { TableRoll } from "../../../web/client/types.js" */
/** @import { Stage } from "./types.js" */
import { t } from "../../../web/components/i18n.js";
import { amendCard } from "../card-sync.js";
import { stampedRolls } from "../dnd5e/stamp.js";
import { whySpendsOff } from "../spends-off.js";
import { ensure } from "./verdicts.js";

/** A new one each time, because dnd5e writes into it. */
export const noDialog = () => ({ configure: false });
/** A plain roll of the bare character misses this, and an amended one reaches it. */
export const WITHIN_REACH = 24;
export const OUT_OF_REACH = 40;
export const [SECOND_D20, BOOST_DIE] = [19, 6];
const TRIES = 10;

export const isVersion6 = () => parseInt(game.system.version) >= 6;

/** @type {Record<string, (stage: Stage, target: number) => Promise<unknown>>} */
export const ROLLS = {
  attack({ attack, actor, token }, target) {
    const targets = [
      { name: token.name, ac: target, uuid: actor.uuid, actor: actor.uuid, token: token.uuid },
    ];
    const data = isVersion6() ? { system: { targets } } : { flags: { dnd5e: { targets } } };
    return attack.rollAttack({ target }, noDialog(), { data });
  },
  ability: ({ actor }, target) => actor.rollAbilityCheck({ ability: "str", target }, noDialog()),
  skill: ({ actor }, target) => actor.rollSkill({ skill: "ste", target }, noDialog()),
  tool: ({ actor }, target) => actor.rollToolCheck({ tool: "thief", target }, noDialog()),
  save: ({ actor }, target) => actor.rollSavingThrow({ ability: "dex", target }, noDialog()),
  concentration: ({ actor }, target) => actor.rollConcentration({ target }, noDialog()),
  async death({ actor }, target) {
    const dying = { hp: { value: 0 }, death: { success: 0, failure: 0 } };
    await actor.update({ system: { attributes: dying } });
    return actor.rollDeathSave({ target }, noDialog());
  },
  initiative: async ({ combatant }) => combatant.parent?.rollInitiative([combatant.id]),
};

/**
 * The dice are Foundry's own, so a natural 1, or one that the amendment could not better, is rolled again.
 * @param {Stage} stage
 * @param {() => Promise<unknown>} roll
 */
export async function ordinaryRoll({ reports }, roll) {
  for (let tries = 1; ; tries++) {
    reports.length = 0;
    await roll();
    const [report] = reports;
    ensure(report, "NotRead");
    const message = game.messages.contents.findLast(
      (each) => stampedRolls(each)[0]?.stamp.id === report.roll,
    );
    ensure(message, "NoCard");
    takesSpends(message);
    const [natural] = report.d20s ?? [];
    if (natural > 1 && natural < SECOND_D20) return { message, natural, modifier: report.modifier ?? 0 };
    ensure(tries < TRIES, "NoOrdinaryDie");
  }
}

/** @typedef {Awaited<ReturnType<typeof ordinaryRoll>>} Rolled */

/**
 * As if Advantage and a Boost had been bought.
 * @param {Rolled} rolled
 * @returns {Promise<number>} The total that the card should now show.
 */
export async function addDice({ message, natural, modifier }) {
  const total = SECOND_D20 + modifier + BOOST_DIE;
  await amend(message, { d20s: [natural, SECOND_D20], kept: 1, advantage: true, boosts: [BOOST_DIE], total });
  return total;
}

/** @param {Rolled} rolled */
export function buySuccess({ message, natural, modifier }) {
  return amend(message, { d20s: [natural], total: natural + modifier, forced: true });
}

/**
 * @param {ChatMessage.Stored} message
 * @param {Partial<TableRoll>} result
 */
async function amend(message, result) {
  const plain = { kept: 0, boosts: [], advantage: false, disadvantage: false };
  await amendCard(message, /** @type {TableRoll} */ ({ ...plain, ...result }));
  takesSpends(message);
}

/**
 * A card that the module mistakes for one that it cannot follow would turn spends off on every roll.
 * @param {ChatMessage.Stored} message
 */
function takesSpends(message) {
  const key = whySpendsOff(message, stampedRolls(message)[0]);
  if (key) throw new Error(t("Foundry.SpendsOff", { why: t(`Foundry.Off.${key}`) }));
}
