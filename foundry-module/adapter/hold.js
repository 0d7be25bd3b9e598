/**
 * Keeps a roll between its evaluation and its card while the table changes it, so that the card and other modules
 * see the final result. No answer is awaited for long. A later one is copied to the card, or else given back.
 */
/** @import { Visibility } from "../../web/client/types.js" */
/** @import { D20Roll } from "./dnd5e/types.js" */
/** @import { Report } from "./report.js" */
import { giveUpOnCard } from "./cards.js";
import { aheadOfDice } from "./dice-so-nice.js";
import { amendedRoll, isBehind } from "./dnd5e/amend.js";
import { shownChanges } from "./dnd5e/stamp.js";
import { lockReason } from "./locks.js";
import { sendReport } from "./report.js";
import { briefly } from "./waiting.js";

const CARD_DUE_MS = 15_000;

/**
 * @param {D20Roll} roll
 * @param {Report} report
 * @param {Visibility} visibility
 * @param {() => Promise<void>} [wait] Gives the roller time to spend on a roll that no card will let them.
 */
export async function hold(roll, report, visibility, wait) {
  const { connection, stamp } = report;
  const { id, off } = stamp;
  await aheadOfDice(async () => {
    await briefly(sendReport(report, visibility, wait ? undefined : off));
    if (!wait || !off || !connection.view?.rolls[id]) return;
    await wait().catch((error) => console.error("Tokenflip | The roll goes on without waiting.", error));
    // Locked first, so that what is copied below is final.
    await briefly(connection.command({ op: "lock_roll", roll: id, why: lockReason(off) }));
  });

  const state = connection.view?.rolls[id];
  if (state && isBehind({ roll, stamp }, state, connection.seq))
    Object.assign(roll, amendedRoll({ roll, stamp }, state, connection.seq), { data: roll.data });
  const giveUp = () =>
    giveUpOnCard(id, { why: off ?? "NoCard", shown: shownChanges(roll.options.tokenflip) });
  if (off) giveUp();
  else setTimeout(giveUp, CARD_DUE_MS);
}
