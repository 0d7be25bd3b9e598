/** What the components call the table's people and things. */

/** @import { Alteration, Guide, Quote, Regard, View } from "../client/types.js" */
/** @import { Option } from "./kit/fields.js" */
import { CHOICES } from "../generated/vocabulary.js";
import { counted, t } from "./i18n.js";

/** @typedef {keyof typeof CHOICES} Term */

/**
 * @param {Term} term
 * @param {Guide} [guide] Adds this table's own choices, and its prices.
 * @returns {Option[]}
 */
export function choices(term, guide) {
  /** @type {readonly {value: string | number, label: string, help?: string, price?: string}[]} */
  const listed = guide?.choices[term] ?? CHOICES[term];
  return listed.map(({ value, label, help, price }) => [
    value,
    label,
    [price, help].filter(Boolean).join(": "),
  ]);
}

/**
 * For a field with no room to explain itself.
 * @param {Option} option
 * @returns {Option}
 */
export function withoutHelp([value, label]) {
  return [value, label];
}

/**
 * @param {Term} term
 * @param {string | number} value
 */
export function labelOf(term, value) {
  return choices(term).find(([each]) => each === value)?.[1] ?? `${value}`;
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

/** @param {Regard} regard */
export function regard({ reaction, bond }) {
  return [labelOf("reaction", reaction), bond].filter(Boolean).join(": ");
}

/** @param {Alteration} alteration */
export function grade({ cause, effect }) {
  return `${labelOf("cause", cause)} · ${labelOf("effect", effect)}`;
}
