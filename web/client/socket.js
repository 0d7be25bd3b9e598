/** @import { Transport, TransportListener, Trouble } from "./transport.js" */
import { randomId } from "./link.js";

const FINAL_CLOSE_CODES = [4400, 4401];
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 8000;
/** A server may welcome and then hang up, again and again. Only a socket that lasts ends the backoff. */
const SOUND_AFTER_MS = 10_000;
const WATCH_MS = 5000;
const PING_AFTER_MS = 10_000;
const SILENT_AFTER_MS = 15_000;
/** 32 kbit/s. A browser shows nothing of a frame until all of it has come. */
const SLOWEST_BYTES_PER_MS = 4;

/**
 * A websocket that notices when it has died, and dials again.
 * @implements {Transport}
 */
export class ReconnectingSocket {
  #url;
  #listener;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {WebSocket | undefined} Dialled while `#socket` is in doubt. */
  #spare;
  #failures = 0;
  #ageMs = 0;
  #quietMs = 0;
  /** The size of a large frame that the server has said is on its way. */
  #comingBytes = 0;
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
    this.#timer = window.setTimeout(() => this.#dial());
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
    if (this.#socket?.readyState !== WebSocket.OPEN || this.#comingBytes) return;
    this.#ping();
    this.#dropSpare();
    const spare = (this.#spare = new WebSocket(this.#url));
    spare.onopen = () => {
      this.#spare = undefined;
      this.#adopt(spare);
      this.#listener.dropped({ cause: "silent" }, false);
      this.#listener.opened();
    };
  }

  close() {
    this.#life.abort();
    this.#hangUp();
  }

  /** A phone that wakes or changes network should neither sit out the backoff nor trust its old socket. */
  #wake() {
    this.#comingBytes = 0;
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
    this.#ageMs = this.#quietMs = this.#comingBytes = 0;
    this.#timer = window.setInterval(() => this.#watch(), WATCH_MS);
    socket.onopen = () => this.#listener.opened();
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      this.#quietMs = 0;
      this.#comingBytes = frame.type === "coming" ? frame.bytes : 0;
      this.#dropSpare();
      this.#listener.received(frame);
    };
    socket.onclose = ({ code, reason }) =>
      this.#drop({ cause: reason ? "server" : "unreachable", code, message: reason });
  }

  /** Time is counted in ticks, so that a sleep does not pass for silence. */
  #watch() {
    this.#ageMs += WATCH_MS;
    this.#quietMs += WATCH_MS;
    if (this.#quietMs >= SILENT_AFTER_MS + this.#comingBytes / SLOWEST_BYTES_PER_MS)
      this.#drop({ cause: "silent" });
    // During a long download this also tells the server that its reader is still there.
    else if (this.#quietMs >= PING_AFTER_MS) this.#ping();
  }

  #ping() {
    if (this.#socket?.readyState === WebSocket.OPEN)
      this.send(JSON.stringify({ type: "ping", id: randomId() }));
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
    discard(this.#spare);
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
