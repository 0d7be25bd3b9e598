/** A held roll's offers, over the game, for as long as Midi-QOL is kept waiting. */
/** @import { Seat } from "../../web/client/seat.js" */
import { h } from "../../web/components/dom.js";
import { t } from "../../web/components/i18n.js";
import { button } from "../../web/components/kit/buttons.js";
import { rollPanel } from "../../web/components/roll.js";

const COUNTDOWN_MS = 8000;
const TICK_MS = 100;

/** Several saves may be asked for at once. */
const stack = h("div.tokenflip.tokenflip-countdowns");

/**
 * The time starts again with each spend, and whenever the player presses or types.
 * @param {Seat} seat
 * @param {string} id The roll's.
 * @param {object} terms
 * @param {number} terms.deadline By `performance.now`. Nothing extends the wait past it.
 * @param {() => Promise<string | undefined>} terms.whyWait Asked after each change to the roll. No reason ends it.
 */
export async function countDown(seat, id, { deadline, whyWait }) {
  const reason = h("small", { role: "alert" }, await whyWait());
  if (!reason.textContent) return;
  const over = new AbortController();
  const end = () => over.abort();
  let endsAt = 0;
  const restart = () => void (endsAt = Math.min(performance.now() + COUNTDOWN_MS, deadline));

  const [seconds, bar] = [
    h("span", { role: "timer" }),
    h("progress", { max: COUNTDOWN_MS, "aria-hidden": "true" }),
  ];
  const title = t("Foundry.Midi.Waiting");
  const element = h(
    "section.tokenflip-countdown",
    { role: "dialog", "aria-label": title, onpointerdown: restart, onkeydown: restart },
    h("header", h("strong", title), seconds, button(t("Foundry.Midi.GoOn"), end, { harmless: true })),
    bar,
    reason,
    rollPanel(seat, id, { summary: true, compact: true }),
  );

  function tick() {
    bar.value = endsAt - performance.now();
    seconds.textContent = t("Foundry.Midi.Seconds", { seconds: Math.ceil(bar.value / 1000) });
    if (performance.now() >= endsAt) end();
  }

  function reconsider() {
    restart();
    whyWait().then((why) => (why ? (reason.textContent = why) : end()), end);
  }

  seat.connection.on("state", reconsider, over.signal);
  seat.connection.on(
    "change",
    ({ view, before }) => view.rolls[id] !== before?.rolls[id] && reconsider(),
    over.signal,
  );
  const ended = new Promise((resolve) => over.signal.addEventListener("abort", resolve));
  const ticking = setInterval(tick, TICK_MS);
  restart();
  tick();
  if (!stack.isConnected) document.body.append(stack);
  stack.append(element);
  await ended;
  clearInterval(ticking);
  element.remove();
}
