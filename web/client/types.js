/** The shapes in docs/protocol.md. The rules' own are generated from their Python definitions. */
/** @import * as Protocol from "../generated/protocol.js" */

/** @typedef {Protocol.Currency} Currency */
/** @typedef {Protocol.Visibility} Visibility */
/** @typedef {Protocol.Reaction} Reaction */
/** @typedef {Protocol.Cause} Cause */
/** @typedef {Protocol.Effect} Effect */
/** @typedef {Protocol.Pool} Pool */
/** @typedef {Protocol.Settings} Settings */
/** @typedef {Protocol.Player} Player */
/** @typedef {Protocol.Personality} Personality */
/** @typedef {Protocol.Paid} Paid */
/** @typedef {Protocol.Regard} Regard */
/** @typedef {Protocol.Npc} Npc */
/** @typedef {Protocol.Proposal} Proposal */
/** @typedef {Protocol.Alteration} Alteration */
/** @typedef {Protocol.HouseSpend} HouseSpend */
/** @typedef {Protocol.View} View */
/** @typedef {Protocol.Entry} Entry */
/** @typedef {Protocol.Odds} Odds */
/** @typedef {Protocol.Quote} Quote */
/** @typedef {Protocol.Offer} Offer */
/** @typedef {Protocol.Upcoming} Upcoming */
/** @typedef {Protocol.Guide} Guide */
/** @typedef {Protocol.Listing} Listing */
/** @typedef {Protocol.Choice} Choice */
/** @typedef {Protocol.Topic} Topic */
/** @typedef {Protocol.Command} Command */
/** @typedef {Protocol.RollSpend} RollSpend */

// Foundry has globals by these three's own names.
/** @typedef {Protocol.Kind} RollKind */
/** @typedef {Protocol.Roll} TableRoll */
/** @typedef {Protocol.Item} PlannedItem */

/**
 * @template {Command["op"]} Op
 * @typedef {Protocol.CommandOf<Op>} CommandOf
 */

/** @typedef {"dm" | "player" | "viewer"} Role */
/** @typedef {{role: Role, player?: string}} You */
/** @typedef {Partial<Record<Reaction, string[]>>} Bonds */

/**
 * @typedef {object} Welcome
 * @property {"welcome"} type
 * @property {You} you
 * @property {number} seq
 * @property {View} view
 * @property {number} now
 * @property {Bonds} bonds
 * @property {string} [version]
 * @property {Entry[]} [missed]
 * @property {string} [last]
 * @property {string[]} [resumed]
 */

/** @typedef {{type: "update", seq: number, id: string, entry: Entry, patch: object}} Update */

export {};
