/** Fields that several forms have in common. */

/** @import { Seat } from "../../client/seat.js" */
/** @import { Guide } from "../../client/types.js" */
/** @import { Behaviour } from "../kit/fields.js" */
import { t, wordsIfAny } from "../i18n.js";
import { choiceField, sequenceField, textField } from "../kit/fields.js";
import { choices, playerChoices } from "../names.js";

/**
 * @param {string} op
 * @param {Behaviour & {required?: boolean}} [behaviour]
 */
export function storyField(op, behaviour) {
  return textField(t("Field.Story"), { placeholder: wordsIfAny(`Form.${op}.Story`), ...behaviour });
}

/**
 * The bond that goes with an Intense reaction.
 * @param {Seat} seat
 * @param {string} reaction The name of the field that holds the reaction.
 * @param {Behaviour} [behaviour]
 */
export function bondField(seat, reaction, behaviour) {
  const bonds = /** @type {Record<string, string[]>} */ (seat.connection.bonds);
  return textField(t("Field.Bond"), {
    when: (_view, values) => bonds[values[reaction]],
    options: (_view, values) => (bonds[values[reaction]] ?? []).map((bond) => [bond, bond]),
    ...behaviour,
  });
}

/**
 * @param {{cause: string, effect: string}} start
 * @param {Guide} [guide]
 */
export function gradeFields({ cause, effect }, guide) {
  return {
    cause: choiceField(t("Field.Cause"), { options: choices("cause", guide), start: cause }),
    effect: choiceField(t("Field.Effect"), { options: choices("effect", guide), start: effect }),
  };
}

/**
 * @param {string | undefined} thief
 * @param {Behaviour} [behaviour]
 */
export function burdenField(thief, behaviour) {
  return sequenceField(t("Field.Burden"), {
    hint: t("Field.BurdenHint"),
    options: (view) => playerChoices(view, thief).filter(([id]) => view.players[id].present),
    ...behaviour,
  });
}

/**
 * @param {Behaviour} [behaviour]
 * @param {Guide} [guide]
 */
export function degreeField(behaviour, guide) {
  return choiceField(t("Field.Degree"), { options: choices("degree", guide), start: "played", ...behaviour });
}
