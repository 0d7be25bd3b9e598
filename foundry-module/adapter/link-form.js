import { Connection } from "../../web/client/connection.js";
import { parseLink } from "../../web/client/link.js";
import { fill, h } from "../../web/components/dom.js";
import { t } from "../../web/components/i18n.js";
import { textField } from "../../web/components/kit/fields.js";
import { status } from "../../web/components/status.js";
import { adoptLink } from "./joining.js";

/** Where a GM pastes the DM link. It is tried first, so a wrong one never moves the world off its table. */
export function linkForm() {
  const link = textField(t("Foundry.Link.Label"), { required: true });
  // GMs share their screens.
  Object.assign(link.control, { type: "password", autocomplete: "off" });
  const outcome = h("div");
  /** @type {Connection | undefined} */
  let trial;

  /** @param {string} key */
  const complain = (key) =>
    fill(outcome, h("p.tokenflip-complaint", { role: "alert" }, t(`Foundry.Link.${key}`)));

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    trial?.close();
    const pasted = parseLink(link.read() ?? "");
    if (!pasted) return complain("NotALink");
    const connection = (trial = new Connection(pasted));
    fill(outcome, status(connection));
    connection.on("change", () => {
      connection.close();
      if (connection.you?.role !== "dm") return complain("NotTheDms");
      link.write(undefined);
      fill(outcome);
      adoptLink(pasted);
    });
  }

  const submit = h(
    "button.tokenflip-button",
    { type: "submit", "data-primary": true },
    t("Foundry.Link.Connect"),
  );
  return h(
    "form.tokenflip-stack",
    { onsubmit },
    h("p", t("Foundry.Link.Hint")),
    link.element,
    h("div.tokenflip-actions", submit),
    outcome,
  );
}
