/** @import { Connection } from "./connection.js" */
/** @import { Command, Offer, Quote, Upcoming, View } from "./types.js" */

/** Whom a component acts for: the connection's own seat or, for the DM, a chosen player's. */
export class Seat {
  /**
   * @param {Connection} connection One that has been welcomed.
   * @param {string} [as] The player whom the DM acts as.
   */
  constructor(connection, as) {
    this.connection = connection;
    this.as = as;
  }

  get view() {
    return /** @type {View} */ (this.connection.view);
  }

  get role() {
    return this.as === undefined ? (this.connection.you?.role ?? "viewer") : "player";
  }

  get player() {
    return this.as ?? this.connection.you?.player;
  }

  /** @param {Command} command */
  send(command) {
    return this.connection.command({ as: this.as, ...command });
  }

  /**
   * @param {Command} command
   * @returns {Promise<Quote>}
   */
  quote(command) {
    return this.connection.request({ type: "quote", command: { as: this.as, ...command } });
  }

  /**
   * Send any question frame as this seat, such as `{type: "guide"}`, and return its answer.
   * @param {{type: string, [field: string]: unknown}} frame
   */
  ask(frame) {
    return this.connection.request({ as: this.as, ...frame });
  }

  /**
   * @param {{roll: string} | {upcoming: Upcoming} | {by_hand: true}} subject
   * @returns {Promise<Offer[]>}
   */
  async offers(subject) {
    return (await this.ask({ type: "offers", ...subject })).offers;
  }
}
