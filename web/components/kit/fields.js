/** The fields that `commandForm` is made of. An empty field reads as `undefined`, which JSON leaves out. */

/** @import { View } from "../../client/types.js" */
/** @import { Option } from "../words.js" */
import { elementId, fill, h, keyed, redrawn } from "../dom.js";
import { t } from "../i18n.js";

/** @typedef {Record<string, any>} Values What the form's fields hold, by name. */

/**
 * A value, or the way to find it from the table and the fields above.
 * @template Value
 * @typedef {Value | ((view: View, values: Values) => Value)} Dynamic
 */

/**
 * @typedef {object} Behaviour
 * @property {(view: View, values: Values) => unknown} [when] Otherwise the field is hidden and not sent.
 * @property {Dynamic<string | number | boolean | string[] | undefined>} [start] Followed until the user edits.
 * @property {Dynamic<Option[]>} [options] What to choose from or, for text, what to suggest.
 * @property {boolean} [keep] Keep the user's value after sending.
 * @property {boolean} [folded] Put it under "More".
 */

/**
 * @typedef {Behaviour & {
 *   element: HTMLElement,
 *   control: {disabled: boolean},
 *   read: () => any,
 *   write: (value: any) => void,
 *   list?: (options: Option[]) => void,
 * }} Field
 */

/** @typedef {Behaviour & {required?: boolean, placeholder?: string, hint?: string, narrow?: boolean}} Look */

/**
 * @param {string} label
 * @param {Look & {format?: {pattern: string, title: string}}} [look]
 * @returns {Field}
 */
export function textField(label, look = {}) {
  const control = h("input", { type: "text", autocomplete: "off", ...look.format });
  const field = labelled(label, control, look);
  const suggestions = field.element.appendChild(h("div.tokenflip-chips"));
  const list = redrawn(suggestions, (/** @type {Option[]} */ options) =>
    options.map(([value, text]) => chip(text, () => (control.value = `${value}`))),
  );
  return { ...field, list, read: () => control.value.trim() || undefined };
}

/**
 * @param {string} label
 * @param {Look & {min?: number}} [look]
 * @returns {Field}
 */
export function numberField(label, look = {}) {
  const control = h("input", { type: "number", step: 1, min: look.min });
  const read = () => (control.value === "" ? undefined : control.valueAsNumber);
  return { ...labelled(label, control, { narrow: true, ...look }), read };
}

/**
 * @param {string} label
 * @param {Look} look
 * @returns {Field}
 */
export function selectField(label, look) {
  const control = h("select");
  /** @type {Option[]} */
  let listed = [];
  const show = keyed(control, (value) => {
    const element = h("option", { value });
    return { element, show: redrawn(element, (/** @type {string} */ text) => text) };
  });
  return {
    ...labelled(label, control, look),
    read: () => (control.value === "" ? undefined : listed[control.selectedIndex][0]),
    write(value) {
      const index = listed.findIndex(([option]) => option === value);
      if (control.selectedIndex !== Math.max(index, 0)) control.selectedIndex = Math.max(index, 0);
    },
    list(options) {
      const chosen = control.value;
      listed = options;
      show(options.map(([value, text]) => [`${value}`, text]));
      // If the choice has gone, nobody else may silently take its place.
      if (chosen && control.value !== chosen) control.value = chosen;
    },
  };
}

/**
 * @param {string} label
 * @param {Look} [look]
 * @returns {Field}
 */
export function checkField(label, look = {}) {
  const control = h("input", { type: "checkbox" });
  const element = h(
    "label.tokenflip-check",
    { "data-narrow": look.narrow },
    control,
    h("span", label, look.hint && h("small", look.hint)),
  );
  return {
    ...look,
    element,
    control,
    read: () => control.checked,
    write: (value) => (control.checked = !!value),
  };
}

/**
 * A few options side by side. With `many`, it reads as a list of those ticked.
 * @param {string} label
 * @param {Behaviour & {many?: boolean}} look
 * @returns {Field}
 */
export function choiceField(label, look) {
  const chips = h("div.tokenflip-chips");
  const element = h("fieldset.tokenflip-field", h("legend", label), chips);
  const name = elementId();
  const inputs = () => [...chips.querySelectorAll("input")];
  const show = keyed(chips, (value) => {
    const text = h("span");
    const input = h("input", { type: look.many ? "checkbox" : "radio", name, value, required: !look.many });
    return {
      element: h("label.tokenflip-chip", input, text),
      show: redrawn(text, (/** @type {string} */ words) => words),
    };
  });
  return {
    ...look,
    element,
    control: element,
    list: (options) => show(options.map(([value, text]) => [`${value}`, text])),
    write: (value) => inputs().forEach((input) => (input.checked = [value].flat().includes(input.value))),
    read() {
      const ticked = inputs().flatMap((input) => (input.checked ? [input.value] : []));
      return look.many ? ticked : ticked[0];
    },
  };
}

/**
 * Options picked in order, the same one as often as wanted.
 * @param {string} label
 * @param {Look} look
 * @returns {Field}
 */
export function sequenceField(label, look) {
  /** @type {Option[0][]} */
  let picks = [];
  /** @type {Map<Option[0], string>} */
  let names = new Map();
  const adders = h("div.tokenflip-chips");
  const picked = h("div.tokenflip-chips", { "aria-live": "polite" });
  const element = h("fieldset.tokenflip-field", h("legend", label), h("small", look.hint), adders, picked);
  const showAdders = redrawn(adders, (/** @type {Option[]} */ options) =>
    options.map(([value, name]) => chip(t("Field.Add", { name }), () => picks.push(value))),
  );
  const showPicks = redrawn(picked, (/** @type {string[]} */ inOrder) =>
    inOrder.map((name, index) => {
      const remove = chip(`${index + 1}. ${name} ×`, () => {
        picks.splice(index, 1);
        adders.querySelector("button")?.focus();
      });
      return Object.assign(remove, { ariaLabel: t("Field.Remove", { name, place: index + 1 }) });
    }),
  );
  const draw = () => showPicks(picks.map((value) => names.get(value) ?? t("Seat.Gone")));
  return {
    ...look,
    element,
    control: element,
    read: () => [...picks],
    write(value = []) {
      picks = [...value];
      draw();
    },
    list(options) {
      names = new Map(options);
      showAdders(options);
      draw();
    },
  };
}

/**
 * @param {string} label
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {Look} look
 */
function labelled(label, control, look) {
  Object.assign(control, { id: elementId(), required: !!look.required });
  if (look.placeholder) control.setAttribute("placeholder", look.placeholder);
  const hint = look.hint && h("small", { id: elementId() }, look.hint);
  if (hint) control.setAttribute("aria-describedby", hint.id);
  const element = h("div.tokenflip-field", { "data-narrow": look.narrow });
  fill(element, h("label", { for: control.id }, label), control, hint);
  const write = (value = "") => {
    if (control.value !== `${value}`) control.value = value;
  };
  return { ...look, element, control, write };
}

/**
 * A small button that edits its field, and tells the form so.
 * @param {string} text
 * @param {() => void} edit
 */
function chip(text, edit) {
  const element = h("button.tokenflip-chip", { type: "button", onclick }, text);
  function onclick() {
    edit();
    element.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return element;
}
