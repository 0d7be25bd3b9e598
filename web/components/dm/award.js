import { degreeField, storyField } from "../forms/shared.js";
import { t } from "../i18n.js";
import { choiceField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { choices, playerChoices } from "../words.js";

/**
 * @param {import("../../client/seat.js").Seat} seat
 * @param {import("../kit/form.js").FormOptions} [options]
 */
export function awardForm(seat, options) {
  return commandForm(seat, {
    ...options,
    op: "award",
    quoted: true,
    fields: {
      player: choiceField(t("Form.award.Player"), { options: (view) => playerChoices(view) }),
      reason: choiceField(t("Field.Reason"), {
        options: [...choices("Reason"), ["table", t("Reason.table")]],
        start: "trait",
      }),
      degree: degreeField({ when: (_view, { reason }) => reason !== "table" }),
      story: storyField("award"),
    },
  });
}
