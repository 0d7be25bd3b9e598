/** Opens the link in the address bar. This is bundled apart, and runs while the interface is still on its way. */

import { Connection } from "../client/connection.js";
import { parseLink } from "../client/link.js";

// Another key is another seat, and changing only the fragment loads nothing by itself.
addEventListener("hashchange", () => location.reload());

export const asOverlay = new URLSearchParams(location.search).has("overlay") || "obsstudio" in window;
document.documentElement.toggleAttribute("data-overlay", asOverlay);

const link = parseLink(location.href);
/** Nothing, if the address has no key. */
export const opened = link && { link, connection: new Connection(link) };
