import { h } from "./dom.js";

/**
 * Names, each with what it does and any price.
 * @param {{name: string, help?: string, price?: string}[]} terms
 */
export function glossary(terms) {
  const rows = terms.flatMap(({ name, help, price }) => [
    h("dt", h("strong", name), h("span.tokenflip-price", price)),
    h("dd", help),
  ]);
  return h("dl.tokenflip-glossary", rows);
}
