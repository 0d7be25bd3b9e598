import { t } from "../i18n.js";
import { checkField, textField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { storyField } from "./shared.js";

/** @type {import("./index.js").SpendForm} */
export const planForm = (seat, options) => {
  return commandForm(seat, {
    ...options,
    op: "plan",
    quoted: true,
    fields: {
      item: textField(t("Form.plan.Item"), { required: true, placeholder: t("Form.plan.ItemHint") }),
      magic: checkField(t("Form.plan.Magic")),
      npc: textField(t("Form.plan.Npc"), { required: true }),
      npc_description: textField(t("Form.plan.NpcDescription")),
      story: storyField("plan"),
    },
  });
};

planForm.applies = (_seat, { settings }) => settings.pool;
