/** @import { Seat } from "../../client/seat.js" */
/** @import { Command, CommandOf, Quote, View } from "../../client/types.js" */
/** @import { Child } from "../dom.js" */
/** @import { Field, Values } from "./fields.js" */
import { h, redrawn } from "../dom.js";
import { explain, readable, t, wordsIfAny } from "../i18n.js";
import { price } from "../names.js";
import { attempt, guard } from "./buttons.js";
import { drafts } from "./drafts.js";
import { inquiry } from "./inquiry.js";
import { live } from "./live.js";
import { noticeFor } from "./notice.js";

/**
 * What a host may pass to any form.
 * @typedef {object} FormOptions
 * @property {Values} [preset] Fields to start from.
 * @property {Record<string, string[]>} [suggestions]
 * @property {(command: Command) => void} [onDone] Called once the command is stored.
 */

/**
 * @template {Command["op"]} Op
 * @template [Fields={[Name in keyof CommandOf<Op>]?: Field}]
 * @typedef {object} FormPlan
 * @property {Op} op
 * @property {Fields} fields By the command's own names, top to bottom.
 * @property {Partial<CommandOf<Op>>} [about] The command's fixed fields, such as whom it is for. They tell like forms' drafts apart.
 * @property {(values: Values, view: View) => Partial<CommandOf<Op>>} [command] If the values are not quite the command. Such a form
 *   keeps a draft only if it has `about`, which may be empty.
 * @property {(values: Values, quote?: Quote) => string | false | undefined} [confirm] A warning, if one is due. The
 *   first press then only shows it.
 * @property {boolean} [quoted] Show the server's price and preview, or its objection, before sending.
 * @property {string | Node} [submit] The button's label, if not the op's usual one.
 * @property {string} [more] What to call the folded fields.
 * @property {Child} [footer] Goes above the button.
 * @property {Child} [actions] Go beside it.
 * @property {(values: Values) => void} [onValues]
 */

/**
 * A form with a field that its command lacks fails the type check, unless it makes the command itself.
 * @template {Command["op"]} Op
 * @template Fields
 * @typedef {string extends keyof Fields ? unknown
 *   : keyof Fields extends keyof CommandOf<Op> ? unknown
 *   : {command: unknown}} Checked
 */

/**
 * A form that sends one command.
 * @template {Command["op"]} Op
 * @template {Record<string, Field>} Fields
 * @param {Seat} seat
 * @param {FormPlan<Op, Fields> & FormOptions & Checked<Op, Fields>} plan
 */
export function commandForm(seat, { op, fields, preset = {}, about, command, ...plan }) {
  const all = Object.values(fields);
  const edits = drafts(seat, fields, command && !about ? undefined : JSON.stringify([op, about, preset]));
  /** @type {Values} */
  let values = {};
  /** @type {string | false | undefined} The warning that has been shown. */
  let warned;
  /** Counts the times that the table, and not the user, changed what a press would do. */
  let revision = 0;
  /** @type {{values: string, cost?: number} | undefined} */
  let lastQuote;

  const tag = h("span.tokenflip-price");
  const submit = h("button.tokenflip-button", { type: "submit", "data-primary": true });
  guard(submit, () => revision);
  submit.append(plan.submit ?? wordsIfAny(`Form.${op}.Submit`) ?? readable(op), tag);
  const preview = h("p.tokenflip-preview", { role: "status", "data-label": t("Form.Preview") });
  const more =
    all.some((field) => field.folded) &&
    h("details.tokenflip-more", h("summary", plan.more ?? t("Form.More")));
  const form = h(
    "form.tokenflip-stack",
    { oninput, onsubmit },
    group(all.filter((field) => !field.folded)),
    more,
    plan.footer,
    h("div.tokenflip-actions", submit, plan.actions),
    // Below the button, so that an answer never moves it from under a finger.
    preview,
  );
  if (more) {
    more.append(group(all.filter((field) => field.folded)));
    more.addEventListener("invalid", () => (more.open = true), { capture: true });
  }

  if (more && all.some((field) => field.folded && !field.keep && edits.has(field))) more.open = true;

  const showTag = redrawn(tag, (/** @type {string} */ text) => text);
  const showPreview = redrawn(preview, (/** @type {string | undefined} */ text) => text);
  const inquire = inquiry(seat, form, {
    ask: (/** @type {Command} */ question) => seat.quote(question),
    show(/** @type {Quote | undefined} */ quote, refusal) {
      const latest = quote && { values: JSON.stringify(values), cost: quote.cost };
      if (latest && latest.values === lastQuote?.values && latest.cost !== lastQuote.cost) revision += 1;
      lastQuote = latest;
      showTag(quote ? price(quote) : "");
      preview.toggleAttribute("data-refused", !!refusal);
      showPreview(refusal ? explain(refusal) : quote?.text);
    },
  });

  /** Bring the fields up to date with the table and each other, and return the command they make. */
  function refresh() {
    const { view } = seat;
    values = {};
    const resolve = (/** @type {any} */ value) => (typeof value === "function" ? value(view, values) : value);
    for (const [name, field] of Object.entries(fields)) {
      const applies = !field.when || !!field.when(view, values);
      field.element.hidden = field.control.disabled = !applies;
      if (field.options) field.list?.(resolve(field.options));
      if (!edits.has(field)) field.write(preset[name] ?? resolve(field.start));
      if (applies) values[name] = field.read();
    }
    plan.onValues?.(values);
    const made = /** @type {Command} */ ({ op, ...about, ...(command ? command(values, view) : values) });
    // Anything at the table may bear on a preview.
    if (plan.quoted) inquire(form.matches(":valid") ? made : undefined, seat.connection.seq);
    return made;
  }

  function followTable() {
    const before = JSON.stringify(values);
    refresh();
    if (JSON.stringify(values) !== before) revision += 1;
  }

  function oninput() {
    arm(undefined);
    refresh();
  }

  /** @param {string | false | undefined} warning */
  function arm(warning) {
    warned = warning;
    submit.toggleAttribute("data-armed", !!warning);
  }

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    event.stopPropagation();
    const made = refresh();
    const [entered, forgetSent] = [values, edits.sending()];
    attempt(submit, async () => {
      const warning = plan.confirm?.(entered, plan.quoted ? await seat.quote(made) : undefined);
      arm(warning !== warned && warning);
      if (warned) return noticeFor(submit)(t("Button.Warning", { warning: warned }));
      await seat.send(made);
      forgetSent();
      plan.onDone?.(made);
      refresh();
    });
  }

  const element = live(seat, "tokenflip-form", form, followTable);
  element.dataset.op = op;
  return element;
}

/** @param {Field[]} fields */
function group(fields) {
  return h(
    "div.tokenflip-fields",
    fields.map((field) => field.element),
  );
}
