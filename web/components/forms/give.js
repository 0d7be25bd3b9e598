import { t } from "../i18n.js";
import { choiceField, numberField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { playerChoices } from "../names.js";
import { storyField } from "./shared.js";

/** @type {import("./index.js").SpendForm} */
export const giveForm = (seat, options) => {
  return commandForm(seat, {
    ...options,
    op: "give",
    quoted: true,
    fields: {
      to: choiceField(t("Form.give.To"), { options: (view) => playerChoices(view, seat.player) }),
      points: numberField(t("Field.Points"), { required: true, min: 1, start: 1 }),
      story: storyField("give"),
    },
  });
};

giveForm.applies = (seat, { settings }) =>
  settings.stacking && settings.spend_for_others && seat.role === "player";
