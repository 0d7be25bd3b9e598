/** The shapes in docs/protocol.md. */

/** @typedef {"dm" | "player" | "viewer"} Role */
/** @typedef {{role: Role, player?: string}} You */
/** @typedef {"tokens" | "inspiration"} Currency */
/** @typedef {"attack" | "check" | "save" | "death_save" | "initiative"} RollKind */
/** @typedef {"public" | "private" | "blind"} Visibility */
/** @typedef {"intense_negative" | "hostile" | "indifferent" | "friendly" | "intense_positive"} Reaction */
/** @typedef {"mundane" | "unusual" | "supernatural"} Cause */
/** @typedef {"random" | "tenuous" | "lasting"} Effect */
/** @typedef {{op: string, [field: string]: unknown}} Command */
/** @typedef {{players: number, dm: number}} Pool */

/**
 * @typedef {object} Settings
 * @property {boolean} pool
 * @property {boolean} stacking
 * @property {boolean} level_cap
 * @property {boolean} spend_for_others
 * @property {boolean} extra_dice
 * @property {boolean} inspire_after_roll
 * @property {boolean} tokens_on_saves
 * @property {boolean} require_story
 * @property {number} roll_window
 * @property {Record<string, number>} prices
 */

/**
 * @typedef {object} Player
 * @property {string} name
 * @property {number} inspiration
 * @property {number} burdens
 * @property {boolean} present
 * @property {{name: string, level: number, sheet?: string, heir?: boolean}} character
 * @property {string[]} [fallen]
 */

/**
 * @typedef {object} Spend
 * @property {string} op
 * @property {string} by
 * @property {number} cost
 * @property {Currency} currency
 * @property {number[]} [d20s]
 * @property {number[]} [boosts]
 * @property {string} [story]
 */

/**
 * @typedef {object} TableRoll
 * @property {RollKind} kind
 * @property {string} [player]
 * @property {string} [label]
 * @property {string} [skill]
 * @property {boolean} open
 * @property {number} closes_at
 * @property {Visibility} [visibility]
 * @property {boolean} [companion]
 * @property {number[]} d20s
 * @property {number} kept
 * @property {number[]} boosts
 * @property {number} modifier
 * @property {number} total
 * @property {boolean} advantage
 * @property {boolean} disadvantage
 * @property {boolean} critical
 * @property {boolean} [fumble]
 * @property {number} [target]
 * @property {boolean} [target_visible]
 * @property {boolean} [success]
 * @property {boolean} [forced]
 * @property {boolean} [burdened]
 * @property {boolean} [steadied]
 * @property {number[]} [rerolled]
 * @property {number} [extra_dice]
 * @property {number} [crit_at]
 * @property {boolean} [lucky]
 * @property {number} [minimum]
 * @property {number} [advantage_dice]
 * @property {string[]} [unpaid]
 * @property {Record<string, Spend>} [spends]
 */

/** @typedef {{reaction: Reaction, bond?: string}} Standing */
/** @typedef {Standing & {name: string, tier: number, toward: Record<string, Standing>}} Npc */

/**
 * @typedef {{player: string, text: string, story?: string} & (
 *   | {kind: "alteration", cause: Cause, effect: Effect, cost: number, burden?: string[]}
 *   | {kind: "claim", reason: string, degree: string, points: number}
 * )} Proposal
 */

/** @typedef {{cause: Cause, effect: Effect, player?: string, story?: string, narration?: string}} Alteration */

/**
 * @typedef {object} PlannedItem
 * @property {string} name
 * @property {string} npc
 * @property {string} [npc_description]
 * @property {boolean} [magic]
 * @property {string} [player]
 * @property {string} [story]
 */

/**
 * @typedef {object} View
 * @property {string} name
 * @property {Settings} settings
 * @property {{number: number, open: boolean, rounds?: string[]}} session
 * @property {Pool} pool
 * @property {Record<string, Player>} players
 * @property {Record<string, TableRoll>} rolls
 * @property {Record<string, Npc>} npcs
 * @property {Record<string, Proposal>} proposals
 * @property {Record<string, Alteration>} alterations
 * @property {Record<string, PlannedItem>} items
 */

/**
 * @typedef {object} Entry
 * @property {number} seq
 * @property {string} op
 * @property {string} by
 * @property {number} at
 * @property {string} text
 * @property {number} session
 * @property {string} [player]
 * @property {string} [roll]
 * @property {string} [story]
 * @property {Pool} [pool]
 * @property {boolean} [undoable]
 * @property {number} [undoes]
 * @property {{op: string, by: string, tokens?: number, inspiration?: number, lost?: number}[]} [flows]
 */

/** @typedef {{target: number, now: number, after: number, exact: string}} Odds */
/** @typedef {{cost: number, currency?: Currency, text?: string, odds?: Odds[], outlook?: string}} Quote */
/** @typedef {Quote & {command: Command, label: string, why_not?: string}} Offer */

/**
 * A roll not yet made.
 * @typedef {object} Upcoming
 * @property {RollKind} kind
 * @property {string} [skill]
 * @property {boolean} [advantage]
 * @property {boolean} [disadvantage]
 * @property {Visibility} [visibility]
 */

/** @typedef {{type: "welcome", you: You, seq: number, view: View, now: number, bonds: Bonds, missed?: Entry[]}} Welcome */
/** @typedef {{type: "update", seq: number, id: string, entry: Entry, patch: object}} Update */
/** @typedef {Partial<Record<Reaction, string[]>>} Bonds */

export {};
