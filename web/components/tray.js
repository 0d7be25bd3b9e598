/** @import { Seat } from "../client/seat.js" */
/** @import { Alteration, Player, Pool, Settings } from "../client/types.js" */
import { endRoundButton } from "./dm/session.js";
import { h, keyed, redrawn } from "./dom.js";
import { counted, t } from "./i18n.js";
import { commandButton } from "./kit/buttons.js";
import { live, shownIf } from "./kit/live.js";
import { grade } from "./words.js";

const MOST_PIPS = 20;

/**
 * Both pools, each player's Inspiration and burdens, and the alterations in force.
 * @param {Seat} seat
 */
export function tray(seat) {
  return h("div.tokenflip-tray", pool(seat), party(seat), alterations(seat));
}

/**
 * The tokens lie in one row, the players' first. A spend moves the border, so one token turns over where it lies.
 * @param {Seat} seat
 */
function pool(seat) {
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

  const parts = [tally("players"), tokens, tally("dm"), announcer];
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
  return `${flip} ${t("Tray.Pools", after)}`.trim();
}

/** @param {Seat} seat */
function party(seat) {
  const list = h("ul.tokenflip-party", { "aria-label": t("Tray.Party") });
  const show = keyed(list, (id) => {
    const element = h("li.tokenflip-player", { "data-player": id, "data-you": id === seat.player });
    return { element, show: redrawn(element, playerCard) };
  });
  const element = live(seat, "tokenflip-contents", list, ({ players, settings, session }) => {
    const seated = Object.entries(players);
    element.hidden = !seated.length;
    show(seated.map(([id, player]) => [id, { player, settings, away: session.open && !player.present }]));
  });
  return element;
}

/** @param {{player: Player, settings: Settings, away: boolean}} card */
function playerCard({ player, settings, away }) {
  const { name, level } = player.character;
  return [
    h("strong", name),
    h("small", t("Tray.Level", { player: player.name, level })),
    settings.stacking && inspiration(player.inspiration, settings.level_cap ? level : undefined),
    player.burdens > 0 &&
      h(
        "span.tokenflip-badge",
        { "data-tone": "bad", title: t("Tray.BurdenHint") },
        counted("Tray.Burdens", player.burdens),
      ),
    away && h("span.tokenflip-badge", t("Tray.Away")),
  ];
}

/**
 * @param {number} points
 * @param {number} [cap]
 */
function inspiration(points, cap) {
  const label = cap ? t("Tray.InspirationOf", { points, cap }) : t("Tray.Inspiration", { points });
  const pips = Array.from({ length: Math.min(cap ?? points, MOST_PIPS) }, (_, place) =>
    h("i", { "data-lit": place < points }),
  );
  return h(
    "span.tokenflip-inspiration",
    { role: "img", "aria-label": label, title: label },
    h("b", points, cap && h("small", `/${cap}`)),
    h("span.tokenflip-pips", pips),
  );
}

/** @param {Seat} seat */
function alterations(seat) {
  const isDm = seat.role === "dm";
  const list = h("ul.tokenflip-list", { "aria-label": t("Tray.Alterations") });
  const show = keyed(list, (id, /** @type {Alteration} */ alteration) => {
    const text = alteration.narration ?? alteration.story ?? t("Tray.Altered");
    const end = { op: "end_alteration", alteration: id };
    const element = h(
      "li.tokenflip-row.tokenflip-alteration",
      h("p", h("q", text), h("small", grade(alteration))),
      isDm && commandButton(seat, t("Tray.End"), end, { quiet: true, about: text }),
    );
    return { element };
  });
  const endRound =
    isDm &&
    shownIf(
      seat,
      (view) =>
        view.session.open && Object.values(view.alterations).some(({ effect }) => effect === "random"),
      endRoundButton(seat, { quiet: true }),
    );
  const element = live(seat, "tokenflip-alterations", [list, endRound], (view) => {
    const inForce = Object.entries(view.alterations);
    element.hidden = !inForce.length;
    show(inForce);
  });
  return element;
}
