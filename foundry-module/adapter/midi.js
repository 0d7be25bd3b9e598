/**
 * Midi-QOL acts on a roll as soon as dnd5e returns it. Every version awaits that, whereas its own hooks come and go,
 * so that is where a player's failing roll is kept while they choose.
 */
/* global MidiQOL */
/** @import { RollKind } from "../../web/client/types.js" */
/** @import { D20Roll, RollProcess } from "./dnd5e/types.js" */
/** @import { Report } from "./report.js" */
import { Seat } from "../../web/client/seat.js";
import { t } from "../../web/components/i18n.js";
import { countDown } from "./countdown.js";
import { amendedRoll } from "./dnd5e/amend.js";
import { briefly } from "./waiting.js";

const LONGEST_WAIT_MS = 40_000;
const SHORTEST_WAIT_MS = 2000;
/** For the lock, and for the result to reach the browser that runs the workflow. */
const MARGIN_MS = 3000;

/** @type {WeakMap<RollProcess, number>} */
const begunAt = new WeakMap();

export function prepareForMidi() {
  const active = Boolean(game.modules.get("midi-qol")?.active);
  game.settings.register("tokenflip", "alwaysWait", {
    name: t("Foundry.Midi.AlwaysWait"),
    hint: t("Foundry.Midi.AlwaysWaitHint"),
    scope: "user",
    config: active && !game.user.isGM,
    type: Boolean,
    default: false,
  });
  if (active) Hooks.on("dnd5e.preRollD20Test", (process) => void begunAt.set(process, performance.now()));
}

/**
 * @param {D20Roll} roll
 * @param {Report} report
 * @param {RollProcess} process
 * @returns {(() => Promise<void>) | undefined} What to wait for once it is reported, if this roll may need a wait.
 */
export function midiWait(roll, report, process) {
  try {
    return waitFor(roll, report, process);
  } catch (error) {
    console.error("Tokenflip | This version of Midi-QOL is not kept waiting.", error);
  }
}

/** @type {typeof midiWait} */
function waitFor(roll, { connection, stamp, command: { kind }, mayChange }, process) {
  if (stamp.off !== "Midi" || game.user.isGM) return;
  const always = game.settings.get("tokenflip", "alwaysWait");
  // A wait must not give away a failure that the player would not have been shown.
  const shown = midiShowsVerdict(kind);
  const deadline = deadlineFor(kind, process);
  const mayWait = always || (shown && (mayChange || fails(kind, roll)));
  if (!mayWait || deadline - performance.now() < SHORTEST_WAIT_MS) return;

  const seat = new Seat(connection);
  async function whyWait() {
    const state = seat.view.rolls[stamp.id];
    if (!state || !connection.isOpen(state) || state.forced || connection.state !== "online") return;
    const failing = shown && fails(kind, amendedRoll({ roll, stamp }, state, 0));
    if (always || (failing && (await canAffordASpend(seat, stamp.id))))
      return t(failing ? "Foundry.Midi.Failing" : "Foundry.Midi.Asked");
  }
  return () => countDown(seat, stamp.id, { deadline, whyWait });
}

/**
 * @param {Seat} seat
 * @param {string} roll
 */
async function canAffordASpend(seat, roll) {
  return (await briefly(seat.offers({ roll })))?.some(({ why_not }) => !why_not);
}

/** @type {(kind: RollKind, roll: D20Roll) => boolean} */
const fails = (kind, { isFailure, isCritical, isFumble }) =>
  kind === "attack" ? !isCritical && (isFailure || isFumble) : isFailure;

/**
 * Midi-QOL shows a player how their roll went only if its own setting and dnd5e's both allow that.
 * @param {RollKind} kind
 */
export function midiShowsVerdict(kind) {
  const { autoCheckHit, autoCheckSaves } = MidiQOL.configSettings();
  if (kind === "attack")
    return autoCheckHit === "all" && game.settings.get("dnd5e", "attackRollVisibility") !== "none";
  return autoCheckSaves.startsWith("all") && game.settings.get("dnd5e", "challengeVisibility") !== "none";
}

/**
 * Midi-QOL can hide the dice, the bonus or the total of a GM's roll on a public card, and the ledger tells all three.
 * In a workflow any activity may do so, and players could not spend on that roll anyway.
 * @param {boolean} inWorkflow
 */
export function mayHideGmsRoll(inWorkflow) {
  if (inWorkflow) return true;
  return Boolean(game.modules.get("midi-qol")?.active) && MidiQOL.configSettings().hideRollDetails !== "none";
}

/**
 * Midi-QOL may be set to roll a save itself when the player is slow.
 * @param {RollKind} kind
 * @param {RollProcess} process
 */
function deadlineFor(kind, process) {
  const seconds = kind !== "attack" && MidiQOL.configSettings().playerSaveTimeout;
  const takeover = seconds ? (begunAt.get(process) ?? -Infinity) + seconds * 1000 - MARGIN_MS : Infinity;
  return Math.min(performance.now() + LONGEST_WAIT_MS, takeover);
}
