import { h } from "../dom.js";
import { t } from "../i18n.js";
import { button } from "../kit/buttons.js";

/**
 * How a host saves one of the table's files. It may answer with a sentence that says where.
 * @typedef {(what: "export" | "ledger.csv", filename: string) => Promise<string | void>} Download
 */

/**
 * @param {() => string} tableName
 * @param {Download} download
 */
export function downloads(tableName, download) {
  const note = h("small", { role: "status" }, t("Dm.BackupHint"));

  /** @type {(label: string, what: Parameters<Download>[0], extension: string) => HTMLElement} */
  const saving = (label, what, extension) =>
    button(t(label), async () => {
      const filename = `${tableName()} ${new Date().toISOString().slice(0, 10)}.${extension}`;
      note.textContent = (await download(what, filename)) || t("Dm.Downloaded");
    });

  return h(
    "div.tokenflip-stack",
    h("div.tokenflip-actions", saving("Dm.Backup", "export", "jsonl"), saving("Dm.Csv", "ledger.csv", "csv")),
    note,
  );
}
