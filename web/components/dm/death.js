import { t } from "../i18n.js";
import { checkField, textField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";

/**
 * The quote's sentence says at what level the heir would start.
 * @param {import("../../client/seat.js").Seat} seat
 * @param {string} player
 * @param {import("../kit/form.js").FormOptions} [options]
 */
export function deathForm(seat, player, options = {}) {
  return commandForm(seat, {
    ...options,
    op: "character_died",
    quoted: true,
    fields: {
      heir: textField(t("Form.character_died.Heir"), { placeholder: t("Form.character_died.HeirHint") }),
      by_trait: checkField(t("Form.character_died.ByTrait"), { when: (view) => view.settings.stacking }),
    },
    about: { player, sheet: options.preset?.sheet },
  });
}
