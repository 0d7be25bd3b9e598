/**
 * Dice So Nice ignores dice added to a roll that it has shown. Each browser that may see the card throws them for
 * itself, so they appear once whoever edited it, and a hidden roll's dice are sent to nobody. The table's update
 * waits until they land, and with it the card, the tray and the ledger.
 */
/** @import { TableRoll, View } from "../../web/client/types.js" */
/** @import { Posted } from "./cards.js" */
import { h } from "../../web/components/dom.js";
import { onCard, postedRoll } from "./cards.js";
import { naturals } from "./dnd5e/d20.js";
import { BURDEN, FORMAT, stampedRolls } from "./dnd5e/stamp.js";
import { addedTo, rolledTerm, signedTerms } from "./dnd5e/terms.js";
import { table } from "./table.js";
import { pause } from "./waiting.js";

const LONGEST_THROW_MS = 4000;

/** @type {Map<string, Set<string>>} By roll id, the spends whose dice this browser has seen thrown. */
const thrown = new Map();
/** @type {Map<string, Promise<unknown>>} By roll id, until its latest dice land. */
const inTheAir = new Map();
let rollsHeld = 0;
let stopWaiting = () => {};

export function animateAddedDice() {
  if (!game.modules.get("dice-so-nice")?.active) return;
  table.on("state", () => table.connection && (table.connection.pace = throwAhead));
  // A card may be amended before this browser hears from the table, or while it cannot.
  onCard((message) => {
    for (const { stamp } of stampedRolls(message)) {
      const [posted, shown] = [postedRoll(stamp.id), stamp.amended?.shown];
      if (posted?.message !== message || stamp.format !== FORMAT) continue;
      if (!thrown.has(stamp.id)) thrown.set(stamp.id, new Set(shown && throwsOn(posted, shown).keys()));
      else if (shown) throwNew(posted, shown);
      const landing = inTheAir.get(stamp.id);
      if (landing) veil(message, landing);
    }
  });
}

/**
 * A roll that is held for the table's answer cannot wait behind somebody else's die.
 * @param {() => Promise<unknown>} hold
 */
export async function aheadOfDice(hold) {
  rollsHeld += 1;
  stopWaiting();
  await hold().finally(() => (rollsHeld -= 1));
}

/**
 * A browser with no 3D dice of its own amends the card at once. A style outlasts the card's being drawn afresh.
 * @param {ChatMessage.Stored} message
 * @param {Promise<unknown>} landing
 */
function veil({ id }, landing) {
  const card = `[data-message-id="${id}"]`;
  const style = h("style", `${card} > .message-content, ${card}.card-summary { visibility: hidden }`);
  document.head.append(style);
  landing.then(() => style.remove());
}

/** @param {View} next */
function throwAhead(next) {
  const landings = Object.entries(next.rolls).flatMap(([id, state]) => {
    const posted = state !== table.connection?.view?.rolls[id] && !state.locked && postedRoll(id);
    return (posted && throwNew(posted, state)) || [];
  });
  if (!landings.length || rollsHeld) return;
  const hurry = new Promise((resolve) => (stopWaiting = () => resolve(undefined)));
  return Promise.race([Promise.all(landings), hurry]);
}

/**
 * @param {Posted} posted
 * @param {TableRoll} state
 * @returns {Promise<unknown> | undefined} Until the dice land, if there are any.
 */
function throwNew(posted, state) {
  const { message, stamp } = posted;
  const seen = thrown.get(stamp.id);
  if (!seen) return;
  const fresh = [...throwsOn(posted, state)].filter(([key]) => !seen.has(key));
  for (const [key] of fresh) seen.add(key);
  const dice = fresh.flatMap(([, each]) => each).filter(({ sides, values }) => sides && values.length);
  if (!dice.length || !message.isContentVisible) return;
  const terms = [rolledTerm(dice[0]), ...dice.slice(1).flatMap(signedTerms)];
  const show = async () => {
    const roll = Roll.fromTerms(terms.map((term) => foundry.dice.terms.RollTerm.fromData(term)));
    await game.dice3d?.showForRoll(roll, message.author, false);
  };
  const landed = show().catch((error) =>
    console.warn("Tokenflip | Dice So Nice did not throw the dice.", error),
  );
  const landing = Promise.race([landed, pause(LONGEST_THROW_MS)]).then(() => {
    if (inTheAir.get(stamp.id) === landing) inTheAir.delete(stamp.id);
  });
  inTheAir.set(stamp.id, landing);
  return landing;
}

/**
 * The dice of each spend, and of a burden, which comes before them all.
 * @param {Posted} posted
 * @param {TableRoll} state
 */
function throwsOn({ roll, stamp }, { spends = {}, burdened, d20s }) {
  const throws = new Map(
    Object.entries(spends).map(([key, paid]) => [
      key,
      [{ sides: 20, values: paid.d20s ?? [] }, ...addedTo(paid)],
    ]),
  );
  if (!burdened) return throws;
  const fell = naturals((stamp.amended?.original ?? roll).terms[0]).length;
  return throws.set(BURDEN, [{ sides: 20, values: d20s.slice(fell, 2) }]);
}
