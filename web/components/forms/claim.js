import { t } from "../i18n.js";
import { choiceField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { choices } from "../names.js";
import { degreeField, storyField } from "./shared.js";

/** @type {import("./index.js").SpendForm} */
export const claimForm = (seat, options = {}) => {
  return commandForm(seat, {
    ...options,
    op: "claim",
    quoted: true,
    fields: {
      reason: choiceField(t("Field.Reason"), { options: choices("Reason"), start: "trait" }),
      degree: degreeField(),
      story: storyField("claim", {
        options: (_view, { reason }) => (options.suggestions?.[reason] ?? []).map((line) => [line, line]),
      }),
    },
  });
};

claimForm.applies = (seat, { settings }) => settings.stacking && seat.role === "player";
