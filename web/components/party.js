/** @import { Seat } from "../client/seat.js" */
/** @import { Player, Settings } from "../client/types.js" */
import { h, keyed, redrawn } from "./dom.js";
import { counted, t } from "./i18n.js";
import { live } from "./kit/live.js";

const MOST_PIPS = 20;

/**
 * Each player's Inspiration and burdens. Those who are away fold up, and a viewer is not shown them.
 * @param {Seat} seat
 */
export function party(seat) {
  const [here, away] = [playerList(seat, t("Tray.Party")), playerList(seat, t("Tray.Away"))];
  const count = h("summary");
  const fold = h("details.tokenflip-more", count, away.element);
  const parts = [here.element, seat.role !== "viewer" && fold];
  const element = live(seat, "tokenflip-players", parts, ({ players, session }) => {
    const seated = Object.entries(players);
    const absent = seated.filter(([, { present }]) => session.open && !present);
    element.hidden = !seated.length;
    fold.hidden = !absent.length;
    count.textContent = t("Tray.CountAway", { count: absent.length });
    here.show(seated.filter((entry) => !absent.includes(entry)));
    away.show(absent);
  });
  return element;
}

/**
 * @param {Seat} seat
 * @param {string} label
 */
function playerList(seat, label) {
  const element = h("ul.tokenflip-party", { "aria-label": label });
  const show = keyed(element, (id) => {
    const card = h("li.tokenflip-player", { "data-player": id, "data-you": id === seat.player });
    const draw = redrawn(card, playerCard);
    return { element: card, show: (/** @type {Player} */ player) => draw([player, seat.view.settings]) };
  });
  return { element, show };
}

/** @param {[Player, Settings]} card */
function playerCard([player, settings]) {
  const { name, level } = player.character;
  return [
    h("strong", name),
    h("small", t("Tray.Level", { player: player.name, level })),
    settings.stacking && inspiration(player, settings),
    player.burdens > 0 &&
      h("span.tokenflip-badge", { "data-tone": "bad" }, counted("Tray.Burdens", player.burdens)),
  ];
}

/**
 * @param {Player} player
 * @param {Settings} settings
 */
function inspiration({ inspiration: points, character }, settings) {
  const caps = [settings.level_cap ? character.level : 0, settings.cap].filter(Boolean);
  const cap = caps.length ? Math.min(...caps) : undefined;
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
