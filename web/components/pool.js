/** @import { Seat } from "../client/seat.js" */
/** @import { Pool } from "../client/types.js" */
import { h, keyed } from "./dom.js";
import { counted, t } from "./i18n.js";
import { live } from "./kit/live.js";

/**
 * The tokens lie in one row, the players' first. A spend moves the border, so one token turns over where it lies.
 * @param {Seat} seat
 * @param {Element} [cover] A button to lay over it.
 */
export function pool(seat, cover) {
  const counts = { players: h("b"), dm: h("b") };
  const tally = (/** @type {keyof Pool} */ name) =>
    h("p.tokenflip-side", { "data-side": name }, h("span", t(`Tray.${name}`)), counts[name]);
  const tokens = h("div.tokenflip-tokens", { "aria-hidden": "true", "data-empty": t("Tray.NoTokens") });
  const announcer = h("p.tokenflip-unseen", { role: "status" });
  const showTokens = keyed(tokens, (_place, /** @type {keyof Pool} */ side) => {
    const element = token(side);
    return { element, show: (up) => (element.dataset.side = up) };
  });
  /** @type {Pool | undefined} */
  let shown;

  const parts = [tally("players"), tokens, tally("dm"), cover, announcer];
  const element = live(seat, "tokenflip-pool", parts, ({ pool: now, settings }) => {
    element.hidden = !settings.pool;
    if (now.players === shown?.players && now.dm === shown.dm) return;
    const total = now.players + now.dm;
    counts.players.textContent = `${now.players}`;
    counts.dm.textContent = `${now.dm}`;
    tokens.style.setProperty("--tokenflip-count", `${total}`);
    showTokens(
      Array.from({ length: total }, (_, place) => [`${place}`, place < now.players ? "players" : "dm"]),
    );
    if (shown) announcer.textContent = announcement(shown, now);
    shown = now;
  });
  return element;
}

/** @param {keyof Pool} side The one that is up. */
export function token(side) {
  return h(
    "span.tokenflip-token",
    { "data-side": side },
    h("i.tokenflip-face-players"),
    h("i.tokenflip-face-dm"),
  );
}

/**
 * @param {Pool} before
 * @param {Pool} after
 */
function announcement(before, after) {
  const toDm = after.dm - before.dm;
  const flipped = toDm === before.players - after.players;
  const flip = flipped ? counted(toDm > 0 ? "Tray.ToDm" : "Tray.ToPlayers", Math.abs(toDm)) : "";
  return `${flip} ${t("Tray.Pools", { ...after })}`.trim();
}
