/** @import { Seat } from "../../client/seat.js" */
/** @import { Field, Values } from "../kit/fields.js" */
import { OPTIONS, PRICES, SETTINGS } from "../../generated/vocabulary.js";
import { t } from "../i18n.js";
import { checkField, choiceField, numberField, selectField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { lossWarning } from "./presets.js";

/**
 * The fields come from the rules' vocabulary, so a new setting or price needs no code here.
 * @param {Seat} seat
 */
export function settingsForm(seat) {
  /** @returns {Values} */
  const current = () => seat.view.settings;
  const plain = Object.keys(SETTINGS).filter((name) => SETTINGS[name].type !== "list");
  const ops = Object.keys(OPTIONS);

  /** @type {Record<string, Field>} */
  const fields = {};
  for (const name of plain) fields[name] = settingField(SETTINGS[name], () => current()[name]);
  fields.played = choiceField(t("HouseRules.InPlay"), {
    many: true,
    options: ops.map((op) => [op, OPTIONS[op].name]),
    start: (view) => ops.filter((op) => !view.settings.off.includes(op)),
  });
  for (const [name, label] of Object.entries(PRICES)) {
    const start = () => current().prices[name];
    fields[`prices.${name}`] = numberField(label, { required: true, min: 0, folded: true, start });
  }

  return commandForm(seat, {
    op: "configure",
    about: {},
    fields,
    more: SETTINGS.prices.label,
    submit: t("HouseRules.SaveSettings"),
    quoted: true,
    confirm: (_, quote) => lossWarning(quote),
    // Only what differs is sent, so that this never takes back a change made on another screen.
    command(values) {
      const off = ops.filter((op) => !values.played.includes(op));
      const prices = Object.fromEntries(Object.keys(PRICES).map((name) => [name, values[`prices.${name}`]]));
      const settings = { ...Object.fromEntries(plain.map((name) => [name, values[name]])), off };
      return { settings: { ...changed(current(), settings), prices: changed(current().prices, prices) } };
    },
  });
}

/**
 * @param {typeof SETTINGS[string]} setting
 * @param {() => any} start
 */
function settingField({ label, help: hint, type, min, values = [] }, start) {
  if (type === "switch") return checkField(label, { hint, start });
  if (type === "number") return numberField(label, { hint, start, min, required: true });
  return selectField(label, { hint, start, narrow: true, options: values.map((n) => [n, `${n}`]) });
}

/**
 * @param {Values} before
 * @param {Values} after
 */
function changed(before, after) {
  return Object.fromEntries(
    Object.entries(after).filter(([name, value]) => `${value}` !== `${before[name]}`),
  );
}
