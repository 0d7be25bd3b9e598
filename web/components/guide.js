/** What this table plays, at what prices, in the rules' own words. Menus, forms and help are built from it. */

/** @import { Seat } from "../client/seat.js" */
/** @import { Guide } from "../client/types.js" */
/** @import { Child } from "./dom.js" */
import { Refusal } from "../client/refusal.js";
import { redrawn } from "./dom.js";
import { live, mounted } from "./kit/live.js";

const RETRY_MS = 1000;

/** @type {WeakMap<Seat, {rules: string, answer: Promise<Guide>}>} */
const asked = new WeakMap();

/**
 * Draw from the guide, and again whenever it reads differently.
 * @param {Seat} seat
 * @param {string} className
 * @param {(guide: Guide, inUse: (content: Child) => Element) => Child} draw Redrawing waits while something
 *   wrapped by `inUse`, such as an open form, is in the document.
 */
export function guided(seat, className, draw) {
  const element = live(seat, className, [], update);
  const show = redrawn(element, (/** @type {Guide} */ guide) => draw(guide, inUse));
  let users = 0;

  /** @param {Child} content */
  function inUse(content) {
    return mounted("tokenflip-contents", content, (signal) => {
      users += 1;
      signal.addEventListener("abort", () => {
        users -= 1;
        update();
      });
    });
  }

  async function update() {
    const answer = guideFor(seat);
    try {
      const guide = await answer;
      if (asked.get(seat)?.answer === answer && !users) show(guide);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (asked.get(seat)?.answer === answer) asked.delete(seat);
      // A reconnection brings an update of its own.
      if (seat.connection.state === "online") setTimeout(() => element.isConnected && update(), RETRY_MS);
    }
  }

  return element;
}

/**
 * One request serves all of a seat's components, until the table's rules change.
 * @param {Seat} seat
 */
function guideFor(seat) {
  const rules = JSON.stringify([seat.view.settings, seat.view.spends]);
  const known = asked.get(seat);
  if (known?.rules === rules) return known.answer;
  const answer = seat
    .ask({ type: "guide" })
    .then(({ options, topics, choices }) => ({ options, topics, choices }));
  asked.set(seat, { rules, answer });
  return answer;
}
