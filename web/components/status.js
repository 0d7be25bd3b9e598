/** @import { Connection } from "../client/connection.js" */
import { fill, h } from "./dom.js";
import { t } from "./i18n.js";
import { mounted } from "./kit/live.js";

/**
 * The connection's state and, when it is down, why.
 * @param {Connection} connection
 */
export function status(connection) {
  const element = mounted("tokenflip-status", [], (signal) => {
    connection.on("state", show, signal);
    connection.on("delay", show, signal);
    show();
  });
  element.role = "status";

  function show() {
    const { loading, stalled } = connection;
    const name = loading === undefined ? (stalled ? "stalled" : connection.state) : "loading";
    // In tenths, as each change is read aloud.
    const state = t(`Status.${name}`, { percent: Math.floor((loading ?? 0) * 10) * 10 });
    const why = name === "loading" ? "" : reason(connection);
    // Each failed retry would otherwise be read aloud again.
    if (element.textContent === state + why) return;
    element.dataset.state = name;
    fill(element, h("strong", state), why && h("span", why));
  }

  return element;
}

/** @param {Connection} connection */
function reason({ trouble, url, stalled, whyStalled }) {
  if (stalled) return whyStalled ?? "";
  if (!trouble) return "";
  if (trouble.message) return trouble.message;
  const { protocol, host } = new URL(url);
  const mixed = location.protocol === "https:" && protocol === "http:" && !isLoopback(url);
  return t(`Trouble.${mixed ? "insecure" : trouble.cause}`, { host });
}

/** @param {string} url */
export function isLoopback(url) {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}
