/** One page of a search of the ledger, kept current. */

/** @import { Connection } from "../../client/connection.js" */
/** @import { Entry } from "../../client/types.js" */

const PAGE = 25;

/**
 * An entry, with what became of it. `stories` were added later, by the entries that key them.
 * @typedef {{entry: Entry, undone?: boolean, stories?: Record<number, string>}} Recalled
 */

/** @typedef {{words?: string, subject?: string, player?: string, session?: number}} Filter */

export class FoundPage {
  /** @type {Recalled[]} Newest first. */
  found = [];
  /** There are older ones. */
  more = false;
  /** @type {number[]} The `before` of each older page turned to. Only the latest page takes in new entries. */
  turned = [];
  /** @type {Filter} */
  filter = {};
  /** @type {unknown} Why the latest request failed. */
  error;
  loading = false;

  #connection;
  #changed;
  #asking = false;
  /** The last entry that `found` takes account of. */
  #seq = 0;
  /** @type {Entry[]} Those that came while a request was out, and that its answer may lack. */
  #overtaking = [];

  /**
   * @param {Connection} connection
   * @param {() => void} changed
   */
  constructor(connection, changed) {
    this.#connection = connection;
    this.#changed = changed;
  }

  get isFiltered() {
    return Object.values(this.filter).some((value) => value !== undefined);
  }

  /** Load another page, or the same one afresh. */
  turnTo(turned = this.turned, filter = this.filter) {
    Object.assign(this, { turned, filter, loading: true });
    this.#changed();
    this.#ask();
  }

  /** @param {Entry[]} entries */
  takeIn(entries) {
    if (this.#asking) this.#overtaking.push(...entries);
    entries.forEach((entry) => this.#amend(entry));
    this.#changed();
    this.#ask();
  }

  /** @param {Entry} entry */
  #amend(entry) {
    for (const held of this.found) {
      if (held.entry.seq === entry.undoes) held.undone = true;
      if (held.entry.seq === entry.about) held.stories = { ...held.stories, [entry.seq]: `${entry.story}` };
      if (entry.undoes) delete held.stories?.[entry.undoes];
    }
    if (this.isFiltered || this.turned.length || entry.seq <= this.#seq) return;
    this.#seq = entry.seq;
    if (entry.op !== "hidden") this.#hold([{ entry }, ...this.found], this.more);
  }

  /**
   * @param {Recalled[]} found
   * @param {boolean} more
   */
  #hold(found, more) {
    this.found = found.slice(0, PAGE);
    this.more = more || found.length > PAGE;
  }

  /** One request at a time. Only the server can tell whether a new entry passes a filter. */
  async #ask() {
    const { filter, turned, loading } = this;
    const { seq, view } = this.#connection;
    const takesNews = !turned.length && [undefined, view?.session.number].includes(filter.session);
    const behind = this.isFiltered && takesNews && this.#seq < seq;
    if (this.#asking || !(loading || behind)) return;
    this.#asking = true;
    const bounds = loading ? { before: turned.at(-1) } : { after: this.#seq };
    try {
      const answer = await this.#connection.request({ type: "search", ...filter, ...bounds, limit: PAGE });
      if (filter === this.filter && turned === this.turned) {
        this.#hold([...answer.found, ...(loading ? [] : this.found)], answer.more || (!loading && this.more));
        this.#seq = answer.seq;
        this.loading &&= !loading;
        this.#overtaking.forEach((entry) => this.#amend(entry));
      }
      this.error = undefined;
    } catch (error) {
      this.error = error;
    }
    this.#asking = false;
    this.#overtaking = [];
    this.#changed();
    if (!this.error || filter !== this.filter || turned !== this.turned) this.#ask();
  }
}
