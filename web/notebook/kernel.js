/** A transport through the notebook's kernel. `panel/table_widget.py` is the other end. */

/** @import { TransportListener } from "../client/transport.js" */
import { randomId } from "../client/link.js";
import { Refusal } from "../client/refusal.js";
import { t } from "../components/i18n.js";

const BEAT_MS = 1000;
const BEATS_MISSED = 3;

/**
 * What is used of anywidget's model.
 * @typedef {object} Model
 * @property {(name: "url") => string} get
 * @property {(content: object) => void} send
 * @property {(event: "msg:custom", listener: (content: {frames: any[]}) => void) => void} on
 */

/** The kernel speaks at any time, and at least once a beat. It listens only between cells. */
export class Kernel {
  #model;
  #listener;
  #watch;
  #beatsMissed = 0;
  #welcomed = false;
  /** @type {Set<string | null>} The ids of frames that the kernel has yet to pick up. */
  #unheard = new Set();
  /** @type {Map<string, {resolve: (sentence: string) => void, reject: (refusal: Refusal) => void}>} */
  #errands = new Map();

  /**
   * @param {Model} model
   * @param {TransportListener} listener
   */
  constructor(model, listener) {
    this.#model = model;
    this.#listener = listener;
    model.on("msg:custom", ({ frames }) => this.#hear(frames));
    // Beats are counted, not timed, so a page that was frozen does not blame the kernel.
    this.#watch = window.setInterval(() => ++this.#beatsMissed === BEATS_MISSED + 1 && this.#lost(), BEAT_MS);
    queueMicrotask(() => this.restart());
  }

  get whyStalled() {
    return this.#unheard.size ? t("Notebook.CellRunning") : undefined;
  }

  /** @param {string} text */
  send(text) {
    const frame = JSON.parse(text);
    this.#unheard.add(frame.id ?? null);
    this.#model.send(frame);
  }

  restart() {
    this.#welcomed = false;
    this.#listener.opened();
  }

  close() {
    clearInterval(this.#watch);
    this.#abandonErrands();
  }

  /**
   * Have the kernel do something that needs the key.
   * @param {"download" | "replace_link"} type
   * @param {object} details
   * @returns {Promise<string>} What to tell the DM.
   */
  errand(type, details) {
    const id = randomId();
    return new Promise((resolve, reject) => {
      if (this.#beatsMissed > BEATS_MISSED) throw new Refusal("offline");
      this.#errands.set(id, { resolve, reject });
      this.send(JSON.stringify({ type, id, with: details }));
    });
  }

  /** @param {any[]} frames */
  #hear(frames) {
    if (this.#beatsMissed > BEATS_MISSED) this.restart();
    this.#beatsMissed = 0;
    for (const frame of frames) {
      if (frame.type === "kernel.heard") this.#unheard.delete(frame.id);
      else if (frame.type === "kernel.done") this.#finish(frame);
      else if (frame.type === "kernel.dropped")
        this.#drop({ cause: "server", message: frame.message }, frame.final);
      else if (frame.type === "welcome") this.#welcome(frame);
      else if (this.#welcomed) this.#listener.received(frame);
    }
  }

  /** @param {{unasked?: boolean}} welcome */
  #welcome(welcome) {
    if (welcome.unasked && this.#welcomed) return;
    this.#welcomed = true;
    this.#listener.received(welcome);
  }

  /** @param {{id: string, message: string, failed?: boolean}} done */
  #finish({ id, message, failed }) {
    const errand = this.#errands.get(id);
    this.#errands.delete(id);
    if (failed) errand?.reject(new Refusal("invalid", message));
    else errand?.resolve(message);
  }

  #abandonErrands() {
    for (const { reject } of this.#errands.values()) reject(new Refusal("abandoned"));
    this.#errands.clear();
  }

  #lost() {
    this.#abandonErrands();
    this.#drop({ cause: "silent", message: t("Notebook.KernelGone") }, false);
  }

  /** @type {TransportListener["dropped"]} */
  #drop(trouble, final) {
    this.#welcomed = false;
    if (final) this.close();
    this.#listener.dropped(trouble, final);
  }
}
