/** @import { Bonds, Command, Entry, TableRoll, Update, View, Welcome, You } from "./types.js" */
/** @import { Trouble } from "./line.js" */
import { Line } from "./line.js";
import { randomId, socketUrl } from "./link.js";
import { mergePatch } from "./patch.js";
import { Refusal } from "./refusal.js";

const PROTOCOL = 1;
const FRAME_BYTES = 64 * 1024;
const RESEND_MS = 1000;
const TRY_AGAIN = ["unavailable", "rate_limited"];

/**
 * The view has changed. A `welcome` replaces it, and its `entries` are those missed since the last change.
 * @typedef {{view: View, before?: View, entries: Entry[], welcome: boolean}} Change
 */

/** @typedef {{change: Change, state: undefined}} Events */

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
  /** @type {Trouble | undefined} */
  trouble;
  /** @type {View | undefined} Never changed in place. It outlasts a drop. */
  view;
  /** @type {You | undefined} */
  you;
  /** @type {Bonds} */
  bonds = {};
  seq = 0;

  #line;
  #events = new EventTarget();
  /** @type {Map<string, Pending>} */
  #pending = new Map();
  #clockOffset = 0;

  /** @param {import("./link.js").Link & {player?: string}} link `player` goes with a paired key. */
  constructor({ url, key, player }) {
    this.url = url;
    this.#line = new Line(socketUrl(url), {
      opened: () => {
        const since = this.view && this.seq;
        this.#line.send(JSON.stringify({ type: "hello", protocol: PROTOCOL, key, player, since }));
      },
      received: (frame) => this.#receive(frame),
      // Any answer will do, and the line itself deals with there being none.
      quiet: () => this.request({ type: "ping" }).catch(() => {}),
      dropped: (trouble, final) => this.#dropped(trouble, final),
    });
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
   * @param {{queue?: boolean}} [options] `queue`: while the line is down, wait for it instead of refusing.
   * @returns {Promise<number>} The entry's `seq`.
   */
  async command(command, { queue = false } = {}) {
    const answer = await this.#ask({ type: "command", command }, queue && this.state !== "closed");
    return answer.seq;
  }

  /**
   * Send any other frame, and return its answer. It is refused, not resent, if the line drops.
   * @param {{type: string, [field: string]: unknown}} frame
   * @returns {Promise<any>}
   */
  request(frame) {
    return this.#ask(frame, false);
  }

  close() {
    this.#line.close();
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
    this.#line.send(text);
  }

  /** @param {Pending} pending */
  #resendLater(pending) {
    const { sends } = pending;
    // A reconnection meanwhile has sent it already.
    setTimeout(() => pending.sends === sends && this.#send(pending), RESEND_MS);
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
    if (frame.now) this.#clockOffset = frame.now - Date.now() / 1000;
    if (frame.type === "welcome") return this.#welcome(frame);
    if (frame.type === "update") return this.#update(frame);
    const pending = this.#pending.get(frame.id);
    if (!pending) return;
    if (frame.type !== "refused") this.#settle(pending, frame);
    // The first copy of a resent command may yet land, so "not now" does not mean "not stored".
    else if (pending.sends > 1 && TRY_AGAIN.includes(frame.code)) this.#resendLater(pending);
    else this.#settle(pending, new Refusal(frame.code, frame.message));
  }

  /** @param {Welcome} welcome */
  #welcome({ you, seq, view, bonds, missed = [] }) {
    const before = this.view;
    const reconnected = this.state !== "online";
    Object.assign(this, { you, seq, bonds, state: "online", trouble: undefined });
    this.view = mergePatch(undefined, view);
    this.#line.settle();
    if (reconnected) this.#pending.forEach((pending) => this.#send(pending));
    this.#emit("change", { view: this.view, before, entries: missed, welcome: true });
    if (reconnected) this.#emit("state");
  }

  /** @param {Update} update */
  #update(update) {
    if (update.seq !== this.seq + 1) return this.#line.drop({ cause: "unreachable" });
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
