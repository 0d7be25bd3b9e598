/** @import { Bonds, Command, Entry, TableRoll, Update, View, Welcome, You } from "./types.js" */
/** @import { OpenTransport, Trouble } from "./transport.js" */
import { randomId, socketUrl } from "./link.js";
import { mergePatch } from "./patch.js";
import { Refusal } from "./refusal.js";
import { ReconnectingSocket } from "./socket.js";

const PROTOCOL = 1;
const FRAME_BYTES = 64 * 1024;
const STALL_MS = 1500;
const FIRST_RESEND_MS = 1000;
const LAST_RESEND_MS = 8000;
const TRY_AGAIN = ["unavailable", "rate_limited"];

/**
 * The view has changed. A `welcome` replaces it, and its `entries` are those missed since the last change.
 * @typedef {{view: View, before?: View, entries: Entry[], welcome: boolean}} Change
 */

/** @typedef {{change: Change, state: undefined, delay: undefined}} Events */

/**
 * A frame that awaits its answer.
 * @typedef {object} Pending
 * @property {{type: string, id: string, seen?: number}} frame
 * @property {number} sends
 * @property {(answer: any) => void} resolve
 * @property {(refusal: Refusal) => void} reject
 */

/** One seat's live copy of a table. A command is sent again, unchanged, until its outcome is known. */
export class Connection {
  /** @type {"connecting" | "online" | "offline" | "closed"} `offline` keeps trying; `closed` is final. */
  state = "connecting";
  /** @type {"loading" | "stalled" | undefined} A large frame is on its way, or an answer is overdue. */
  delay;
  /** @type {Trouble | undefined} */
  trouble;
  /** @type {View | undefined} Never changed in place. It outlasts a drop. */
  view;
  /** @type {You | undefined} */
  you;
  /** @type {Bonds} */
  bonds = {};
  seq = 0;
  /** @type {string | undefined} The server's. */
  version;

  #transport;
  #events = new EventTarget();
  /** @type {Map<string, Pending>} */
  #pending = new Map();
  #clockOffset = 0;
  /** A `hello` is unanswered. What was sent before it may be lost. */
  #greeting = false;
  /** @type {number | undefined} Runs from a frame sent to the next one received. */
  #stallTimer;

  /**
   * @param {{url: string, key?: string, player?: string}} link `player` goes with a paired key.
   * @param {OpenTransport} [open] One that takes the seat by itself needs no `key`.
   */
  constructor({ url, key, player }, open = (listener) => new ReconnectingSocket(socketUrl(url), listener)) {
    this.url = url;
    this.#transport = open({
      opened: () => {
        const since = this.view && this.seq;
        this.#greeting = true;
        this.#transport.send(JSON.stringify({ type: "hello", protocol: PROTOCOL, key, player, since }));
      },
      received: (frame) => this.#receive(frame),
      dropped: (trouble, final) => this.#dropped(trouble, final),
    });
  }

  get whyStalled() {
    return this.#transport.whyStalled;
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(detail: Events[Name]) => void} listener
   * @param {AbortSignal} [signal] Ends the subscription.
   */
  on(name, listener, signal) {
    this.#events.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail), {
      signal,
    });
  }

  /** Seconds since 1970 on the server's clock. */
  now() {
    return Date.now() / 1000 + this.#clockOffset;
  }

  /** @param {TableRoll} roll */
  isOpen(roll) {
    return roll.open && this.now() < roll.closes_at;
  }

  /**
   * Store a command exactly once. By the time this resolves, `view` shows its effect.
   * @param {Command} command
   * @param {{queue?: boolean}} [options] `queue`: while offline, wait instead of refusing.
   * @returns {Promise<number>} The entry's `seq`.
   */
  async command(command, { queue = false } = {}) {
    const answer = await this.#ask({ type: "command", command }, queue && this.state !== "closed");
    return answer.seq;
  }

  /**
   * Send any other frame, and return its answer. It is refused, not resent, if the transport drops.
   * @param {{type: string, [field: string]: unknown}} frame
   * @returns {Promise<any>}
   */
  request(frame) {
    return this.#ask(frame, false);
  }

  close() {
    this.#transport.close();
    this.#dropped(undefined, true);
  }

  /**
   * @param {{type: string, [field: string]: unknown}} frame
   * @param {boolean} queue
   */
  #ask(frame, queue) {
    return new Promise((resolve, reject) => {
      if (this.state !== "online" && !queue) throw new Refusal("offline");
      const pending = { frame: { ...frame, id: randomId() }, sends: 0, resolve, reject };
      this.#pending.set(pending.frame.id, pending);
      this.#send(pending);
    });
  }

  /** @param {Pending} pending */
  #send(pending) {
    if (this.state !== "online" || !this.#pending.has(pending.frame.id)) return;
    if (pending.frame.type === "command") pending.frame.seen ??= this.seq;
    const text = JSON.stringify(pending.frame);
    // The server would hang up, and its reason can be lost in the reset. Resending would then never end.
    if (new TextEncoder().encode(text).length >= FRAME_BYTES)
      return this.#settle(pending, new Refusal("too_large"));
    pending.sends += 1;
    this.#stallTimer ??= window.setTimeout(() => this.#stalled(), STALL_MS);
    this.#transport.send(text);
  }

  #stalled() {
    if (this.delay || this.state !== "online") return;
    this.#setDelay("stalled");
    this.#transport.check?.();
  }

  /** @param {Connection["delay"]} delay */
  #setDelay(delay) {
    clearTimeout(this.#stallTimer);
    this.#stallTimer = undefined;
    if (delay === this.delay) return;
    this.delay = delay;
    this.#emit("delay");
  }

  /** @param {Pending} pending */
  #resendLater(pending) {
    const { sends } = pending;
    const wait = Math.min(FIRST_RESEND_MS * 2 ** (sends - 2), LAST_RESEND_MS);
    // A reconnection meanwhile has sent it already.
    setTimeout(() => pending.sends === sends && this.#send(pending), wait);
  }

  /**
   * @param {Pending} pending
   * @param {object} answer
   */
  #settle(pending, answer) {
    this.#pending.delete(pending.frame.id);
    if (answer instanceof Refusal) pending.reject(answer);
    else pending.resolve(answer);
  }

  /** @param {any} frame */
  #receive(frame) {
    this.#setDelay(frame.type === "coming" ? "loading" : undefined);
    if (frame.now) this.#clockOffset = frame.now - Date.now() / 1000;
    if (frame.type === "welcome") this.#welcome(frame);
    else if (frame.type === "update") this.#update(frame);
    else this.#answer(frame);
    // Hearing of other things is no answer.
    if (this.#pending.size) this.#stallTimer ??= window.setTimeout(() => this.#stalled(), STALL_MS);
  }

  /** @param {any} frame Ignored if nothing here waits for it, as a newer server's frames may be. */
  #answer(frame) {
    const pending = this.#pending.get(frame.id);
    if (!pending) return;
    if (frame.type !== "refused") this.#settle(pending, frame);
    // The first copy of a resent command may yet land, so "not now" does not mean "not stored".
    else if (pending.sends > 1 && TRY_AGAIN.includes(frame.code)) this.#resendLater(pending);
    else this.#settle(pending, new Refusal(frame.code, frame.message));
  }

  /** @param {Welcome & {version?: string}} welcome */
  #welcome({ you, seq, view, bonds, version, missed = [] }) {
    const before = this.view;
    const reconnected = this.#greeting || this.state !== "online";
    this.#greeting = false;
    Object.assign(this, { you, seq, bonds, version, state: "online", trouble: undefined });
    this.view = mergePatch(undefined, view);
    if (reconnected) this.#pending.forEach((pending) => this.#send(pending));
    this.#emit("change", { view: this.view, before, entries: missed, welcome: true });
    if (reconnected) this.#emit("state");
  }

  /** @param {Update} update */
  #update(update) {
    if (this.#greeting) return;
    if (update.seq !== this.seq + 1) return this.#transport.restart();
    const before = this.view;
    this.seq = update.seq;
    this.view = mergePatch(before, update.patch);
    this.#emit("change", { view: this.view, before, entries: [update.entry], welcome: false });
    const pending = this.#pending.get(update.id);
    if (pending && update.entry.by === (this.you?.player ?? this.you?.role)) this.#settle(pending, update);
  }

  /**
   * @param {Trouble | undefined} trouble
   * @param {boolean} final
   */
  #dropped(trouble, final) {
    this.state = final ? "closed" : "offline";
    this.trouble = trouble;
    this.#setDelay(undefined);
    for (const pending of this.#pending.values()) {
      if (pending.frame.type !== "command") this.#settle(pending, new Refusal("offline"));
      else if (final) this.#settle(pending, new Refusal(pending.sends ? "abandoned" : "offline"));
    }
    this.#emit("state");
  }

  /**
   * @param {keyof Events} name
   * @param {object} [detail]
   */
  #emit(name, detail) {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
