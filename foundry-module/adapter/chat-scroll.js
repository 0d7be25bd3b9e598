/** Offers arrive after Foundry has scrolled to a new card, and a log that is off its bottom stops following the chat. */

const NEAR_BOTTOM_PX = 32;

/** @type {WeakMap<Element, number>} */
const heights = new WeakMap();

// One observer for all cards: when several grow in one frame, only their sum explains the gap.
const observer = new ResizeObserver((entries) => {
  /** @type {Map<Element, number>} */
  const growth = new Map();
  for (const { target } of entries) {
    const { height } = target.getBoundingClientRect();
    const grown = Math.max(0, height - (heights.get(target) ?? 0));
    heights.set(target, height);
    const log = target.closest(".chat-scroll");
    if (log) growth.set(log, (growth.get(log) ?? 0) + grown);
  }
  for (const [log, grown] of growth) {
    if (log.scrollHeight - log.scrollTop - log.clientHeight <= grown + NEAR_BOTTOM_PX)
      log.scrollTop = log.scrollHeight;
  }
});

/**
 * @param {HTMLElement} element
 * @param {AbortSignal} signal
 */
export function keepChatAtBottom(element, signal) {
  observer.observe(element);
  signal.addEventListener("abort", () => observer.unobserve(element));
}
