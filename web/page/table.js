/** What the table page shows as its connection comes and goes: the wait, the table, or why it cannot. */

/** @import { Connection } from "../client/connection.js" */
/** @import { Link } from "../client/link.js" */
import { Seat } from "../client/seat.js";
import { fill, h } from "../components/dom.js";
import { t } from "../components/i18n.js";
import { status } from "../components/status.js";
import { asOverlay, opened } from "./connect.js";
import { overlay, tablePage } from "./layout.js";
import { announceNewLink } from "./own-link.js";
import { linkForm } from "./parts.js";
import { saveSeat } from "./saved-seats.js";
import { seatList } from "./seat-list.js";

if (opened) follow(opened.connection, opened.link);
else if (asOverlay) fill(document.body, h("main.notice.tokenflip-box", t("Page.Closed.NoKey")));
else fill(document.body, closedNotice(h("p", t("Page.Closed.NoKey"))));

/**
 * @param {Connection} connection It may have been welcomed, or turned away, already.
 * @param {Link} link
 */
function follow(connection, link) {
  const seat = new Seat(connection);
  let drawn = false;

  function showState() {
    if (connection.state !== "closed") return;
    // An overlay is on the air, where a notice would be for everyone but the one who can act on it.
    fill(document.body, !asOverlay && closedNotice(status(connection)));
  }

  /** @param {import("../client/types.js").View} [before] */
  function showTable(before) {
    const { name, players } = seat.view;
    document.title = `${name} · Tokenflip`;
    if (!asOverlay && (name !== before?.name || players !== before.players)) remember(seat, link);
    if (drawn) return;
    drawn = true;
    fill(document.body, (asOverlay ? overlay : tablePage)(seat));
    if (!asOverlay && seat.role === "dm") announceNewLink();
  }

  connection.on("change", ({ before }) => showTable(before));
  connection.on("state", showState);
  if (connection.view) showTable();
  else document.querySelector(".loading small")?.replaceWith(status(connection));
  showState();
}

/**
 * @param {Seat} seat
 * @param {Link} link
 */
function remember({ view, role, player }, link) {
  const { name = "", character = { name: "" } } = view.players[player ?? ""] ?? {};
  const holder = t(`Page.Seats.${role}`, { name, character: character.name });
  saveSeat({ ...link, seat: player ?? role, table: view.name, holder });
}

/** @param {Element} why */
function closedNotice(why) {
  const icon = h("img", { src: "/page/icon.svg", alt: "", width: 56, height: 56 });
  return h(
    "main.notice.tokenflip-box",
    icon,
    h("h1", t("Page.Closed.Title")),
    why,
    linkForm(),
    seatList(opened?.link),
  );
}
