/** A large frame comes deflated and in parts, so that a slow link shows signs of life while it loads. */
export class Parts {
  /** @type {ArrayBuffer[]} */
  #received = [];
  #bytes = 0;
  #total;

  /** @param {number} total The bytes to expect. */
  constructor(total) {
    this.#total = total;
  }

  /** From 0 to 1. */
  get progress() {
    return this.#bytes / this.#total;
  }

  /** @param {ArrayBuffer} part */
  add(part) {
    this.#received.push(part);
    this.#bytes += part.byteLength;
  }

  /** @returns {Promise<any>} */
  frame() {
    const deflated = new Blob(this.#received).stream();
    return new Response(deflated.pipeThrough(new DecompressionStream("deflate-raw"))).json();
  }
}
