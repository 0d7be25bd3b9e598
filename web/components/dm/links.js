/** Links to the players' and viewers' seats. The server keeps no copy of a key, so each asking makes a new one. */

/** @import { Seat } from "../../client/seat.js" */
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { button } from "../kit/buttons.js";
import { isLoopback } from "../status.js";
import { copyable } from "./copyable.js";
import { dialog } from "./dialog.js";
import { qrCode } from "./qr-code.js";

/**
 * Make a link, or revoke them all, for a player or, without one, for viewers.
 * @param {Seat} seat
 * @param {string} [player]
 */
export function linkControls(seat, player) {
  const whose = player === undefined ? "Viewer" : "Player";
  const result = h("div.tokenflip-stack");

  async function make() {
    const link = await invite(seat, player);
    const overlay = player === undefined && copyable(t("Links.Overlay"), link.replace("#", "?overlay#"));
    fill(result, unreachable(link), invitation(seat, player, link), overlay);
    result.scrollIntoView({ block: "nearest" });
  }

  async function revoke() {
    await seat.connection.request({ type: "revoke", player });
    fill(result, h("p", { role: "status" }, t("Links.Revoked")));
  }

  return h(
    "div.tokenflip-stack",
    h(
      "div.tokenflip-actions",
      button(t(`Links.${whose}.Make`), make),
      button(t(`Links.${whose}.Revoke`), revoke, { confirm: true, quiet: true }),
    ),
    result,
  );
}

/**
 * Makes a link for every player, and shows them on one sheet.
 * @param {Seat} seat
 */
export function inviteEveryoneButton(seat) {
  /** @param {HTMLElement} pressed */
  async function showSheet(pressed) {
    const players = Object.entries(seat.view.players);
    const links = await Promise.all(players.map(([player]) => invite(seat, player)));
    const cards = players.map(([player, { name, character }], place) =>
      h(
        "li",
        { "data-player": player },
        h("h3", name, h("small", character.name)),
        invitation(seat, player, links[place]),
      ),
    );
    dialog(pressed, t("Links.Sheet"), [
      unreachable(links[0]) || h("p", t("Links.SheetHint")),
      h("ul.tokenflip-invitations", cards),
    ]);
  }

  return button(t("Links.Everyone"), showSheet, { primary: true });
}

/**
 * @param {Seat} seat
 * @param {string | undefined} player
 * @returns {Promise<string>}
 */
async function invite({ connection }, player) {
  const { link, key } = await connection.request({ type: "invite", player });
  // A proxy that sends no headers leaves the server unaware of it, but this connection came through it.
  const unaware = connection.url.startsWith("https:") && link.startsWith("http:");
  return unaware ? `${connection.url}#${key}` : link;
}

/**
 * @param {Seat} seat
 * @param {string | undefined} player
 * @param {string} link
 */
function invitation({ view }, player, link) {
  const name = view.players[player ?? ""]?.name ?? t("Links.Viewers");
  const label = t(player === undefined ? "Links.Viewer.Link" : "Links.Player.Link", { name });
  return h(
    "div.tokenflip-stack",
    qrCode(link, t("Links.Code", { name })),
    copyable(label, link, { shareAs: `${view.name}: ${name}` }),
  );
}

/** @param {string} link */
function unreachable(link) {
  return (
    isLoopback(link) &&
    h(
      "p.tokenflip-warning",
      { role: "alert" },
      h("strong", t("Links.Loopback")),
      h("span", t("Links.LoopbackHint")),
      h("code", "--host 0.0.0.0"),
      h("small", t("Links.ContainerHint")),
    )
  );
}
