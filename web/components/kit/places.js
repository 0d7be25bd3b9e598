/** Where controls and presses are on screen, as rectangles. */

const FINGER_PX = 24;
const JITTER_PX = 8;

/** @param {Element} control */
export function placeOf(control) {
  return control.checkVisibility() ? control.getBoundingClientRect() : undefined;
}

/**
 * A press, as a square that overlaps another's if one finger could have made both.
 * @param {number} x
 * @param {number} y
 */
export function around(x, y) {
  return new DOMRect(x - FINGER_PX / 2, y - FINGER_PX / 2, FINGER_PX, FINGER_PX);
}

/**
 * Everywhere that a press could land and still overlap `spot`.
 * @param {DOMRect} spot
 */
export function grown({ x, y }) {
  return new DOMRect(x - FINGER_PX / 2, y - FINGER_PX / 2, 2 * FINGER_PX, 2 * FINGER_PX);
}

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
export function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/**
 * @param {DOMRect} outer
 * @param {DOMRect} inner
 */
export function covers(outer, inner) {
  const { left, right, top, bottom } = inner;
  return (
    Math.max(outer.left - left, right - outer.right, outer.top - top, bottom - outer.bottom) <= JITTER_PX
  );
}

/** Like `placeOf`, this makes a phone lay the page out. */
export function wholeScreen() {
  return new DOMRect(0, 0, innerWidth, innerHeight);
}
