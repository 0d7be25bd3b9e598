/** @import { Seat } from "../client/seat.js" */
/** @import { Currency } from "../client/types.js" */
/** @import { Child } from "./dom.js" */
import { TOPICS } from "../generated/vocabulary.js";
import { byHand } from "./by-hand.js";
import { quickAward } from "./dm/award.js";
import { h, redrawn } from "./dom.js";
import { counted, t } from "./i18n.js";
import { commandButton } from "./kit/buttons.js";
import { live } from "./kit/live.js";
import { playerButtons } from "./player-buttons.js";
import { pool } from "./pool.js";
import { sheet } from "./sheet.js";

/**
 * What this seat holds: the tokens, its Inspiration and its burdens. A tap on any of them opens what it is good for.
 * @param {Seat} seat
 * @param {{more?: () => Child}} [host] `more` goes under the by-hand options.
 */
export function purse(seat, { more } = {}) {
  if (seat.role === "viewer") return h("div.tokenflip-purse", pool(seat));
  const choices = sheet();
  /** @type {(currency: Currency) => HTMLButtonElement} */
  const spender = (currency) =>
    choices.opener(currency, t(`Purse.${currency}.Title`), (close) =>
      byHand(seat, currency, { close, more: more?.() }),
    );

  const tokens = spender("tokens");
  tokens.append(h("span", t("Purse.tokens.Tap")));
  const points = spender("inspiration");
  const showPoints = redrawn(points, (/** @type {number} */ held) => [
    h("b", held),
    " ",
    t("Purse.Inspiration"),
  ]);
  const burdens = choices.opener("burdens", TOPICS.burden.title, (close) => burdenSheet(seat, close));
  const showBurdens = redrawn(burdens, (/** @type {number} */ held) => counted("Tray.Burdens", held));
  const spare = choices.opener("spare", t("Purse.SpareTitle"), (close) => [
    h("small", t("Purse.SpareHint")),
    playerButtons(seat, (to) => seat.send({ op: "give", to }).then(close)),
  ]);
  spare.append(t("Purse.Spare"));
  const award = choices.opener("award", t("Purse.AwardTitle"), (close) => quickAward(seat, close));
  award.append(t("Purse.Award"));

  const own = live(seat, "tokenflip-own", [points, spare, burdens, award], (view) => {
    const { players, settings, session } = view;
    const player = players[seat.player ?? ""];
    tokens.hidden = !session.open;
    points.hidden = !player || !settings.stacking;
    spare.hidden = !player?.spare || !settings.stacking || !settings.pass_spare;
    burdens.hidden = !player?.burdens;
    award.hidden = seat.role !== "dm" || !settings.stacking || !Object.keys(players).length;
    showPoints(player?.inspiration ?? 0);
    showBurdens(player?.burdens ?? 0);
  });
  return h("div.tokenflip-purse", pool(seat, tokens), own, choices.element);
}

/**
 * @param {Seat} seat
 * @param {() => void} close
 */
function burdenSheet(seat, close) {
  const bear = commandButton(seat, t("Purse.Bear"), { op: "bear_burden" }, { primary: true });
  const element = live(
    seat,
    "tokenflip-stack",
    [h("p", TOPICS.burden.text), h("small", t("Purse.BearHint")), h("div.tokenflip-actions", bear)],
    (view, change) => {
      const [now, before] = [view, change?.before].map((each) => each?.players[seat.player ?? ""]?.burdens);
      if (before && now !== before) close();
    },
  );
  return element;
}
