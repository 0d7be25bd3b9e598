/** @import { Seat } from "../../client/seat.js" */
/** @import { Command, Quote, View } from "../../client/types.js" */
/** @import { Child } from "../dom.js" */
/** @import { Field, Values } from "./fields.js" */
import { h, redrawn } from "../dom.js";
import { explain, readable, t, wordsIfAny } from "../i18n.js";
import { price } from "../words.js";
import { attempt, isRepeat } from "./buttons.js";
import { inquiry } from "./inquiry.js";
import { live } from "./live.js";

/**
 * What a host may pass to any form.
 * @typedef {object} FormOptions
 * @property {Values} [preset] Fields to start from.
 * @property {Record<string, string[]>} [suggestions]
 * @property {(command: Command) => void} [onDone] Called once the command is stored.
 */

/**
 * @typedef {object} FormPlan
 * @property {string} op
 * @property {Record<string, Field>} fields By the command's own names, top to bottom.
 * @property {(values: Values, view: View) => Values} [command] If the values are not quite the command.
 * @property {boolean} [quoted] Show the server's price and preview, or its objection, before sending.
 * @property {string | Node} [submit] The button's label, if not the op's usual one.
 * @property {string} [more] What to call the folded fields.
 * @property {Child} [footer] Goes above the button.
 * @property {Child} [actions] Go beside it.
 * @property {(values: Values) => void} [onValues]
 */

/**
 * A form that sends one command.
 * @param {Seat} seat
 * @param {FormPlan & FormOptions} plan
 */
export function commandForm(seat, { op, fields, preset = {}, command = (values) => values, ...plan }) {
  /** @type {Set<Field>} */
  const edited = new Set();
  const all = Object.values(fields);
  for (const field of all) field.element.addEventListener("input", () => edited.add(field));

  const tag = h("span.tokenflip-price");
  const submit = h("button.tokenflip-button", { type: "submit", "data-primary": true, onclick });
  submit.append(plan.submit ?? wordsIfAny(`Form.${op}.Submit`) ?? readable(op), tag);
  const preview = h("p.tokenflip-preview", { role: "status", "data-label": t("Form.Preview") });
  const more =
    all.some((field) => field.folded) &&
    h("details.tokenflip-more", h("summary", plan.more ?? t("Form.More")));
  const form = h(
    "form.tokenflip-stack",
    { oninput: refresh, onsubmit },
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

  const showPreview = redrawn(preview, (/** @type {string | undefined} */ text) => text);
  const inquire = inquiry(seat, form, {
    ask: (/** @type {Command} */ question) => seat.quote(question),
    show(/** @type {Quote | undefined} */ quote, refusal) {
      tag.textContent = quote ? price(quote) : "";
      preview.toggleAttribute("data-refused", !!refusal);
      showPreview(refusal ? explain(refusal) : quote?.text);
    },
  });

  /** Bring the fields up to date with the table and each other, and return the command they make. */
  function refresh() {
    const { view } = seat;
    /** @type {Values} */
    const values = {};
    const resolve = (/** @type {any} */ value) => (typeof value === "function" ? value(view, values) : value);
    for (const [name, field] of Object.entries(fields)) {
      const applies = !field.when || !!field.when(view, values);
      field.element.hidden = field.control.disabled = !applies;
      if (field.options) field.list?.(resolve(field.options));
      if (!edited.has(field)) field.write(preset[name] ?? resolve(field.start));
      if (applies) values[name] = field.read();
    }
    plan.onValues?.(values);
    /** @type {Command} */
    const made = { op, ...command(values, view) };
    if (plan.quoted) inquire(form.matches(":valid") ? made : undefined, view.npcs[`${made.npc}`]);
    return made;
  }

  /** @param {MouseEvent} event */
  function onclick(event) {
    if (isRepeat(event)) event.preventDefault();
  }

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    event.stopPropagation();
    const made = refresh();
    const sent = new Map(all.map((field) => [field, JSON.stringify(field.read())]));
    attempt(submit, made, async () => {
      await seat.send(made);
      // Whatever was typed while the answer was on its way stays.
      for (const field of all)
        if (!field.keep && sent.get(field) === JSON.stringify(field.read())) edited.delete(field);
      plan.onDone?.(made);
      refresh();
    });
  }

  const element = live(seat, "tokenflip-form", form, refresh);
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
