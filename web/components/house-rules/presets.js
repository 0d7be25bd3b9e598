import { PRESETS } from "../../generated/vocabulary.js";
import { elementId, h } from "../dom.js";
import { counted, t } from "../i18n.js";
import { commandForm } from "../kit/form.js";

/**
 * @param {import("../../client/seat.js").Seat} seat
 * @param {() => void} [onDone]
 */
export function presetForm(seat, onDone) {
  return commandForm(seat, {
    op: "use_preset",
    fields: { preset: presetField() },
    quoted: true,
    confirm: (_, quote) => lossWarning(quote),
    submit: t("HouseRules.UsePreset"),
    onDone,
  });
}

/**
 * Each preset says how it plays, so that they can be compared before one is picked.
 * @returns {import("../kit/fields.js").Field}
 */
function presetField() {
  const group = elementId();
  const radios = PRESETS.map(({ value, name }) =>
    h("input", {
      type: "radio",
      name: group,
      value,
      required: true,
      "aria-label": name,
      "aria-describedby": `${group}-${value}`,
    }),
  );
  const rows = PRESETS.map(({ value, name, help }, place) =>
    h("label", radios[place], h("b", name), h("small", { id: `${group}-${value}` }, help)),
  );
  const element = h("fieldset.tokenflip-field.tokenflip-presets", h("legend", t("HouseRules.PlayBy")), rows);
  return {
    element,
    control: element,
    read: () => radios.find((radio) => radio.checked)?.value,
    write: (value) => radios.forEach((radio) => (radio.checked = radio.value === value)),
  };
}

/** @param {import("../../client/types.js").Quote} [quote] */
export function lossWarning(quote) {
  return quote?.lost ? counted("HouseRules.Loses", quote.lost) : undefined;
}
