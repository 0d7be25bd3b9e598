/** The table page's first script. It is small, so the socket opens while the rest is still on its way. */

import { Connection } from "../client/connection.js";
import { parseLink } from "../client/link.js";

// Another key is another seat, and changing only the fragment loads nothing by itself.
addEventListener("hashchange", () => location.reload());

const asOverlay = new URLSearchParams(location.search).has("overlay") || "obsstudio" in window;
document.documentElement.toggleAttribute("data-overlay", asOverlay);

const link = parseLink(location.href);
const opened = link && { link, connection: new Connection(link) };
import("./screens.js").then(({ show }) => show(opened, asOverlay));
