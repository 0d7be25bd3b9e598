/**
 * Nobody pays for nothing. A roll that Foundry cannot follow is locked at the table, for every seat and device. The
 * lock names the spends that Foundry did show, and a GM's browser undoes any other, which crossed with it. A
 * burden that Foundry did not show waits for the next roll.
 */
/** @import { TableRoll, View } from "../../web/client/types.js" */
/** @import { Step } from "./duty.js" */
import { randomId } from "../../web/client/link.js";
import { Refusal } from "../../web/client/refusal.js";
import { explain, t } from "../../web/components/i18n.js";
import { isPassing } from "../../web/components/kit/inquiry.js";
import { giveUpOnCard } from "./cards.js";
import { BURDEN, changesTo } from "./dnd5e/stamp.js";
import { ownerThenGms, seeTo } from "./duty.js";
import { table } from "./table.js";
import { asName, warn } from "./text.js";

/** Longer than any roll is held. */
const ABANDONED_MS = 60_000;

/** @type {Set<number>} Entries that the table would not undo. */
const beyondUndo = new Set();

const worldPrefix = () => `${game.world.id.slice(0, 64)}:`;

/** It names the world, so that a GM's browser knows which of the table's rolls should have a card. */
export const newRollId = () => worldPrefix() + randomId();

/** @param {string} why A key under `Foundry.Off`. */
export const lockReason = (why) => asName(t(`Foundry.Off.${why}`));

export function keepAccounts() {
  table.on("change", ({ view, before }) => {
    for (const [id, state] of Object.entries(view.rolls)) {
      const was = before?.rolls[id];
      if (game.user.isGM && id.startsWith(worldPrefix())) expectCard(id, state, was);
      if (before && state.unshown !== was?.unshown) tellSpender(state, was);
    }
    seeTo("refunds", ownerThenGms(), () => table.live && refundStep(table.live.view));
  });
}

/**
 * @param {string} id
 * @param {TableRoll} state
 * @param {{why?: string, shown: string[]}} found `why` is needed unless the roll is locked already.
 * @returns {Step | undefined}
 */
export function lockStep(id, { locked, spends, burdened, unshown = [] }, { why, shown }) {
  const paid = Object.keys(spends);
  // The table gives a burden back once no spend rests on it.
  const toAccountFor = burdened && !paid.length ? [BURDEN] : paid;
  if (locked && toAccountFor.every((key) => shown.includes(key) || unshown.includes(key))) return;
  const reason = locked ?? lockReason(why ?? "");
  return async () =>
    table.connection?.command({ op: "lock_roll", roll: id, why: reason, shown }, { queue: true });
}

/**
 * No browser hears of a card that was deleted while it was away, or never posted because its roller's had closed.
 * @param {string} id
 * @param {TableRoll} state
 * @param {TableRoll} [was]
 */
function expectCard(id, state, was) {
  const reopened = was && state.closes_at > was.closes_at;
  if (reopened) giveUpOnCard(id, { why: "Deleted", shown: changesTo(was) });
  if (was) return;
  setTimeout(() => {
    const { connection } = table;
    const later = connection?.view?.rolls[id];
    if (later && connection.isOpen(later)) giveUpOnCard(id, { why: "NoCard", shown: [] });
  }, ABANDONED_MS);
}

/**
 * @param {TableRoll} state
 * @param {TableRoll} [was]
 */
function tellSpender({ unshown = [], spends, locked = "" }, was) {
  const seat = table.connection?.you?.player ?? "dm";
  for (const key of unshown)
    if (spends[key]?.by === seat && !was?.unshown?.includes(key))
      warn("Unshown", { name: spends[key].name ?? "", why: locked });
}

/**
 * The latest goes first, since it may rest on an earlier one.
 * @param {View} view
 * @returns {Step | undefined}
 */
function refundStep({ rolls }) {
  const owed = Object.values(rolls).flatMap(({ unshown = [] }) => unshown.map((key) => parseInt(key)));
  const entry = Math.max(0, ...owed.filter((seq) => !beyondUndo.has(seq)));
  if (!entry) return;
  return async () => {
    try {
      await table.connection?.command({ op: "undo", entry });
    } catch (error) {
      if (!(error instanceof Refusal) || isPassing(error)) throw error;
      beyondUndo.add(entry);
      if (error.code !== "no_effect") warn("RefundByHand", { entry: String(entry), reason: explain(error) });
    }
    return true;
  };
}
