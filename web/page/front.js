import { copyable } from "../components/dm/copyable.js";
import { h } from "../components/dom.js";
import { t } from "../components/i18n.js";
import { attempt, guard } from "../components/kit/buttons.js";
import { textField } from "../components/kit/fields.js";
import { fetchWithKey } from "./download.js";
import { bothFaces, foundryManifest, linkForm } from "./parts.js";
import { seatList } from "./seat-list.js";

/** @typedef {Record<"create" | "list" | "rotate", string>} Commands */

const seats = seatList();
seats.classList.add("tokenflip-box");
document.querySelector("header")?.prepend(bothFaces());
document.querySelector("main")?.prepend(seats);
document.getElementById("join")?.append(linkForm());
document.getElementById("foundry")?.append(...foundryManifest());

/** @type {{by_host_key: boolean, commands?: Commands}} */
const ways = await (await fetch("/tables")).json();
const run = document.getElementById("run");
if (ways.by_host_key) run?.append(creationForm());
if (ways.commands) run?.append(hostCommands(ways.commands));
if (!ways.by_host_key && !ways.commands) run?.append(h("p", t("Page.Create.AskHost")));

/** @param {Commands} commands */
function hostCommands(commands) {
  return h(
    "div.tokenflip-stack",
    h("p", t("Page.Create.Commands")),
    Object.entries(commands).map(([name, command]) =>
      copyable(t(`Page.Create.${name}`), command, { rows: 4 }),
    ),
    commands.rotate.includes(" TABLE ") && h("small", t("Page.Create.RotateHint")),
  );
}

function creationForm() {
  const name = textField(t("Dm.TableName"), { required: true });
  // An HTTP header carries nothing else.
  const ascii = { pattern: "\\s*[ -~]+\\s*", title: t("Page.Create.Ascii") };
  const hostKey = textField(t("Page.Create.HostKey"), { required: true, format: ascii });
  Object.assign(hostKey.control, { type: "password" });
  const submit = h("button.tokenflip-button", { type: "submit" }, t("Page.Create.Submit"));
  guard(submit);

  async function create() {
    const body = JSON.stringify({ name: name.read() });
    const answer = await fetchWithKey("/tables", hostKey.read(), { method: "POST", body });
    const link = JSON.parse(await answer.text()).dm_link;
    const open = h("a.tokenflip-button", { href: link, "data-primary": true }, t("Page.Open.Submit"));
    form.replaceWith(copyable(t("Links.Own"), link), h("div.tokenflip-actions", open));
    open.focus();
  }

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    attempt(submit, create);
  }

  const actions = h("div.tokenflip-actions", submit);
  const form = h("form.tokenflip-stack", { onsubmit }, name.element, hostKey.element, actions);
  return form;
}
