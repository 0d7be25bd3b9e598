/** Requests to the server over HTTP, whose failures read like any other refusal. */

/** @import { Link } from "../client/link.js" */
import { Refusal } from "../client/refusal.js";
import { t } from "../components/i18n.js";
import { saveFile } from "../components/save-file.js";

/**
 * @param {string} url
 * @param {string} key
 * @param {RequestInit} [request]
 * @returns {Promise<Blob>} The whole answer. One that is cut short is refused.
 */
export async function fetchWithKey(url, key, request) {
  let refusal;
  try {
    const response = await fetch(url, { ...request, headers: { Authorization: `Bearer ${key}` } });
    if (response.ok) return await response.blob();
    refusal = await response.json();
  } catch {
    refusal = { code: "offline", message: t("Page.Unreachable", { host: location.host }) };
  }
  throw new Refusal(refusal.code, refusal.message);
}

/**
 * A plain link cannot carry a key without putting it in an address, and so in logs.
 * @param {Link} link
 * @returns {import("../components/dm/downloads.js").Download}
 */
export function downloader({ url, key }) {
  return async (what, filename) => saveFile(await fetchWithKey(`${url}/${what}`, key), filename);
}
