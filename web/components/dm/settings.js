/** @import { Seat } from "../../client/seat.js" */
/** @import { Field, Values } from "../kit/fields.js" */
import { readable, t, wordsIfAny } from "../i18n.js";
import { checkField, numberField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";

/**
 * The fields come from the view, so a new setting or price needs no code here.
 * @param {Seat} seat
 */
export function settingsForm(seat) {
  /** @returns {Values} */
  const current = () => seat.view.settings;
  const { prices, ...settings } = seat.view.settings;
  /** @type {Record<string, Field>} */
  const fields = {};
  for (const [name, value] of Object.entries(settings)) {
    const look = { hint: wordsIfAny(`Setting.${name}.Hint`), start: () => current()[name] };
    const label = wordsIfAny(`Setting.${name}.Name`) ?? readable(name);
    fields[name] =
      typeof value === "boolean" ? checkField(label, look) : numberField(label, { ...look, required: true });
  }
  for (const name of Object.keys(prices)) {
    const look = { required: true, min: 0, folded: true, start: () => current().prices[name] };
    fields[`prices.${name}`] = numberField(wordsIfAny(`PriceOf.${name}`) ?? readable(name), look);
  }

  return commandForm(seat, {
    op: "configure",
    more: t("Form.configure.Prices"),
    fields,
    command(values) {
      const newPrices = changed(current().prices, (name) => values[`prices.${name}`]);
      const newSettings = changed(current(), (name) => values[name]);
      return { settings: { ...newSettings, prices: Object.keys(newPrices).length ? newPrices : undefined } };
    },
  });
}

/**
 * Only what differs is sent, so that the ledger says what the DM changed.
 * @param {Values} before
 * @param {(name: string) => unknown} typed
 */
function changed(before, typed) {
  const names = Object.keys(before).filter((name) => typed(name) !== before[name]);
  return Object.fromEntries(names.map((name) => [name, typed(name)]));
}
