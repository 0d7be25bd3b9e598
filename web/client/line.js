const FINAL_CLOSE_CODES = [4400, 4401];
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 8000;
const WATCH_MS = 5000;
const QUIET_WATCHES = 2;

/**
 * Why a line is down. `blocked`: the browser would not open it, as when an HTTPS page asks for `ws://`.
 * @typedef {{cause: "unreachable" | "silent" | "blocked" | "server", code?: number, message?: string}} Trouble
 */

/**
 * @typedef {object} LineListener
 * @property {() => void} opened
 * @property {(frame: any) => void} received
 * @property {() => void} quiet Nothing has come for a while: provoke an answer, or the line will be dropped.
 * @property {(trouble: Trouble, final: boolean) => void} dropped
 */

/** A websocket that notices when it has died, and dials again. */
export class Line {
  #url;
  #listener;
  /** @type {WebSocket | undefined} */
  #socket;
  #failures = 0;
  #quietWatches = 0;
  /** The watch while there is a socket, else the next attempt. */
  #timer = 0;
  #life = new AbortController();

  /**
   * @param {string} url
   * @param {LineListener} listener
   */
  constructor(url, listener) {
    this.#url = url;
    this.#listener = listener;
    const { signal } = this.#life;
    window.addEventListener("online", () => this.#wake(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake(), { signal });
    this.#timer = window.setTimeout(() => this.#dial());
  }

  /** @param {string} text */
  send(text) {
    this.#socket?.send(text);
  }

  /** The server has accepted this line, so the next drop is retried promptly. */
  settle() {
    this.#failures = 0;
  }

  /** @param {Trouble} trouble */
  drop(trouble) {
    const final = trouble.cause === "blocked" || FINAL_CLOSE_CODES.includes(trouble.code ?? 0);
    if (final) this.close();
    else {
      this.#hangUp();
      const longest = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LAST_RETRY_MS);
      this.#timer = window.setTimeout(() => this.#dial(), (longest * (1 + Math.random())) / 2);
    }
    this.#listener.dropped(trouble, final);
  }

  close() {
    this.#life.abort();
    this.#hangUp();
  }

  /** A phone that wakes or changes network should neither sit out the backoff nor trust its old socket. */
  #wake() {
    if (!this.#socket) return this.#dial();
    this.#watchFrom(QUIET_WATCHES);
    this.#listener.quiet();
  }

  #dial() {
    clearTimeout(this.#timer);
    try {
      this.#socket = new WebSocket(this.#url);
    } catch {
      return this.drop({ cause: "blocked" });
    }
    this.#socket.onopen = () => this.#listener.opened();
    this.#socket.onmessage = ({ data }) => {
      this.#quietWatches = 0;
      this.#listener.received(JSON.parse(data));
    };
    this.#socket.onclose = ({ code, reason }) =>
      this.drop({ cause: reason ? "server" : "unreachable", code, message: reason });
    this.#watchFrom(0);
  }

  /** @param {number} quietWatches */
  #watchFrom(quietWatches) {
    clearTimeout(this.#timer);
    this.#quietWatches = quietWatches;
    this.#timer = window.setInterval(() => this.#watch(), WATCH_MS);
  }

  #watch() {
    this.#quietWatches += 1;
    if (this.#quietWatches === QUIET_WATCHES) this.#listener.quiet();
    if (this.#quietWatches > QUIET_WATCHES) this.drop({ cause: "silent" });
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    // A dead socket can take a minute to finish closing, and must not be heard from meanwhile.
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = undefined;
  }
}
