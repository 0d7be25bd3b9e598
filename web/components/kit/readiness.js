/**
 * Whether a press was meant. Spending is final and the screen is shared with a table full of people, so a
 * guarded control ignores a press that cannot have been aimed at what it is now:
 *
 * - one that follows a press on any guarded control within `SEEN_MS`, or before that press is answered;
 * - one that repeats any other press, on the same spot or the same key, within `SEEN_MS`;
 * - one on a control that appeared, moved or changed its meaning within `SEEN_MS`, unless the person did that.
 *
 * So a tap that opens a sheet and a tap on one of its options can follow as fast as a thumb moves. Places are
 * measured on screen, after any change to the document, so it makes no difference what moved them.
 */

import { around, covers, grown, overlap, placeOf, wholeScreen } from "./places.js";

/** A slow double tap is shorter, and so is the time it takes to stop a finger that is on its way. Tests may set it. */
const SEEN_MS = /** @type {{tokenflipSeenMs?: number}} */ (globalThis).tokenflipSeenMs ?? 700;
/** Less than anyone needs to react. For what a person has asked for and is waiting to see. */
const GLIMPSE_MS = Math.min(SEEN_MS, 200);
/** How long after an action its consequences are expected. */
const AWAITED_MS = 2 * SEEN_MS;

/** @typedef {"repeat" | "busy" | "changed"} Doubt */

/**
 * @typedef {object} Guard
 * @property {() => unknown} meaning
 * @property {(doubt: Doubt) => void} ignored
 * @property {unknown} [meant]
 * @property {DOMRect} [place] Absent while it is not shown.
 * @property {number} placedAt When it will have been in its place long enough.
 * @property {number} knownAt When it will have had its meaning long enough.
 */

/** @type {WeakMap<Element, Guard>} */
const guards = new WeakMap();
/** @type {Set<Element>} Those that were in the document at the last survey. */
let present = new Set();
/** @type {{control: Element, place: DOMRect, at: number}[]} Where a finger may still be heading. */
let vacated = [];
/** The last click that was no repeat. One made by a key has no `spot`. */
let last = { at: -Infinity, guarded: false, spot: /** @type {DOMRect | undefined} */ (undefined) };
/** The pause that follows a guarded press. */
let pauseEndsAt = 0;
let actedAt = -Infinity;
let grewAt = -Infinity;
let unanswered = 0;
/** @type {Set<"person" | "document" | "scroll">} What has happened since the last survey. */
const causes = new Set();
/** @type {MutationObserver | undefined} */
let observer;
let repaint = 0;
/** As it was at the last survey, like every `place`. */
let viewport = new DOMRect();

/**
 * `action`: the person has pressed, typed or chosen something. `looked`: they may have changed what is on screen.
 * `shifted`: something else may have.
 */
export const screenEvents = new EventTarget();

/**
 * Let clicks reach `control` only when they were meant.
 * @param {HTMLElement} control
 * @param {Guard["meaning"]} meaning Compared with `===`.
 * @param {Guard["ignored"]} ignored
 */
export function watchControl(control, meaning, ignored) {
  observer ??= watchDocument();
  guards.set(control, { meaning, ignored, placedAt: 0, knownAt: 0 });
  control.toggleAttribute("data-guarded", true);
  // Nobody has seen it before the first survey.
  if (SEEN_MS) control.ariaDisabled = "true";
}

/**
 * Hold every guarded control until `answer` is in.
 * @param {Promise<unknown>} answer
 */
export async function holdUntil(answer) {
  unanswered += 1;
  paint();
  try {
    await answer;
  } finally {
    unanswered -= 1;
    paint();
  }
}

function watchDocument() {
  const listen = (/** @type {string} */ names, /** @type {(event: any) => void} */ listener) => {
    for (const name of names.split(" ")) addEventListener(name, listener, { capture: true });
  };
  listen("click", onClick);
  listen("keydown", onKey);
  listen("input", onInput);
  listen("wheel touchmove popstate", () => acted());
  listen("scroll resize animationend transitionend", () => surveySoon("scroll"));
  const watcher = new MutationObserver(noteChanges);
  watcher.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  return watcher;
}

/** @param {MutationRecord[]} records */
function noteChanges(records) {
  if (records.some(({ addedNodes }) => addedNodes.length)) grewAt = performance.now();
  if (records.some(({ attributeName }) => attributeName !== "aria-disabled")) surveySoon("document");
}

/** @param {MouseEvent} event */
function onClick(event) {
  const target = /** @type {Element} */ (event.target);
  noteChanges(observer?.takeRecords() ?? []);
  if (causes.has("document")) survey();
  const control = target.closest("[data-guarded]");
  const guard = control ? guards.get(control) : undefined;
  const spot = event.detail ? around(event.clientX, event.clientY) : undefined;
  // A busy phone gets to a tap late. What counts is when it was made.
  const pressedAt = Math.max(event.timeStamp, performance.now() - 2 * AWAITED_MS);
  const doubt = guard
    ? doubtAbout(guard, spot, pressedAt)
    : last.guarded && spot && repeats(spot, pressedAt) && target.closest(".tokenflip") && "repeat";
  // The second half of a double tap was aimed no better than an ignored first half.
  if (doubt !== "repeat") last = { at: performance.now(), guarded: !!guard, spot };
  if (doubt) {
    event.preventDefault();
    event.stopImmediatePropagation();
    return guard?.ignored(doubt);
  }
  if (guard) pauseEndsAt = performance.now() + SEEN_MS;
  acted(target.closest("button, summary, a") ?? undefined);
}

/**
 * Whoever has typed or chosen something since their last press means the next one.
 * @param {Event} event
 */
function onInput({ target }) {
  pauseEndsAt = 0;
  acted(target ?? undefined);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {Element} */ (event.target);
  if (event.key !== "Enter" && event.key !== " ") {
    // Whoever has pressed another key since is not repeating themselves.
    if (!last.spot) last.at = -Infinity;
  } else if (event.key === "Enter" && target.matches(".tokenflip :is(button, input)")) {
    // A key that is held down is one press. Safari reports the Enter that ends a composition as code 229.
    if (event.repeat || (event.keyCode === 229 && !event.isComposing)) event.preventDefault();
  }
  acted();
}

/** @param {EventTarget} [target] What was used, if the action was more than looking around. */
function acted(target) {
  actedAt = performance.now();
  if (target) screenEvents.dispatchEvent(new Event("action"));
  surveySoon("person");
}

/**
 * @param {Guard} guard
 * @param {DOMRect | undefined} spot
 * @param {number} at
 * @returns {Doubt | undefined}
 */
function doubtAbout({ placedAt, knownAt }, spot, at) {
  if (at < pauseEndsAt || repeats(spot, at)) return "repeat";
  if (unanswered) return "busy";
  // Focus follows a control wherever it goes.
  return at < knownAt || (spot && at < placedAt) ? "changed" : undefined;
}

/**
 * @param {DOMRect | undefined} spot
 * @param {number} at
 */
function repeats(spot, at) {
  if (at >= last.at + SEEN_MS) return false;
  return spot && last.spot ? overlap(spot, last.spot) : spot === last.spot;
}

/** @param {"person" | "document" | "scroll"} cause */
function surveySoon(cause) {
  if (!causes.size) requestAnimationFrame(() => causes.size && survey());
  causes.add(cause);
}

/** Find what has appeared, moved or changed, and start its wait. */
function survey() {
  const now = performance.now();
  const onlyScrolled = !causes.has("document");
  // A scroll is the person's own, unless it follows an addition, as a chat log's does.
  const byPerson = causes.has("person") || (onlyScrolled && (now > grewAt + GLIMPSE_MS || actedAt > grewAt));
  causes.clear();

  viewport = wholeScreen();
  const before = present;
  present = new Set([...document.querySelectorAll("[data-guarded]")].filter((each) => guards.has(each)));
  vacated = vacated.filter(({ at }) => now < at + SEEN_MS);
  /** @type {[Element, Guard, DOMRect][]} */
  const arrived = [];
  for (const control of new Set([...before, ...present])) {
    const guard = guardOf(control);
    const { place: was, meant } = guard;
    const place = (guard.place = placeOf(control));
    guard.meant = place && guard.meaning();
    if (byPerson) continue;
    if (was && place && guard.meant !== meant) guard.knownAt = now + SEEN_MS;
    if (was && place && (covers(was, place) || covers(place, was))) continue;
    if (onlyScrolled && !(was && covers(viewport, was))) continue;
    if (was) vacated.push({ control, place: was, at: now });
    if (place) arrived.push([control, guard, place]);
  }
  for (const [control, guard, place] of arrived) {
    const aimedAt =
      vacated.some((old) => old.control !== control && overlap(old.place, place)) ||
      (last.spot && now < last.at + AWAITED_MS && overlap(last.spot, place));
    const awaited = now < actedAt + AWAITED_MS && !aimedAt;
    guard.placedAt = Math.max(guard.placedAt, now + (awaited ? GLIMPSE_MS : SEEN_MS));
  }
  paint();
  screenEvents.dispatchEvent(new Event(byPerson ? "looked" : "shifted"));
}

/** Mark what would ignore a press just now, for screen readers and other tools that wait for a control. */
function paint() {
  const now = performance.now();
  let next = Infinity;
  for (const control of present) {
    const { place, placedAt, knownAt } = guardOf(control);
    // What is off screen could be scrolled to the spot.
    const onSpot = place && (!last.spot || !covers(viewport, place) || overlap(grown(last.spot), place));
    const readyAt = Math.max(placedAt, knownAt, pauseEndsAt, onSpot ? last.at + SEEN_MS : 0);
    if (readyAt > now) next = Math.min(next, readyAt);
    const held = readyAt > now || unanswered > 0 || control.hasAttribute("data-refused");
    if (held !== !!control.ariaDisabled) control.ariaDisabled = held ? "true" : null;
    control.toggleAttribute("data-held", unanswered > 0);
  }
  clearTimeout(repaint);
  if (next < Infinity) repaint = window.setTimeout(paint, next - now);
}

/** @param {Element} control */
function guardOf(control) {
  return /** @type {Guard} */ (guards.get(control));
}
