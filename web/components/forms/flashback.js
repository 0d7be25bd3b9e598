/** @import { View } from "../../client/types.js" */
/** @import { Option, Values } from "../kit/fields.js" */
import { t } from "../i18n.js";
import { choiceField, selectField, textField } from "../kit/fields.js";
import { choices, playerChoices, regard } from "../names.js";
import { bondField } from "./shared.js";

/**
 * A host's `preset` may point at someone by an id of its own, with or without their name.
 * @type {import("./spends.js").SpendPlan<"flashback">}
 */
export const flashback = (seat, _guide, { preset = {} }) => {
  const isDm = seat.role === "dm";
  const isNew = (/** @type {View} */ _view, /** @type {Values} */ values) => values.npc === undefined;
  const isPreset = (/** @type {Values} */ { name }) => preset.name === undefined || name === preset.name;
  const challengeOf = (/** @type {Values} */ values) => (isPreset(values) ? preset.challenge : undefined);

  /**
   * @param {View} view
   * @param {Values} values
   * @returns {Option[]}
   */
  function npcChoices(view, values) {
    const toward = seat.player ?? values.toward;
    /** @type {Option[]} */
    const known = Object.entries(view.npcs)
      .filter(([, npc]) => isDm || !npc.hidden)
      .map(([id, npc]) => [
        id,
        t(npc.hidden ? "Form.flashback.Hidden" : "Form.flashback.Known", {
          name: npc.name,
          regard: regard(npc.toward[toward] ?? npc),
        }),
      ]);
    return [["", t("Form.flashback.SomeoneNew")], ...known.sort(([, a], [, b]) => a.localeCompare(b))];
  }

  /**
   * @param {View} _view
   * @param {Values} values
   * @returns {Option[]}
   */
  function tierChoices(_view, values) {
    const challenge = challengeOf(values);
    const usual =
      challenge == null ? t("Form.flashback.UsualTier") : t("Form.flashback.Challenge", { challenge });
    return [["", usual], ...choices("tier")];
  }

  return {
    fields: {
      toward: selectField(t("Form.flashback.Toward"), {
        when: () => isDm,
        options: (view) => [["", t("Form.flashback.Party")], ...playerChoices(view)],
      }),
      npc: selectField(t("Form.flashback.Npc"), { options: npcChoices }),
      name: textField(t("Form.flashback.Name"), {
        when: isNew,
        required: true,
        hint: isDm ? undefined : t("Form.flashback.NewcomerHint"),
      }),
      reaction: selectField(t("Form.flashback.From"), {
        when: isNew,
        narrow: true,
        options: choices("reaction"),
        start: "indifferent",
      }),
      tier: selectField(t("Field.Tier"), {
        when: (view, values) => isDm && isNew(view, values),
        narrow: true,
        options: tierChoices,
      }),
      to: choiceField(t("Form.flashback.To"), { options: choices("reaction") }),
      bond: bondField(seat, "to"),
    },
    command(values) {
      if (values.npc !== undefined || !isPreset(values)) return values;
      return {
        ...values,
        npc: preset.npc,
        challenge: isDm && !values.tier ? challengeOf(values) : undefined,
      };
    },
  };
};
