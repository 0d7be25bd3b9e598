/** What the browser's own window adds to the table: its history, and the stream overlay. */

import { Seat } from "../client/seat.js";
import { alterations } from "../components/alterations.js";
import { firstSteps } from "../components/dm/first-steps.js";
import { h } from "../components/dom.js";
import { latestRoll } from "../components/feed.js";
import { t } from "../components/i18n.js";
import { mounted } from "../components/kit/live.js";
import { tableLayout } from "../components/layout.js";
import { party } from "../components/party.js";
import { pool } from "../components/pool.js";
import { status } from "../components/status.js";
import { dmPane } from "./dm-pane.js";

/**
 * The table, filling the window. Back and Forward move between its tabs.
 * @param {Seat} seat
 */
export function tablePage(seat) {
  const table = tableLayout(seat, {
    brand: h(
      "a",
      { href: "/" },
      h("img", { src: "/page/icon.svg", alt: "Tokenflip", width: 32, height: 32 }),
    ),
    links: seat.role === "viewer" && h("a", { href: `?overlay${location.hash}` }, t("Page.Overlay")),
    welcome: seat.role === "dm" && firstSteps(seat),
    dmPane: (showTab) => dmPane(seat, () => showTab("play")),
    tab: history.state?.tab,
    onTab: (tab) => history.pushState({ tab }, ""),
  });
  const page = mounted("table-page", table, (signal) =>
    addEventListener("popstate", ({ state }) => table.showTab(state?.tab), { signal }),
  );
  page.role = "main";
  return page;
}

/** Whatever its key allows, it only looks on. */
class Onlooker extends Seat {
  /** @override */
  get role() {
    return /** @type {const} */ ("viewer");
  }

  /** @override */
  get player() {
    return undefined;
  }
}

/**
 * For a stream: the tray and the latest roll, on nothing, and with nothing to press.
 * @param {Seat} seat
 */
export function overlay(seat) {
  const title = h("h1.tokenflip-unseen", seat.view.name);
  // The DM's own link, pasted into a stream by mistake, must not put secret rolls on the air.
  const roll = seat.role === "viewer" && latestRoll(seat);
  const onlooker = new Onlooker(seat.connection);
  const tray = [pool(onlooker), party(onlooker), alterations(onlooker)];
  return h("main.tokenflip-felt", title, tray, roll, status(seat.connection));
}
