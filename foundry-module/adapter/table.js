/** @import { Change, Connection } from "../../web/client/connection.js" */

/** @typedef {"NoTable" | "Pairing" | "Unseated"} Waiting Why there is no connection, as a language key. */

const events = new EventTarget();
let following = new AbortController();

/** This browser's place at the table. It outlasts any one connection. */
export const table = {
  /** @type {Connection | undefined} */
  connection: undefined,
  /** @type {Waiting | undefined} */
  waiting: undefined,

  /** The connection and its view, but only while that view is current: nothing is written from a stale one. */
  get live() {
    const { connection } = this;
    return connection?.state === "online" && connection.view
      ? { connection, view: connection.view }
      : undefined;
  },

  /** @param {{connection?: Connection, waiting?: Waiting}} place */
  take({ connection, waiting }) {
    following.abort();
    following = new AbortController();
    this.connection?.close();
    Object.assign(this, { connection, waiting });
    connection?.on("change", (change) => emit("change", change), following.signal);
    connection?.on("state", () => emit("state"), following.signal);
    emit("state");
  },

  /**
   * @template {"change" | "state"} Name
   * @param {Name} name
   * @param {(detail: Name extends "change" ? Change : void) => void} listener
   * @param {AbortSignal} [signal]
   */
  on(name, listener, signal) {
    events.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail), { signal });
  },
};

/**
 * @param {string} name
 * @param {Change} [detail]
 */
function emit(name, detail) {
  events.dispatchEvent(new CustomEvent(name, { detail }));
}
