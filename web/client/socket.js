/** @import { Transport, TransportListener, Trouble } from "./transport.js" */
import { randomId } from "./link.js";
import { Parts } from "./parts.js";

const FINAL_CLOSE_CODES = [4400, 4401];
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 8000;
/** A server may welcome and then hang up, again and again. The backoff ends only when a socket lasts, or brings an update. */
const SOUND_AFTER_MS = 10_000;
const WATCH_MS = 5000;
const PING_AFTER_MS = 10_000;
const SILENT_AFTER_MS = 15_000;

/**
 * A websocket that notices when it has died, and dials again.
 * @implements {Transport}
 */
export class ReconnectingSocket {
  #url;
  #listener;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {{socket: WebSocket, ping: string} | undefined} Dialled while `#socket` is in doubt. */
  #spare;
  #failures = 0;
  #ageMs = 0;
  #quietMs = 0;
  /** @type {Parts | undefined} */
  #parts;
  /** The watch while there is a socket, else the next attempt. */
  #timer = 0;
  #life = new AbortController();

  /**
   * @param {string} url
   * @param {TransportListener} listener
   */
  constructor(url, listener) {
    this.#url = url;
    this.#listener = listener;
    const { signal } = this.#life;
    window.addEventListener("online", () => this.#wake(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake(), { signal });
    queueMicrotask(() => signal.aborted || this.#dial());
  }

  /** @param {string} text */
  send(text) {
    this.#socket?.send(text);
  }

  restart() {
    this.#drop({ cause: "unreachable" });
  }

  /**
   * Race a ping against a new socket. A live socket answers in one round trip, and a new one takes two to open,
   * so a dead one is replaced without waiting out any timeout.
   */
  check() {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#dropSpare();
    const socket = new WebSocket(this.#url);
    this.#spare = { socket, ping: this.#ping() };
    socket.onopen = () => {
      this.#spare = undefined;
      this.#adopt(socket);
      this.#listener.dropped({ cause: "silent" }, false);
      this.#opened();
    };
  }

  close() {
    this.#life.abort();
    this.#hangUp();
  }

  /** A phone that wakes or changes network should neither sit out the backoff nor trust its old socket. */
  #wake() {
    if (this.#socket?.readyState === WebSocket.OPEN) this.check();
    else this.#dial();
  }

  #dial() {
    try {
      this.#adopt(new WebSocket(this.#url));
    } catch {
      this.#drop({ cause: "blocked" });
    }
  }

  /** @param {WebSocket} socket */
  #adopt(socket) {
    this.#hangUp();
    this.#socket = socket;
    this.#ageMs = this.#quietMs = 0;
    this.#parts = undefined;
    this.#timer = window.setInterval(() => this.#watch(), WATCH_MS);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#opened();
    socket.onmessage = ({ data }) => {
      this.#quietMs = 0;
      if (typeof data === "string") this.#receive(JSON.parse(data));
      else this.#receivePart(data);
    };
    socket.onclose = ({ code, reason }) =>
      this.#drop({ cause: reason ? "server" : "unreachable", code, message: reason });
  }

  #opened() {
    this.#listener.opened({ compress: true });
  }

  /** @param {any} frame */
  #receive(frame) {
    // Any other frame may have lain in a buffer since before the socket died.
    if (frame.id === this.#spare?.ping) this.#dropSpare();
    if (frame.type === "update") this.#failures = 0;
    if (frame.type !== "parts") return this.#listener.received(frame);
    this.#parts = new Parts(frame.bytes);
    this.#listener.loading(0);
  }

  /** @param {ArrayBuffer} part */
  #receivePart(part) {
    const parts = this.#parts;
    if (!parts) return;
    // The answer to the ping is behind all the other parts.
    this.#dropSpare();
    parts.add(part);
    this.#listener.loading(parts.progress);
    if (parts.progress < 1) return;
    this.#parts = undefined;
    this.#listener.received(parts.frame());
  }

  /** Time is counted in ticks, so that a sleep does not pass for silence. */
  #watch() {
    this.#ageMs += WATCH_MS;
    this.#quietMs += WATCH_MS;
    if (this.#quietMs >= SILENT_AFTER_MS) this.#drop({ cause: "silent" });
    // During a long download, a ping tells the server that its reader is still there.
    else if (this.#quietMs >= PING_AFTER_MS || this.#parts) this.#ping();
  }

  #ping() {
    const id = randomId();
    if (this.#socket?.readyState === WebSocket.OPEN) this.send(JSON.stringify({ type: "ping", id }));
    return id;
  }

  /** @param {Trouble} trouble */
  #drop(trouble) {
    const final = trouble.cause === "blocked" || FINAL_CLOSE_CODES.includes(trouble.code ?? 0);
    if (final) this.close();
    else {
      this.#hangUp();
      if (this.#ageMs - this.#quietMs >= SOUND_AFTER_MS) this.#failures = 0;
      const longest = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LAST_RETRY_MS);
      this.#timer = window.setTimeout(() => this.#dial(), (longest * (1 + Math.random())) / 2);
    }
    this.#listener.dropped(trouble, final);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.#dropSpare();
    discard(this.#socket);
    this.#socket = undefined;
  }

  #dropSpare() {
    discard(this.#spare?.socket);
    this.#spare = undefined;
  }
}

/**
 * A dead socket can take a minute to finish closing, and must not be heard from meanwhile.
 * @param {WebSocket | undefined} socket
 */
function discard(socket) {
  if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
}
