/** Long enough to see that something has moved, and to stop a finger that was already on its way. */
const SETTLE_MS = 700;

/**
 * Marks each row of `list` with `data-moved` for a moment after it appears or is pushed about, and the style
 * sheet lets no tap through to it. Otherwise a tap meant for one roll could buy something on another.
 * @param {HTMLElement} list
 * @param {(row: Element) => boolean} isExpected Whether a new row is one that the user is waiting for.
 * @returns {() => void} To call once rows have been added or removed.
 */
export function steady(list, isExpected) {
  /** @type {Map<Element, number>} */
  let tops = new Map();
  /** @type {WeakMap<Element, number>} */
  const timers = new WeakMap();

  /** @param {Element} row */
  function hold(row) {
    row.toggleAttribute("data-moved", true);
    clearTimeout(timers.get(row));
    timers.set(
      row,
      window.setTimeout(() => row.removeAttribute("data-moved"), SETTLE_MS),
    );
  }

  function measure() {
    const before = tops;
    const rows = list.offsetParent ? /** @type {HTMLElement[]} */ ([...list.children]) : [];
    tops = new Map(rows.map((row) => [row, row.offsetTop]));
    // Nobody can have been aiming at a list that was empty or on another tab.
    if (!before.size) return;
    for (const [row, top] of tops)
      if (before.has(row) ? before.get(row) !== top : !isExpected(row)) hold(row);
  }

  const observer = new ResizeObserver(() => (list.isConnected ? measure() : observer.disconnect()));
  observer.observe(list);
  // The page grows when something above the list does, such as a proposal.
  observer.observe(document.body);
  // A row may come as another of the same height goes, which resizes nothing.
  return () => requestAnimationFrame(measure);
}
