/** What a roll shows to everyone who can see it. Nothing here is interactive. */

/** @import { Paid, TableRoll, View } from "../client/types.js" */
import { h } from "./dom.js";
import { readable, t } from "./i18n.js";
import { characterName, labelOf, price, seatName } from "./names.js";

/**
 * Who rolled what: the dice, the total and how it came out.
 * @param {TableRoll} roll
 * @param {View} view
 */
export function rollSummary(roll, view) {
  const who = roll.character ?? characterName(view, roll.player);
  const what = [roll.skill ?? labelOf("kind", roll.kind), roll.label].filter(Boolean).join(" · ");
  const discarded = (roll.discarded ?? []).map((face) => die(20, face, true));
  const d20s = roll.d20s.map((face, index) => die(20, face, index !== roll.kept));
  // A trait such as Reliable Talent makes the die count for other than its face.
  const counted = roll.boosts.reduce((rest, value) => rest - value, roll.total - roll.modifier);
  const outcome = roll.success === undefined ? undefined : roll.success ? "good" : "bad";
  const badges = [
    outcome && badge(t(`Roll.${roll.kind === "attack" ? "attack" : "other"}.${outcome}`), outcome),
    roll.critical && badge(t("Roll.Critical"), "good"),
    roll.fumble && badge(t("Roll.Fumble"), "bad"),
    roll.target !== undefined &&
      badge(t(roll.target_visible ? "Roll.Against" : "Roll.AgainstSecret", { target: roll.target })),
    roll.advantage && badge(t("Roll.Advantage")),
    roll.disadvantage && badge(t("Roll.Disadvantage")),
    roll.visibility && roll.visibility !== "public" && badge(labelOf("visibility", roll.visibility)),
  ];
  return h(
    "div.tokenflip-summary",
    { "data-side": roll.player === undefined ? "dm" : "players" },
    h("p", h("strong", who), " ", h("span", what)),
    h(
      "p.tokenflip-dice",
      discarded,
      d20s,
      counted !== roll.d20s[roll.kept] && h("span", t("Roll.CountsAs", { counted })),
      roll.modifier !== 0 && h("span", signed(roll.modifier)),
      added(roll),
      badges,
    ),
    roll.locked && h("small", roll.locked),
    h("p.tokenflip-total", { "data-tone": outcome }, h("span.tokenflip-unseen", t("Roll.Total")), roll.total),
  );
}

/**
 * What the house rules did to a roll: each die added, who paid, and the story.
 * @param {TableRoll} roll
 * @param {View} view
 */
export function rollRecord(roll, view) {
  const lines = [
    roll.burdened && h("li", badge(t("Roll.Burden"), "bad"), h("span", t("Roll.Burdened"))),
    ...Object.values(roll.spends ?? {}).map((spend) => spendLine(spend, view)),
    !!roll.rerolled?.length && h("li", t("Roll.Rerolled")),
    roll.forced && h("li", badge(t("Roll.Forced"), "good")),
    ...(roll.unpaid ?? []).map((why) => h("li", badge(t("Roll.Unpaid"), "bad"), h("span", why))),
  ];
  return h("ul.tokenflip-record", lines);
}

/**
 * @param {Paid} spend
 * @param {View} view
 */
function spendLine(spend, view) {
  return h(
    "li",
    { "data-op": spend.op },
    h("strong", spend.name ?? readable(spend.op)),
    spend.d20s?.map((face) => die(20, face)),
    added(spend),
    h("span", t("Roll.Paid", { name: seatName(view, spend.by), price: price(spend) })),
    spend.story && h("q", spend.story),
  );
}

/**
 * Each value that was added or taken away, as the die that showed it or as a plain number.
 * @param {Pick<Paid, "boosts" | "sides">} dice
 */
function added({ boosts = [], sides }) {
  return boosts.map((value, index) => {
    const faces = sides?.[index] ?? 6;
    return faces ? die(faces, value) : h("span.tokenflip-die", { "data-sides": 0 }, signed(value));
  });
}

/** @param {number} value */
function signed(value) {
  return `${value < 0 ? "−" : "+"}${Math.abs(value)}`;
}

/**
 * @param {number} sides
 * @param {number} value Negative, if it is subtracted.
 */
function die(sides, value, dropped = false) {
  const face = value < 0 ? signed(value) : value;
  const label = t(dropped ? "Roll.DroppedDie" : "Roll.Die", { sides, face });
  return h(
    "span.tokenflip-die",
    {
      role: "img",
      "aria-label": label,
      "data-sides": sides,
      "data-dropped": dropped,
      "data-against": value < 0,
    },
    face,
  );
}

/**
 * @param {string} text
 * @param {"good" | "bad"} [tone]
 */
function badge(text, tone) {
  return h("span.tokenflip-badge", { "data-tone": tone }, text);
}
