/**
 * Decides when each d20 roll is reported. An ordinary one is only stamped, and reported once its card exists, so it
 * never waits and a roll that no card shows stays unknown. One that the table may change is held for the answer.
 */
/** @import { RollKind, RollSpend } from "../../web/client/types.js" */
/** @import { D20Roll, RollMessage, RollProcess } from "./dnd5e/types.js" */
/** @import { Report } from "./report.js" */
import { randomId } from "../../web/client/link.js";
import { onCard } from "./cards.js";
import { takeDeclared } from "./declaring.js";
import { isInitiative, isSelfRoll, visibilityOfCard } from "./dnd5e/message.js";
import { activityOf, actorOf, afterEvaluation, audienceOfMode, getsNoCard, kindOf } from "./dnd5e/process.js";
import { rollsOf, stampedRolls } from "./dnd5e/stamp.js";
import { hold } from "./hold.js";
import { lockReason } from "./locks.js";
import { midiWait, prepareForMidi } from "./midi.js";
import { isRehearsing, sendReport, writeReport } from "./report.js";
import { whySpendsOff } from "./spends-off.js";
import { warn } from "./text.js";

const CARD_AWAITED_MS = 5 * 60 * 1000;

/** @type {Map<string, Report>} By roll id. */
const awaitingCard = new Map();
/** @type {Map<string, RollSpend[]>} By ticket: spends declared in an initiative dialog, for the roll that follows. */
const awaitingInitiative = new Map();

export function relayRolls() {
  if (!afterEvaluation(relay)) warn("UnknownSystem");
  Hooks.on("preCreateChatMessage", stampInitiative);
  onCard(reportPosted);
  prepareForMidi();
}

/** @type {(actor: Actor, kind?: RollKind, process?: RollProcess) => RollSpend[]} */
const declaredFor = (actor, kind, process) => (isRehearsing(actor) ? [] : takeDeclared(actor, kind, process));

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
    awaitingInitiative.set(rolls[0].options.tokenflipTicket, declaredFor(actor, kind, process));
    return;
  }

  const title = activityOf(process)?.item.name ?? message.data?.flavor;
  const about = { actor, kind, title, alias: message.data?.speaker?.alias, process, message };
  const declared = declaredFor(actor, kind, process);
  const relayed = rolls.map((roll, index) => {
    const report = writeReport(roll, { ...about, declared: index ? [] : declared });
    return report && holdOrLetGo(roll, report, process, message);
  });
  await Promise.all(relayed);
}

/**
 * @param {D20Roll} roll
 * @param {Report} report
 * @param {RollProcess} process
 * @param {RollMessage} message
 */
function holdOrLetGo(roll, report, process, message) {
  const { stamp, command, mayChange } = report;
  const audience = audienceOfMode(message);
  if (mayChange && getsNoCard(process, message)) stamp.off ??= "NoCard";
  // The table's answer would tell this browser nothing, so only a GM's can apply it, and only to a card.
  if (!game.user.isGM && (audience === "blind" || audience === "self"))
    return mayChange && stamp.off ? keepOffTable(report, stamp.off) : awaitCard(report);

  const wait = midiWait(roll, report, process);
  if (!mayChange && !wait) return awaitCard(report);
  // What a GM rolls in private is hidden from the character's own player too.
  const hidden = command.as || audience === "blind" ? "blind" : "private";
  return hold(roll, report, audience === "public" && !stamp.obscured ? audience : hidden, wait);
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
  const declared = awaitingInitiative.get(ticket) ?? declaredFor(actor, "initiative");
  awaitingInitiative.delete(ticket);
  const { alias } = message.speaker;
  const report = writeReport(roll, { actor, kind: "initiative", alias, declared, process: {} });
  message.updateSource({ rolls: rollsOf(message).map((each) => JSON.stringify(each)) });
  if (report) awaitCard(report);
}

/** @param {Report} report */
function awaitCard(report) {
  awaitingCard.set(report.stamp.id, report);
  setTimeout(() => awaitingCard.delete(report.stamp.id), CARD_AWAITED_MS);
}

/** @param {ChatMessage.Stored} message */
function reportPosted(message) {
  for (const stamped of stampedRolls(message)) {
    const { id } = stamped.stamp;
    const report = awaitingCard.get(id);
    if (!report) continue;
    // The DM sees every roll at the table, and Foundry hides a player's self roll even from them.
    const off = isSelfRoll(message) && !game.user.isGM ? "Self" : whySpendsOff(message, stamped);
    if (off === "Self" && !report.mayChange) continue; // It may yet be revealed.
    awaitingCard.delete(id);
    // The report of an edited roll is untrue already.
    if (off === "Edited" || (off && report.mayChange)) keepOffTable(report, off);
    else sendReport(report, visibilityOfCard(message, stamped.stamp), off);
  }
}

/**
 * A report would use up a burden, and pay for what was declared.
 * @param {Report} report
 * @param {string} why
 */
function keepOffTable({ command }, why) {
  if (command.declared.length) warn("DeclaredOff", { why: lockReason(why) });
}
