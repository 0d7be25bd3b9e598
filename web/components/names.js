/** The game's own terms, as the components list and show them. */

/** @import { Alteration, Quote, Standing, View } from "../client/types.js" */
import { counted, t } from "./i18n.js";

const CHOICES = {
  Kind: ["check", "attack", "save", "death_save", "initiative"],
  Visibility: ["public", "private", "blind"],
  Reaction: ["intense_negative", "hostile", "indifferent", "friendly", "intense_positive"],
  Tier: [1, 2, 3, 4],
  Cause: ["mundane", "unusual", "supernatural"],
  Effect: ["random", "tenuous", "lasting"],
  Reason: ["trait", "ideal", "bond", "flaw"],
  Degree: ["played", "detriment"],
};

/** @typedef {[value: string | number, label: string]} Option */

/**
 * @param {keyof CHOICES} term
 * @returns {Option[]}
 */
export function choices(term) {
  return CHOICES[term].map((value) => [value, t(`${term}.${value}`)]);
}

/**
 * @param {View} view
 * @param {string} [except] A player to leave out.
 * @returns {[string, string][]}
 */
export function playerChoices(view, except) {
  return Object.entries(view.players).flatMap(([id, { name }]) => (id === except ? [] : [[id, name]]));
}

/**
 * @param {View} view
 * @param {string} [seat] A seat, or nothing for the DM's side.
 */
export function seatName(view, seat = "dm") {
  return seat === "dm" ? t("Seat.Dm") : (view.players[seat]?.name ?? t("Seat.Gone"));
}

/**
 * @param {View} view
 * @param {string} [player] Or nothing for the DM's side.
 */
export function characterName(view, player) {
  return view.players[player ?? ""]?.character.name ?? seatName(view, player);
}

/** @param {Pick<Quote, "cost" | "currency">} quote */
export function price({ cost, currency }) {
  return currency ? counted(`Price.${currency}`, cost) : "";
}

/** @param {Standing} standing */
export function standing({ reaction, bond }) {
  return [t(`Reaction.${reaction}`), bond].filter(Boolean).join(": ");
}

/** @param {Alteration} alteration */
export function grade({ cause, effect }) {
  return `${t(`Cause.${cause}`)} · ${t(`Effect.${effect}`)}`;
}

/**
 * A readable id for something new, since the DM may later type it in the notebook.
 * @param {string} name
 * @param {string[]} [taken]
 */
export function idFor(name = "", taken = []) {
  const words = name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["unnamed"];
  const stem = [...words.join("-")].slice(0, 40).join("");
  let id = stem;
  for (let copy = 2; taken.includes(id); copy++) id = `${stem}-${copy}`;
  return id;
}
