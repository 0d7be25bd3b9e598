/** Opens the table in the address bar's link, and shows what that seat should see. */

import { Connection } from "../client/connection.js";
import { parseLink } from "../client/link.js";
import { Seat } from "../client/seat.js";
import { fill, h } from "../components/dom.js";
import { t } from "../components/i18n.js";
import { status } from "../components/status.js";
import { overlay, tablePage } from "./layout.js";
import { linkForm } from "./parts.js";

// Another key is another seat, and changing only the fragment loads nothing by itself.
addEventListener("hashchange", () => location.reload());

const link = parseLink(location.href);
if (link) open(new Connection(link));
else showDoor(h("p", t("Page.Door.NoKey")));

/** @param {Connection} connection */
function open(connection) {
  const asOverlay = new URLSearchParams(location.search).has("overlay") || "obsstudio" in window;
  document.documentElement.toggleAttribute("data-overlay", asOverlay);
  fill(document.body, h("main.door", status(connection)));
  connection.on("change", ({ view, before }) => {
    document.title = `${view.name} · Tokenflip`;
    if (!before) fill(document.body, (asOverlay ? overlay : tablePage)(new Seat(connection)));
  });
  connection.on("state", () => {
    if (connection.state === "closed") showDoor(status(connection));
  });
}

/** @param {Element} why */
function showDoor(why) {
  const icon = h("img", { src: "/page/icon.svg", alt: "", width: 56, height: 56 });
  fill(document.body, h("main.door.card", icon, h("h1", t("Page.Door.Title")), why, linkForm()));
}
