import { Refusal } from "../client/refusal.js";
import { copyable } from "../components/dm/links.js";
import { h } from "../components/dom.js";
import { t } from "../components/i18n.js";
import { attempt } from "../components/kit/buttons.js";
import { bothFaces, foundryManifest, linkForm } from "./parts.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("create"));
const [name, hostKey] = form.querySelectorAll("input");
const [submit] = form.querySelectorAll("button");

document.querySelector("header")?.prepend(bothFaces());
document.getElementById("join")?.append(linkForm());
document.getElementById("foundry")?.append(...foundryManifest());

form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(submit, "create", async () => {
    const link = await createTable();
    const open = h("a.tokenflip-button", { href: link, "data-primary": true }, t("Page.Door.Open"));
    form.replaceWith(copyable(t("Page.Share.OwnLink"), link), h("div.tokenflip-actions", open));
    open.focus();
  });
});

/** @returns {Promise<string>} The new table's DM link. */
async function createTable() {
  let answer;
  try {
    const response = await fetch("/tables", {
      method: "POST",
      headers: { Authorization: `Bearer ${hostKey.value.trim()}`, "Content-Type": "application/json" },
      body: JSON.stringify({ name: name.value }),
    });
    answer = await response.json();
  } catch {
    throw new Refusal("offline", t("Trouble.unreachable", { host: location.host }));
  }
  if (!answer.dm_link) throw new Refusal(answer.code, answer.message);
  return answer.dm_link;
}
