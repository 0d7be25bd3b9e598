/**
 * A table's address, which is public, and the secret key to one seat there.
 * @typedef {{url: string, key: string}} Link
 */

const LINK = /(https?:\/\/[^\s#?"'<>]+\/t\/[\w-]+)\/?(?:\?[^\s#]*)?(?:#|%23)([\w-]+)/i;

/**
 * Find the link in pasted text, whatever spaces, quotes or brackets came with it.
 * @param {string} text
 * @returns {Link | null}
 */
export function parseLink(text) {
  const [, url, key] = LINK.exec(text) ?? [];
  return url && URL.canParse(url) ? { url: new URL(url).href, key } : null;
}

/** @param {string} url A table's address. */
export function socketUrl(url) {
  return `${url.replace(/^http/, "ws")}/ws`;
}

/** 128 random bits as 32 characters, fit for a key or an id. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
