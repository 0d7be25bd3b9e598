import { cardOf } from "./cards.js";
import { originOf, originOfProcess } from "./dnd5e/message.js";
import { activityOf } from "./dnd5e/process.js";
import { stampedRolls } from "./dnd5e/stamp.js";
import { table } from "./table.js";

/** Rolling damage resolves the attack that dnd5e read its critical from: the latest one on that usage card. */
export function resolveOnDamage() {
  Hooks.on("dnd5e.postDamageRollConfiguration", (rolls, process, _dialog, message) => {
    const [connection, activity] = [table.connection, activityOf(process)];
    if (!rolls.length || !connection?.view || !activity) return;
    const origin = originOfProcess(process, message);
    const [roll, state] =
      Object.entries(connection.view.rolls)
        .filter(([id]) => isAttack(id, activity.uuid, origin))
        .sort(([, a], [, b]) => a.closes_at - b.closes_at)
        .at(-1) ?? [];
    if (!state || !connection.isOpen(state)) return;
    connection
      .command({ op: "resolve_roll", roll }, { queue: true })
      .catch((error) => console.warn("Tokenflip | The attack was not resolved.", error));
  });
}

/**
 * @param {string} id
 * @param {string} activity
 * @param {string} [origin] Absent when damage is rolled straight from a sheet or a macro.
 */
function isAttack(id, activity, origin) {
  const card = cardOf(id);
  if (!card || (origin && ![card.id, originOf(card)].includes(origin))) return false;
  return stampedRolls(card).some(({ stamp }) => stamp.id === id && stamp.activity === activity);
}
