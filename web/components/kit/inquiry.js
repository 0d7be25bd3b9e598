/** @import { Seat } from "../../client/seat.js" */
import { Refusal } from "../../client/refusal.js";

const GATHER_MS = 60;
const RETRY_MS = 1000;
const NEARLY_ON_SCREEN = { rootMargin: "25%", scrollMargin: "25%" };
const PASSING = ["offline", "rate_limited", "unavailable"];

/**
 * Whether the same question may be answered in a moment.
 * @param {Refusal} refusal
 */
export function isPassing({ code }) {
  return PASSING.includes(code);
}

/**
 * Keep the server's answer to a question fresh. It is asked only while `element` is on screen, at most once
 * in `GATHER_MS`, and only if the question, or something that prices depend on, differs from last time.
 *
 * @template Question, Answer
 * @param {Seat} seat
 * @param {Element} element
 * @param {object} steps
 * @param {(question: Question) => Promise<Answer>} steps.ask
 * @param {(answer?: Answer, refusal?: Refusal) => void} steps.show Given neither when there is no question.
 * @returns {(question: Question | undefined, dependsOn?: unknown) => void}
 */
export function inquiry(seat, element, { ask, show }) {
  /** @type {{question?: Question, key: string, asked?: boolean}} */
  let wanted = { key: "" };
  let onScreen = false;
  /** @type {number | undefined} */
  let timer;

  new IntersectionObserver((sightings) => {
    onScreen = sightings[sightings.length - 1].isIntersecting;
    askNow();
  }, NEARLY_ON_SCREEN).observe(element);

  /** @param {number} delay */
  function askIn(delay) {
    timer ??= window.setTimeout(() => {
      timer = undefined;
      askNow();
    }, delay);
  }

  async function askNow() {
    const mine = wanted;
    if (mine.question === undefined || mine.asked || !onScreen) return;
    mine.asked = true;
    // Answers come in order. At a busy table, one that is an update behind is better than none.
    const isCurrent = () => JSON.stringify(mine.question) === JSON.stringify(wanted.question);
    try {
      const answer = await ask(mine.question);
      if (isCurrent()) show(answer);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!isCurrent()) return;
      if (!isPassing(error)) return show(undefined, error);
      mine.asked = false;
      if (seat.connection.state !== "closed") askIn(RETRY_MS);
    }
  }

  return (question, dependsOn) => {
    const { pool, players, settings, session, spends } = seat.view;
    const table = [pool, players, settings, spends, session.open];
    const key = JSON.stringify(question && [question, dependsOn, table]) ?? "";
    if (key === wanted.key) return;
    wanted = { question, key };
    if (question === undefined) show();
    else askIn(GATHER_MS);
  };
}
