import { t } from "../i18n.js";
import { commandForm } from "../kit/form.js";
import { burdenField, gradeFields, storyField } from "./shared.js";

/** @type {import("./index.js").SpendForm} */
export const alterSceneForm = (seat, options) => {
  const isDm = seat.role === "dm";
  return commandForm(seat, {
    ...options,
    op: "alter_scene",
    quoted: true,
    submit: t(isDm ? "Form.alter_scene.Submit" : "Form.alter_scene.Propose"),
    fields: {
      story: storyField("alter_scene"),
      ...gradeFields({ cause: "mundane", effect: "random" }),
      burden: burdenField(seat.player, { when: () => !isDm }),
    },
  });
};

alterSceneForm.applies = (_seat, { settings }) => settings.pool;
