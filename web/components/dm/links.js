/** @import { Seat } from "../../client/seat.js" */
/** @import { Child } from "../dom.js" */
import { elementId, fill, h } from "../dom.js";
import { explain, t } from "../i18n.js";
import { attempt, button } from "../kit/buttons.js";
import { isLoopback } from "../status.js";

/**
 * A new link for a player or, without one, for a viewer.
 * @param {Seat} seat
 * @param {string | undefined} player
 * @param {(link: string) => Child} [extra]
 */
export function invitation({ connection }, player, extra) {
  const element = h("div.tokenflip-stack");
  const revoke = button(
    t(player === undefined ? "Links.RevokeViewers" : "Links.RevokePlayer"),
    (pressed) =>
      attempt(pressed, ["revoke", player], async () => {
        await connection.request({ type: "revoke", player });
        fill(element, h("p", { role: "status" }, t("Links.Revoked")));
      }),
    { confirm: true, quiet: true },
  );
  connection.request({ type: "invite", player }).then(
    ({ link }) =>
      fill(
        element,
        copyable(t(player === undefined ? "Links.Viewer" : "Links.Player"), link),
        extra?.(link),
        isLoopback(link) && h("small", t("Links.Loopback")),
        h("div.tokenflip-actions", revoke),
      ),
    (error) => fill(element, h("p.tokenflip-complaint", { role: "alert" }, explain(error))),
  );
  return element;
}

/**
 * @param {string} label
 * @param {string} text
 */
export function copyable(label, text) {
  const input = h("input", {
    id: elementId(),
    type: "text",
    readonly: true,
    value: text,
    onfocus: () => input.select(),
  });
  const copy = button(
    t("Links.Copy"),
    () => {
      input.select();
      // navigator.clipboard is missing over plain HTTP, which is how most home tables are served.
      if (document.execCommand("copy")) copy.textContent = t("Links.Copied");
    },
    { about: label },
  );
  return h("div.tokenflip-field", h("label", { for: input.id }, label), h("div.tokenflip-copy", input, copy));
}
