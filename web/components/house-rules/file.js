import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { button } from "../kit/buttons.js";
import { commandForm } from "../kit/form.js";
import { saveFile } from "../save-file.js";
import { lossWarning } from "./presets.js";

// No rules file is near this, and one that fills a frame would only close the socket.
const MOST_BYTES = 30_000;

/**
 * Save the table's rules as a file, or load one, with a preview.
 * @param {import("../../client/seat.js").Seat} seat
 */
export function rulesFile(seat) {
  const chosen = h("div");
  const picker = h("input", { type: "file", hidden: true, onchange: preview });

  async function save() {
    const { text } = await seat.connection.request({ type: "rules" });
    saveFile(new Blob([text], { type: "text/plain" }), t("HouseRules.Filename", { table: seat.view.name }));
  }

  async function preview() {
    const [file] = picker.files ?? [];
    if (!file) return;
    picker.value = ""; // Or the same file, once mended, could not be chosen again.
    if (file.size > MOST_BYTES)
      return fill(chosen, h("p.tokenflip-complaint", { role: "alert" }, t("HouseRules.TooLarge")));
    const text = await file.text();
    const form = commandForm(seat, {
      op: "load_rules",
      fields: {},
      command: () => ({ text }),
      quoted: true,
      confirm: (_, quote) => lossWarning(quote),
      submit: t("HouseRules.UseFile", { file: file.name }),
      onDone: () => fill(chosen, h("small", { role: "status" }, t("HouseRules.Loaded"))),
    });
    fill(chosen, form);
  }

  const load = button(t("HouseRules.Load"), () => picker.click(), { harmless: true });
  return [h("div.tokenflip-actions", button(t("HouseRules.Save"), save), load, picker), chosen];
}
