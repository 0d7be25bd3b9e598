/** What a roll shows to everyone who can see it. Nothing here is interactive. */

/** @import { Spend, TableRoll, View } from "../client/types.js" */
import { h } from "./dom.js";
import { readable, t } from "./i18n.js";
import { characterName, price, seatName } from "./names.js";

/**
 * Who rolled what: the dice, the total and how it came out.
 * @param {TableRoll} roll
 * @param {View} view
 */
export function rollSummary(roll, view) {
  const who = characterName(view, roll.player);
  const kind = t(`Kind.${roll.kind}`);
  const what = roll.label ? `${kind} · ${roll.label}` : (roll.skill ?? kind);
  const d20s = roll.d20s.map((face, index) => die(20, face, index !== roll.kept));
  const modifier =
    roll.modifier !== 0 && h("span", `${roll.modifier < 0 ? "−" : "+"}${Math.abs(roll.modifier)}`);
  const outcome = roll.success === undefined ? undefined : roll.success ? "good" : "bad";
  const badges = [
    outcome && badge(t(`Roll.${roll.kind === "attack" ? "attack" : "other"}.${outcome}`), outcome),
    roll.critical && badge(t("Roll.Critical"), "good"),
    roll.fumble && badge(t("Roll.Fumble"), "bad"),
    roll.target !== undefined &&
      badge(t(roll.target_visible ? "Roll.Against" : "Roll.AgainstSecret", { target: roll.target })),
    roll.advantage && badge(t("Roll.Advantage")),
    roll.disadvantage && badge(t("Roll.Disadvantage")),
    roll.visibility && roll.visibility !== "public" && badge(t(`Visibility.${roll.visibility}`)),
  ];
  return h(
    "div.tokenflip-summary",
    { "data-side": roll.player === undefined ? "dm" : "players" },
    h("p", h("strong", who), " ", h("span", what)),
    h(
      "p.tokenflip-dice",
      d20s,
      modifier,
      roll.boosts.map((face) => die(6, face)),
      badges,
    ),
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
 * @param {Spend} spend
 * @param {View} view
 */
function spendLine(spend, view) {
  return h(
    "li",
    { "data-op": spend.op },
    h("strong", readable(spend.op)),
    spend.d20s?.map((face) => die(20, face)),
    spend.boosts?.map((face) => die(6, face)),
    h("span", t("Roll.Paid", { name: seatName(view, spend.by), price: price(spend) })),
    spend.story && h("q", spend.story),
  );
}

/**
 * @param {6 | 20} sides
 * @param {number} face
 */
function die(sides, face, dropped = false) {
  const label = t(dropped ? "Roll.DroppedDie" : "Roll.Die", { sides, face });
  return h(
    "span.tokenflip-die",
    { role: "img", "aria-label": label, "data-sides": sides, "data-dropped": dropped },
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
