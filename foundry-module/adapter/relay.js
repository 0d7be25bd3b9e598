/**
 * Reports each d20 roll. An ordinary one is only stamped, and reported once its card exists, so it never waits and a
 * roll that no card shows stays unknown. One with a declared spend or a burden is held briefly for the answer, so
 * that its card and other modules see the final result.
 */
/** @import { Connection } from "../../web/client/connection.js" */
/** @import { Command, RollKind, Visibility } from "../../web/client/types.js" */
/** @import { D20Roll, RollMessage, RollProcess } from "./dnd5e/types.js" */
import { randomId } from "../../web/client/link.js";
import { explain } from "../../web/components/i18n.js";
import { onCard } from "./cards.js";
import { rollerOf } from "./characters.js";
import { takeDeclared } from "./declaring.js";
import { amendedRoll } from "./dnd5e/amend.js";
import { readDice } from "./dnd5e/d20.js";
import { countersOf } from "./dnd5e/death-save.js";
import { audienceOfCard, isInitiative } from "./dnd5e/message.js";
import { activityOf, actorOf, afterEvaluation, audienceOfMode } from "./dnd5e/process.js";
import { inMidiWorkflow, kindOf, skillOf, targetOf } from "./dnd5e/process.js";
import { isBehind, rollsOf, stampedRolls, stampRoll } from "./dnd5e/stamp.js";
import { pause } from "./duty.js";
import { table } from "./table.js";
import { asHtml, asName, warn } from "./text.js";

const HOLD_MS = 1200;
const CARD_DUE_MS = 5 * 60 * 1000;

/**
 * @typedef {object} Report
 * @property {Connection} connection
 * @property {string} id
 * @property {boolean} mayChange A spend was declared, or a burden is waiting.
 * @property {Command & {as?: string, declared: Command[]}} command
 */

/** @type {Map<string, Report>} By roll id. */
const awaitingCard = new Map();
/** @type {Map<string, Command[]>} By ticket: spends declared in an initiative dialog, for the roll that follows. */
const awaitingInitiative = new Map();

export function relayRolls() {
  if (!afterEvaluation(relay)) warn("UnknownSystem");
  Hooks.on("preCreateChatMessage", stampInitiative);
  onCard((message) => {
    for (const { stamp } of stampedRolls(message)) {
      const report = awaitingCard.get(stamp.id);
      if (report && awaitingCard.delete(stamp.id)) send(report, audienceOfCard(message));
    }
  });
}

/**
 * @param {D20Roll[]} rolls Empty if the dialog was cancelled.
 * @param {RollProcess} process
 * @param {RollMessage} message
 */
async function relay(rolls, process = {}, message = {}) {
  const [actor, kind] = [actorOf(process), kindOf(process)];
  if (!actor || !rolls.length) return;
  if (process.evaluate === false) {
    if (kind !== "initiative") return;
    rolls[0].options.tokenflipTicket = randomId();
    awaitingInitiative.set(rolls[0].options.tokenflipTicket, takeDeclared(actor, kind, process));
    return;
  }

  const title = activityOf(process)?.item.name ?? message.data?.flavor;
  const declared = takeDeclared(actor, kind, process);
  const held = rolls.map((roll, index) => {
    const about = {
      actor,
      kind,
      title,
      alias: message.data?.speaker?.alias,
      declared: index ? [] : declared,
    };
    const report = prepare(roll, about, process);
    if (report?.mayChange) return hold(roll, report, audienceOfMode(message));
    if (report) awaitCard(report);
  });
  await Promise.all(held);
}

/**
 * Foundry itself rolls initiative, past dnd5e's stages, and has set the combat order by the time of the card.
 * @param {ChatMessage} message
 */
function stampInitiative(message) {
  const [roll] = rollsOf(message);
  const actor = isInitiative(message) && ChatMessage.getSpeakerActor(message.speaker);
  // With dnd5e's fixed initiative scores, there is no die.
  if (!actor || !roll?.terms[0].faces) return;
  const ticket = roll.options.tokenflipTicket ?? "";
  const declared = awaitingInitiative.get(ticket) ?? takeDeclared(actor, "initiative");
  awaitingInitiative.delete(ticket);
  const report = prepare(roll, { actor, kind: "initiative", alias: message.speaker.alias, declared }, {});
  message.updateSource({ rolls: rollsOf(message).map((each) => JSON.stringify(each)) });
  if (report) awaitCard(report);
}

/**
 * Stamp a roll, and write its report.
 * @param {D20Roll} roll
 * @param {{actor: Actor, kind?: RollKind, alias?: string | null, title?: string, declared: Command[]}} about
 * @param {RollProcess} process
 * @returns {Report | undefined}
 */
function prepare(roll, { actor, kind, alias, title, declared }, process) {
  if (!table.live) return void (declared.length && warn("DeclaredOffline"));
  const { connection, view } = table.live;
  const id = randomId();
  const dice = readDice(roll, process);
  if (!dice || !kind) {
    stampRoll(roll, { id, off: "UnknownRoll" });
    return void (declared.length && warn("DeclaredUnknown"));
  }

  const { player, companion } = rollerOf(actor, view);
  stampRoll(roll, {
    id,
    kind,
    player,
    activity: activityOf(process)?.uuid,
    counters: kind === "death_save" ? countersOf(actor) : undefined,
    off: inMidiWorkflow(process) ? "Midi" : undefined,
  });
  // The table names a player's own character itself.
  const label = [player && !companion ? "" : (alias ?? actor.name), title].filter(Boolean).join(": ");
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
    rolled_at: connection.now(),
  };
  return {
    connection,
    id,
    command,
    mayChange: declared.length > 0 || view.players[player ?? ""]?.burdens > 0,
  };
}

/** @param {Report} report */
function awaitCard(report) {
  awaitingCard.set(report.id, report);
  setTimeout(() => awaitingCard.delete(report.id), CARD_DUE_MS);
}

/**
 * If the answer comes later than this, `card-sync.js` amends the card instead.
 * @param {D20Roll} roll
 * @param {Report} report
 * @param {Visibility | "self"} audience
 */
async function hold(roll, report, audience) {
  await Promise.race([send(report, audience), pause(HOLD_MS)]);
  const { view, seq } = report.connection;
  const [stamp, state] = [roll.options.tokenflip, view?.rolls[report.id]];
  if (stamp && state && isBehind(stamp, state, seq))
    Object.assign(roll, amendedRoll(roll, stamp, state, seq), { data: roll.data });
}

/**
 * @param {Report} report
 * @param {Visibility | "self"} audience
 */
async function send({ connection, command }, audience) {
  const { as, declared } = command;
  // The DM sees every roll at the table, and Foundry hides a player's self roll even from them.
  if (audience === "self" && !game.user.isGM) return void (declared.length && warn("DeclaredSelf"));
  // What a GM rolls in private is hidden from the character's own player too.
  const visibility = audience === "public" ? audience : as || audience === "blind" ? "blind" : "private";
  try {
    const seq = await connection.command({ ...command, visibility }, { queue: true });
    if (declared.length && visibility === "blind" && !game.user.isGM) tellOf(connection, seq);
  } catch (error) {
    if (declared.length) warn("DeclaredRefused", { reason: explain(error) });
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
