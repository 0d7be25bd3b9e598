/** Writes a dnd5e roll's report for the table, and sends it. */
/** @import { Connection } from "../../web/client/connection.js" */
/** @import { CommandOf, RollKind, RollSpend, Visibility } from "../../web/client/types.js" */
/** @import { D20Roll, RollMessage, RollProcess, Stamp } from "./dnd5e/types.js" */
import { explain } from "../../web/components/i18n.js";
import { rollerOf } from "./characters.js";
import { readDice } from "./dnd5e/d20.js";
import { countersOf } from "./dnd5e/death-save.js";
import { activityOf, isConcentration, isForMidi, skillOf, targetOf } from "./dnd5e/process.js";
import { stampRoll } from "./dnd5e/stamp.js";
import { lockReason, newRollId } from "./locks.js";
import { mayHideGmsRoll, midiShowsVerdict } from "./midi.js";
import { table } from "./table.js";
import { asHtml, asName, warn } from "./text.js";

/**
 * @typedef {object} Circumstances
 * @property {Actor} actor
 * @property {RollKind} [kind]
 * @property {string | null} [alias]
 * @property {string} [title]
 * @property {RollSpend[]} declared
 * @property {RollProcess} process
 * @property {RollMessage} [message]
 */

/**
 * @typedef {object} Report
 * @property {Connection} connection
 * @property {Stamp} stamp
 * @property {boolean} mayChange A spend was declared, or a burden is waiting.
 * @property {CommandOf<"report_roll"> & {declared: RollSpend[]}} command
 */

/** @type {Map<string, (command: CommandOf<"report_roll">) => void>} By actor. */
const rehearsals = new Map();

/**
 * Until `signal` aborts, an actor's rolls are read and stamped as usual, and reported to `onReport` alone.
 * @param {Actor} actor
 * @param {(command: CommandOf<"report_roll">) => void} onReport
 * @param {AbortSignal} signal
 */
export function rehearse({ uuid }, onReport, signal) {
  rehearsals.set(uuid, onReport);
  signal.addEventListener("abort", () => rehearsals.delete(uuid));
}

/** @param {Actor} actor */
export const isRehearsing = (actor) => rehearsals.has(actor.uuid);

/**
 * Stamp a roll, and write its report.
 * @param {D20Roll} roll
 * @param {Circumstances} circumstances
 * @returns {Report | undefined} Nothing if the roll stays off the table.
 */
export function writeReport(roll, { actor, kind, alias, title, declared, process, message }) {
  const rehearsal = rehearsals.get(actor.uuid);
  const live = rehearsal ? undefined : table.live;
  if (!live && !rehearsal) return void (declared.length && warn("DeclaredOffline"));
  const id = newRollId();
  const dice = readDice(roll, process);
  if (!dice || !kind) {
    stampRoll(roll, { id, off: "UnknownRoll" });
    return void (declared.length && warn("DeclaredOff", { why: lockReason("UnknownRoll") }));
  }

  const { player, companion } = live ? rollerOf(actor, live.view) : {};
  const forMidi = isForMidi(process, message);
  const stamp = stampRoll(roll, {
    id,
    kind,
    player,
    activity: activityOf(process)?.uuid,
    concentration: isConcentration(process) || undefined,
    counters: kind === "death_save" ? countersOf(actor) : undefined,
    off: forMidi ? "Midi" : undefined,
    obscured: (!player && mayHideGmsRoll(forMidi)) || undefined,
  });
  // The table names a player's own character itself.
  const label = [player && !companion ? "" : (alias ?? actor.name), title].filter(Boolean).join(": ");
  /** @type {Report["command"]} */
  const command = {
    op: "report_roll",
    as: game.user.isGM ? player : undefined,
    roll: id,
    kind,
    ...dice,
    ...targetOf(kind, roll),
    label: asName(label) || undefined,
    skill: skillOf(process),
    companion,
    declared,
    rolled_at: live?.connection.now(),
  };
  if (forMidi) command.target_visible &&= midiShowsVerdict(kind);
  if (!live) return void rehearsal?.(command);
  const mayChange = declared.length > 0 || live.view.players[player ?? ""]?.burdens > 0;
  return { connection: live.connection, stamp, command, mayChange };
}

/**
 * @param {Report} report
 * @param {Visibility} visibility
 * @param {string} [off] Why the roll takes no spend beyond those declared, as a key under `Foundry.Off`.
 */
export async function sendReport({ connection, command }, visibility, off) {
  const { length: declared } = command.declared;
  try {
    const seq = await connection.command(
      { ...command, visibility, locked: off && lockReason(off) },
      { queue: true },
    );
    if (declared && visibility === "blind" && !game.user.isGM) tellOf(connection, seq);
  } catch (error) {
    if (declared) warn("DeclaredRefused", { reason: explain(error) });
    else console.warn("Tokenflip | The table did not take a roll.", error);
  }
}

/**
 * A blind roller sees no card, so only the ledger's line can say whether a spend was paid.
 * @param {Connection} connection
 * @param {number} seq
 */
function tellOf(connection, seq) {
  connection.request({ type: "history", after: seq - 1, limit: 1 }).then(
    ({ entries: [entry] }) => ui.notifications.info(asHtml(entry.text)),
    (error) => console.warn("Tokenflip | The ledger has this roll's line.", error),
  );
}
