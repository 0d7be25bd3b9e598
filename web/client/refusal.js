/**
 * The server's "no", or the client's own when it cannot ask. Only `stale` and `abandoned` leave the outcome unknown.
 * The client's own codes are `offline`, `too_large` and `abandoned`; their words are in the language file.
 */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} [message]
   */
  constructor(code, message = "") {
    super(message);
    this.name = "Refusal";
    this.code = code;
  }
}
