/** @import { View } from "../../client/types.js" */
/** @import { Values } from "../kit/fields.js" */
/** @import { Option } from "../names.js" */
import { t } from "../i18n.js";
import { choiceField, selectField, textField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { choices, idFor, playerChoices, standing } from "../names.js";
import { bondField, storyField } from "./shared.js";

/** @type {import("./index.js").SpendForm} */
export const flashbackForm = (seat, options = {}) => {
  const { npc: presetId, name: presetName, challenge } = options.preset ?? {};
  const isNew = (/** @type {View} */ _view, /** @type {Values} */ values) => values.npc === undefined;
  const isPreset = (/** @type {Values} */ values) => presetId !== undefined && values.name === presetName;

  /**
   * @param {View} view
   * @param {Values} values
   * @returns {Option[]}
   */
  function npcChoices(view, values) {
    const toward = seat.player ?? values.toward;
    /** @type {Option[]} */
    const known = Object.entries(view.npcs).map(([id, npc]) => [
      id,
      `${npc.name} (${standing(npc.toward[toward] ?? npc)})`,
    ]);
    return [["", t("Form.flashback.SomeoneNew")], ...known.sort(([, a], [, b]) => a.localeCompare(b))];
  }

  return commandForm(seat, {
    ...options,
    op: "flashback",
    quoted: true,
    fields: {
      toward: selectField(t("Form.flashback.Toward"), {
        when: () => seat.role === "dm",
        options: (view) => [["", t("Form.flashback.Party")], ...playerChoices(view)],
      }),
      npc: selectField(t("Form.flashback.Npc"), { options: npcChoices }),
      name: textField(t("Form.flashback.Name"), { when: isNew, required: true }),
      reaction: selectField(t("Form.flashback.From"), {
        when: isNew,
        narrow: true,
        options: choices("Reaction"),
        start: "indifferent",
      }),
      tier: selectField(t("Field.Tier"), {
        when: isNew,
        narrow: true,
        options: (_view, values) => [
          [
            "",
            isPreset(values) && challenge != null
              ? t("Form.flashback.Challenge", { challenge })
              : t("Form.flashback.UsualTier"),
          ],
          ...choices("Tier"),
        ],
      }),
      to: choiceField(t("Form.flashback.To"), { options: choices("Reaction") }),
      bond: bondField(seat, "to"),
      story: storyField("flashback"),
    },
    command(values, { npcs }) {
      if (values.npc !== undefined) return values;
      if (!isPreset(values)) return { ...values, npc: idByName(npcs, values.name) };
      return { ...values, npc: presetId, challenge: values.tier ? undefined : (challenge ?? undefined) };
    },
  });
};

/**
 * Someone "new" with a known name is the one already met.
 * @param {View["npcs"]} npcs
 * @param {string} [name]
 */
function idByName(npcs, name) {
  const ids = Object.keys(npcs);
  return ids.find((id) => npcs[id].name.toLowerCase() === name?.toLowerCase()) ?? idFor(name, ids);
}

flashbackForm.applies = (_seat, { settings }) => settings.pool;
