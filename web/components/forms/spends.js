/** The form of each spend that is not made on a roll. One that takes only a story needs no entry here. */

/** @import { Seat } from "../../client/seat.js" */
/** @import { Command, Guide, Listing } from "../../client/types.js" */
/** @import { FormOptions, FormPlan } from "../kit/form.js" */
import { t, wordsIfAny } from "../i18n.js";
import { checkField, choiceField, numberField, textField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { choices, playerChoices } from "../names.js";
import { flashback } from "./flashback.js";
import { isPersonality, personalityLines } from "./personality.js";
import { burdenField, degreeField, gradeFields, storyField } from "./shared.js";

/**
 * @template {Command["op"]} Op
 * @typedef {(seat: Seat, guide: Guide, options: FormOptions) => Omit<FormPlan<Op>, "op">} SpendPlan
 */

/** @type {{[Op in Command["op"]]?: SpendPlan<Op>}} */
const PLANS = {
  plan: () => ({
    fields: {
      item: textField(t("Form.plan.Item"), { required: true, placeholder: t("Form.plan.ItemHint") }),
      magic: checkField(t("Form.plan.Magic")),
      npc: textField(t("Form.plan.Npc"), { required: true }),
      npc_description: textField(t("Form.plan.NpcDescription")),
    },
  }),

  flashback,

  alter_scene: (seat, guide) => ({
    submit: t(seat.role === "dm" ? "Form.alter_scene.Submit" : "Form.alter_scene.Propose"),
    fields: {
      story: storyField("alter_scene"),
      ...gradeFields({ cause: "mundane", effect: "random" }, guide),
      burden: burdenField(seat.player, { when: () => seat.role !== "dm" }),
    },
  }),

  claim: (seat, guide, { suggestions }) => ({
    fields: {
      reason: choiceField(t("Field.Reason"), { options: choices("reason", guide), start: "trait" }),
      degree: degreeField({ when: (_view, { reason }) => isPersonality(reason) }, guide),
      story: storyField("claim", {
        options(view, { reason }) {
          const lines = [...(suggestions?.[reason] ?? []), ...personalityLines(view, seat.player, reason)];
          return [...new Set(lines)].map((line) => [line, line]);
        },
      }),
    },
  }),

  give: (seat) => ({
    fields: {
      to: choiceField(t("Form.give.To"), { options: (view) => playerChoices(view, seat.player) }),
      points: numberField(t("Field.Points"), { required: true, min: 1, start: 1 }),
    },
  }),
};

/**
 * @param {Seat} seat
 * @param {Listing} option
 * @param {Guide} guide
 * @param {FormOptions} options
 */
export function spendForm(seat, { op, spend, name }, guide, options) {
  // The guide names the op only at run time, so the types take every spend for a house one.
  const known = /** @type {"spend"} */ (op);
  const plan = PLANS[known]?.(seat, guide, options);
  return commandForm(seat, {
    ...options,
    op: known,
    about: { spend },
    quoted: true,
    submit: wordsIfAny(`Form.${op}.Submit`) ?? name,
    ...plan,
    fields: { ...plan?.fields, story: plan?.fields.story ?? storyField(op) },
  });
}
