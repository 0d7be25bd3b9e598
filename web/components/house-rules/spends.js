/** The table's own spends. */

/** @import { Seat } from "../../client/seat.js" */
/** @import { HouseSpend, View } from "../../client/types.js" */
/** @import { Values } from "../kit/fields.js" */
import { h, keyed, redrawn } from "../dom.js";
import { t } from "../i18n.js";
import { commandButton } from "../kit/buttons.js";
import { choiceField, numberField, selectField, textField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { live } from "../kit/live.js";
import { menu } from "../kit/menu.js";
import { choices, labelOf, price } from "../names.js";

/** @param {Seat} seat */
export function spendList(seat) {
  const list = h("ul.tokenflip-list");
  const show = keyed(list, (id, /** @type {HouseSpend} */ { name }) => {
    const summary = h("div.tokenflip-house-spend");
    const edit = menu(
      seat,
      [{ label: t("HouseRules.Edit"), open: (onDone) => spendForm(seat, id, onDone) }],
      commandButton(
        seat,
        t("Button.Remove"),
        { op: "remove_spend", spend: id },
        { confirm: true, about: name },
      ),
    );
    return { element: h("li", { "data-spend": id }, summary, edit), show: redrawn(summary, described) };
  });
  return live(seat, "tokenflip-contents", list, ({ spends }) => {
    show(Object.entries(spends));
    list.hidden = !list.childElementCount;
  });
}

/** @param {HouseSpend} spend */
function described({ name, effect, amount, currency, price: cost }) {
  const does = [labelOf("spend_effect", effect), amount].filter(Boolean).join(": ");
  return [h("strong", name), h("span.tokenflip-price", price({ cost, currency })), h("small", does)];
}

/**
 * @param {Seat} seat
 * @param {string | undefined} id Nothing, for a new spend.
 * @param {() => void} onDone
 */
export function spendForm(seat, id, onDone) {
  /** @type {(view: View) => Partial<HouseSpend>} */
  const saved = (view) => view.spends[id ?? ""] ?? {};
  /** @type {(view: View, values: Values) => boolean} */
  const onRolls = (_, { effect }) => effect !== "story";
  const kinds = choices("kind");

  return commandForm(seat, {
    op: "set_spend",
    about: { spend: id },
    fields: {
      name: textField(t("Field.Name"), {
        required: true,
        placeholder: t("HouseRules.NameHint"),
        start: (view) => saved(view).name,
      }),
      effect: selectField(t("HouseRules.Effect"), {
        options: choices("spend_effect"),
        start: (view) => saved(view).effect,
      }),
      amount: textField(t("HouseRules.Amount"), {
        required: true,
        numeric: true,
        placeholder: t("HouseRules.AmountHint"),
        when: (_, { effect }) => effect === "add" || effect === "subtract",
        start: (view) => saved(view).amount,
      }),
      price: numberField(t("HouseRules.Price"), {
        required: true,
        min: 0,
        start: (view) => saved(view).price ?? 1,
      }),
      currency: selectField(t("HouseRules.Currency"), {
        narrow: true,
        options: choices("currency"),
        start: (view) => saved(view).currency ?? (view.settings.pool ? "tokens" : "inspiration"),
      }),
      text: textField(t("HouseRules.Text"), { folded: true, start: (view) => saved(view).text }),
      who: selectField(t("HouseRules.Who"), {
        folded: true,
        options: choices("buyers"),
        when: (_, { currency }) => currency === "tokens",
        start: (view) => saved(view).who,
      }),
      kinds: choiceField(t("HouseRules.Kinds"), {
        folded: true,
        many: true,
        options: kinds,
        when: onRolls,
        start: (view) => saved(view).kinds ?? kinds.map(([kind]) => `${kind}`),
      }),
      when: selectField(t("HouseRules.When"), {
        folded: true,
        options: choices("timing"),
        when: onRolls,
        start: (view) => saved(view).when,
      }),
    },
    more: t("HouseRules.MoreOfSpend"),
    submit: t("HouseRules.SaveSpend"),
    quoted: true,
    onDone,
  });
}
