import { h } from "./dom.js";

const SAVING_MS = 60_000;

/**
 * Hand a file to the browser's downloads.
 * @param {Blob} content
 * @param {string} filename
 */
export function saveFile(content, filename) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}
