/**
 * Nobody pays for nothing. A roll that Foundry cannot follow is locked at the table, for every seat and device. The
 * lock names the spends that Foundry did show, and a GM's browser undoes any other, which crossed with it.
 */
/** @import { TableRoll, View } from "../../web/client/types.js" */
/** @import { Stamp } from "./dnd5e/types.js" */
/** @import { Step } from "./duty.js" */
import { randomId } from "../../web/client/link.js";
import { Refusal } from "../../web/client/refusal.js";
import { explain, t } from "../../web/components/i18n.js";
import { isPassing } from "../../web/components/kit/inquiry.js";
import { giveUpOnCard } from "./cards.js";
import { shownSpends } from "./dnd5e/stamp.js";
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
      if (game.user.isGM && !was && id.startsWith(worldPrefix())) watchForCard(id);
      if (before && state.unshown !== was?.unshown) tellSpender(state, was);
    }
    seeTo("refunds", ownerThenGms(), () => table.live && refundStep(table.live.view));
  });
}

/**
 * @param {string} id
 * @param {TableRoll} state
 * @param {{why?: string, stamp?: Stamp}} found The reason, unless the roll is locked already.
 * @returns {Step | undefined}
 */
export function lockStep(id, { locked, spends, unshown = [] }, { why, stamp }) {
  const shown = shownSpends(stamp);
  if (locked && Object.keys(spends).every((key) => shown.includes(key) || unshown.includes(key))) return;
  return async () =>
    table.connection?.command({ op: "lock_roll", roll: id, why: locked ?? lockReason(why ?? ""), shown });
}

/**
 * Its roller's browser may close between the report and the card.
 * @param {string} id
 */
function watchForCard(id) {
  setTimeout(() => {
    const { connection } = table;
    const state = connection?.view?.rolls[id];
    if (state && connection.isOpen(state)) giveUpOnCard(id);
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
