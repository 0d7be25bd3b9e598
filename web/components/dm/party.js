/** What the DM does to the whole party at once. */

/** @import { Seat } from "../../client/seat.js" */
import { lossWarning } from "../house-rules/presets.js";
import { t } from "../i18n.js";
import { numberField, textArea } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { shownIf } from "../kit/live.js";
import { menu } from "../kit/menu.js";
import { inviteEveryoneButton } from "./links.js";

/** @param {Seat} seat */
export function partyMenu(seat) {
  const anyone = () => Object.keys(seat.view.players).length;
  const element = menu(
    seat,
    [
      { label: t("Players.Paste"), typed: true, open: (onDone) => pasteForm(seat, onDone) },
      { label: t("Players.LevelAll"), applies: anyone, open: (onDone) => levelForm(seat, onDone) },
    ],
    shownIf(seat, anyone, inviteEveryoneButton(seat)),
  );
  element.classList.add("tokenflip-party-menu");
  return element;
}

/**
 * @param {Seat} seat
 * @param {() => void} onDone
 */
function pasteForm(seat, onDone) {
  const text = textArea(t("Players.Sheet"), {
    required: true,
    placeholder: t("Players.SheetExample"),
    hint: t("Players.SheetHint"),
  });
  return commandForm(seat, {
    op: "seat_party",
    submit: t("Players.SeatAll"),
    quoted: true,
    fields: { text },
    onDone,
  });
}

/**
 * @param {Seat} seat
 * @param {() => void} onDone
 */
function levelForm(seat, onDone) {
  return commandForm(seat, {
    op: "level_party",
    submit: t("Players.SetLevels"),
    quoted: true,
    fields: { level: numberField(t("Players.NewLevel"), { min: 1, placeholder: t("Players.OneUp") }) },
    confirm: (_values, quote) => lossWarning(quote),
    onDone,
  });
}
