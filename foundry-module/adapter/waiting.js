/** Waits that have an end. */

const PATIENCE_MS = 1200;
const LOOK_EVERY_MS = 50;

/** @type {(ms: number) => Promise<void>} */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * The table's answer if it comes at once. Nothing if it is late or refused, since a roll is waiting.
 * @template Answer
 * @param {Promise<Answer>} asked
 * @returns {Promise<Answer | void>}
 */
export function briefly(asked) {
  const answered = asked.catch((error) => console.warn("Tokenflip | The roll goes on regardless.", error));
  return Promise.race([answered, pause(PATIENCE_MS)]);
}

/**
 * For what Foundry does in its own time, with no hook to say so.
 * @template Found
 * @param {() => Found} look
 * @param {number} ms
 * @returns {Promise<Found>} What the last look found.
 */
export async function lookFor(look, ms) {
  for (let waited = 0; waited < ms && !look(); waited += LOOK_EVERY_MS) await pause(LOOK_EVERY_MS);
  return look();
}
