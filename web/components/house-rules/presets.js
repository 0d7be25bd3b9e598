import { PRESETS } from "../../generated/vocabulary.js";
import { counted, t } from "../i18n.js";
import { choiceField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";

/**
 * @param {import("../../client/seat.js").Seat} seat
 * @param {() => void} [onDone]
 */
export function presetForm(seat, onDone) {
  return commandForm(seat, {
    op: "use_preset",
    fields: {
      preset: choiceField(t("HouseRules.PlayBy"), {
        options: PRESETS.map(({ value, name, help }) => [value, name, help]),
      }),
    },
    quoted: true,
    confirm: (_, quote) => lossWarning(quote),
    submit: t("HouseRules.UsePreset"),
    onDone,
  });
}

/** @param {import("../../client/types.js").Quote} [quote] */
export function lossWarning(quote) {
  return quote?.lost ? counted("HouseRules.Loses", quote.lost) : undefined;
}
