import { h } from "../dom.js";
import { t } from "../i18n.js";
import { menu } from "../kit/menu.js";
import { rulesFile } from "./file.js";
import { presetForm } from "./presets.js";
import { reasonsEditor } from "./reasons.js";
import { settingsForm } from "./settings.js";
import { spendForm, spendList } from "./spends.js";

/**
 * All that a DM can change about the rules.
 * @param {import("../../client/seat.js").Seat} seat
 */
export function houseRules(seat) {
  return h(
    "div.tokenflip-stack.tokenflip-house-rules",
    spendList(seat),
    menu(seat, [
      { label: t("HouseRules.AddSpend"), typed: true, open: (onDone) => spendForm(seat, undefined, onDone) },
      { label: t("HouseRules.Presets"), open: (onDone) => presetForm(seat, onDone) },
      { label: t("HouseRules.Settings"), open: () => settingsForm(seat) },
      {
        label: t("HouseRules.Reasons"),
        applies: (view) => view.settings.stacking,
        open: () => reasonsEditor(seat),
      },
      { label: t("HouseRules.File"), open: () => rulesFile(seat) },
    ]),
  );
}
