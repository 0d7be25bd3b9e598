/** @import { Bonds, Command, Entry, TableRoll, Update, View, Welcome, You } from "./types.js" */
/** @import { OpenTransport, Trouble } from "./transport.js" */
import { randomId, socketUrl } from "./link.js";
import { mergePatch, withKeptRecords } from "./patch.js";
import { Refusal } from "./refusal.js";
import { ReconnectingSocket } from "./socket.js";
import { Steps } from "./steps.js";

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
 * @property {boolean} [overdue]
 * @property {(answer: any) => void} resolve
 * @property {(refusal: Refusal) => void} reject
 */

/** One seat's live copy of a table. A command is sent again, unchanged, until its outcome is known. */
export class Connection {
  /** @type {"connecting" | "online" | "offline" | "closed"} `offline` keeps trying; `closed` is final. */
  state = "connecting";
  /** @type {number | undefined} How much of a large frame has come, from 0 to 1. */
  loading;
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
  /**
   * A host may keep an update waiting, and every frame behind it, as Foundry does while a 3D die rolls.
   * @type {((next: View) => Promise<unknown> | undefined) | undefined} Its promise must not reject.
   */
  pace;

  #transport;
  #events = new EventTarget();
  /** @type {Map<string, Pending>} */
  #pending = new Map();
  #clockOffset = 0;
  /** @type {string | undefined} The id of entry `seq`, by which the server can tell what `view` already holds. */
  #lastId;
  #incoming = new Steps();

  /**
   * @param {{url: string, key?: string, player?: string}} link `player` goes with a paired key.
   * @param {OpenTransport} [open] One that takes the seat by itself needs no `key`.
   */
  constructor({ url, key, player }, open = (listener) => new ReconnectingSocket(socketUrl(url), listener)) {
    this.url = url;
    this.#transport = open({
      opened: (wishes) => {
        const since = this.view && this.seq;
        const resume = this.#lastId && { last: this.#lastId, version: this.version };
        const hello = { type: "hello", protocol: PROTOCOL, key, player, since, resume, ...wishes };
        this.#transport.send(JSON.stringify(hello));
      },
      received: (frame) => this.#incoming.add(() => this.#receive(frame)),
      loading: (progress) => this.#setLoading(progress),
      dropped: (trouble, final) => this.#dropped(trouble, final),
    });
  }

  /** An answer is overdue, so the view may be out of date too. */
  get stalled() {
    return this.state === "online" && [...this.#pending.values()].some(({ overdue }) => overdue);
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
    this.#expectAnswer(pending);
    this.#transport.send(text);
  }

  /** @param {Pending} pending */
  #expectAnswer(pending) {
    setTimeout(() => this.#markOverdue(pending), STALL_MS);
  }

  /** @param {Pending} pending */
  #markOverdue(pending) {
    if (!this.#pending.has(pending.frame.id)) return;
    // The answer may be here already, behind a frame that is loading or that the host is pacing.
    if (this.loading !== undefined || this.#incoming.waiting) return this.#expectAnswer(pending);
    const known = this.stalled;
    pending.overdue = true;
    if (known || !this.stalled) return;
    this.#emit("delay");
    this.#transport.check?.();
  }

  /** @param {number | undefined} progress */
  #setLoading(progress) {
    if (progress === this.loading) return;
    this.loading = progress;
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
    if (pending.overdue) this.#emit("delay");
    if (answer instanceof Refusal) pending.reject(answer);
    else pending.resolve(answer);
  }

  /** @param {any} frame */
  #receive(frame) {
    if (frame instanceof Promise) return void this.#incoming.after(frame, (whole) => this.#loaded(whole));
    if (frame.now) this.#clockOffset = frame.now - Date.now() / 1000;
    if (frame.type === "welcome") this.#welcome(frame);
    else if (frame.type === "update") this.#update(frame);
    else this.#answer(frame);
  }

  /** @param {any} frame */
  #loaded(frame) {
    this.#receive(frame);
    if (this.loading === 1) this.#setLoading(undefined);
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

  /** @param {Welcome} welcome */
  #welcome({ you, seq, view, bonds, version, last, resumed = [], missed = [] }) {
    const before = this.view;
    const reconnected = this.state !== "online";
    Object.assign(this, { you, seq, bonds, version, state: "online", trouble: undefined });
    this.#lastId = last;
    this.view = withKeptRecords(mergePatch(undefined, view), before, resumed);
    if (reconnected) this.#pending.forEach((pending) => this.#send(pending));
    this.#emit("change", { view: this.view, before, entries: missed, welcome: true });
    if (reconnected) this.#emit("state");
  }

  /** @param {Update} update */
  #update(update) {
    if (update.seq !== this.seq + 1) return this.#transport.restart();
    const next = mergePatch(this.view, update.patch);
    const pause = this.pace?.(next);
    if (pause) this.#incoming.after(pause, () => this.#apply(update, next));
    else this.#apply(update, next);
  }

  /**
   * @param {Update} update
   * @param {View} next
   */
  #apply(update, next) {
    const before = this.view;
    this.seq = update.seq;
    this.#lastId = update.id;
    this.view = next;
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
    this.loading = undefined;
    this.#incoming.clear();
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
