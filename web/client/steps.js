/** Runs steps in order. Each runs at once, unless an earlier one has asked to wait. */
export class Steps {
  /** @type {(() => void)[]} */
  #queue = [];
  /** @type {Promise<unknown> | undefined} */
  #awaited;

  get waiting() {
    return !!this.#awaited;
  }

  /** @param {() => void} step */
  add(step) {
    if (this.#awaited) this.#queue.push(step);
    else step();
  }

  /**
   * For a running step: do the rest of it once `promise` is in, and keep later steps behind it.
   * @template Value
   * @param {Promise<Value>} promise
   * @param {(value: Value) => void} rest
   */
  async after(promise, rest) {
    this.#awaited = promise;
    const value = await promise;
    if (this.#awaited !== promise) return;
    this.#awaited = undefined;
    rest(value);
    while (!this.#awaited && this.#queue.length) this.#queue.shift()?.();
  }

  /** Forget whatever has not run. */
  clear() {
    this.#queue = [];
    this.#awaited = undefined;
  }
}
