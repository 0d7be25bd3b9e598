/** The DM's controls, with what only the page can add to them. */

/** @import { Seat } from "../client/seat.js" */
import { parseLink } from "../client/link.js";
import { dmColumns } from "../components/dm/index.js";
import { t } from "../components/i18n.js";
import { section } from "../components/kit/menu.js";
import { downloader } from "./download.js";
import { ownLink, replaceOwnLink } from "./own-link.js";
import { foundryManifest } from "./parts.js";

/**
 * @param {Seat} seat
 * @param {() => void} onStart
 */
export function dmPane(seat, onStart) {
  const link = parseLink(location.href);
  const options = {
    onStart,
    ownLink,
    download: link ? downloader(link) : undefined,
    replaceLink: (/** @type {boolean} */ everyone) => replaceOwnLink(seat.connection, everyone),
  };
  return dmColumns(seat, options, section(t("Page.Foundry.Title"), foundryManifest()));
}
