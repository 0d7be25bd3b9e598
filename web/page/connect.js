/** Opens the link in the address bar. This is written into the page, and runs while the rest is on its way. */

import { Connection } from "../client/connection.js";
import { parseLink } from "../client/link.js";

// The rest of the page takes its class from here, or `instanceof` would miss the connection's refusals.
export { Refusal } from "../client/refusal.js";

// Another key is another seat, and changing only the fragment loads nothing by itself.
addEventListener("hashchange", () => location.reload());

export const asOverlay = new URLSearchParams(location.search).has("overlay") || "obsstudio" in window;
document.documentElement.toggleAttribute("data-overlay", asOverlay);

const link = parseLink(location.href);
/** Nothing, if the address has no key. */
export const opened = link && { link, connection: new Connection(link) };
