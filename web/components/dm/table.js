/** The table as a whole: its name, its backups, and the DM's own link. */

/** @import { Seat } from "../../client/seat.js" */
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { button } from "../kit/buttons.js";
import { checkField, textField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { menu } from "../kit/menu.js";
import { copyable } from "./copyable.js";
import { downloads } from "./downloads.js";

/**
 * What takes the DM's key, which only a host has. A control is left out unless its host supplies this.
 * @typedef {object} KeyHolder
 * @property {() => Promise<string>} [ownLink]
 * @property {import("./downloads.js").Download} [download]
 * @property {(everyone: boolean) => Promise<string | void>} [replaceLink] It may say where the new one is.
 */

/**
 * @param {Seat} seat
 * @param {KeyHolder} host
 */
export function tableControls(seat, { ownLink, download, replaceLink }) {
  const linkPanel = () => [ownLink && ownLinkField(ownLink), replaceLink && replacement(replaceLink)];
  return [
    renameForm(seat),
    download && downloads(() => seat.view.name, download),
    (ownLink || replaceLink) && menu(seat, [{ label: t("Links.ShowOwn"), open: linkPanel }]),
  ];
}

/** @param {() => Promise<string>} ownLink */
export function ownLinkField(ownLink) {
  const element = h("div");
  ownLink().then((link) => fill(element, copyable(t("Links.Own"), link)));
  return element;
}

/**
 * @param {Seat} seat
 * @param {() => void} [onDone]
 */
export function renameForm(seat, onDone) {
  const name = textField(t("Dm.TableName"), { required: true, start: (view) => view.name });
  return h(
    "div.tokenflip-corrections",
    commandForm(seat, { op: "rename_table", submit: t("Dm.Rename"), fields: { name }, onDone }),
  );
}

/** @param {NonNullable<KeyHolder["replaceLink"]>} replaceLink */
function replacement(replaceLink) {
  const note = h("p", { role: "status" }, t("Links.ReplaceHint"));
  const everyone = checkField(t("Links.EndEveryones"), { hint: t("Links.EndEveryonesHint") });
  async function replace() {
    note.textContent = (await replaceLink(everyone.read())) || t("Links.Replaced");
  }
  return h(
    "div.tokenflip-stack",
    note,
    everyone.element,
    h("div.tokenflip-actions", button(t("Links.Replace"), replace, { confirm: true })),
  );
}
