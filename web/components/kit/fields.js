/** The fields that `commandForm` is made of. An empty field reads as `undefined`, which JSON leaves out. */

/** @import { View } from "../../client/types.js" */
import { elementId, fill, h, keyed, redrawn } from "../dom.js";
import { t } from "../i18n.js";
import { plainDigits, wholeNumber } from "./numbers.js";

/** @typedef {[value: string | number, label: string, help?: string]} Option `help` shows once it is chosen. */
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
 * @property {boolean} [keep] Keep the user's value after sending, and for another day.
 * @property {boolean} [folded] Put it under "More".
 */

/**
 * @typedef {object} Workings
 * @property {HTMLElement} element
 * @property {{disabled: boolean}} control
 * @property {() => any} read
 * @property {(value: any) => void} write
 * @property {(options: Option[]) => void} [list]
 * @property {{read: () => any, write: (draft: any) => void}} [draft] Exactly what was entered, if `read` tidies it.
 */

/** @typedef {Behaviour & Workings} Field */

/** @typedef {Behaviour & {required?: boolean, placeholder?: string, hint?: string, narrow?: boolean}} Look */

/**
 * @param {string} label
 * @param {Look & {format?: {pattern: string, title: string}, numeric?: boolean}} [look] `numeric`: it holds
 *   numbers, so its digits and signs are read as ASCII.
 * @returns {Field}
 */
export function textField(label, look = {}) {
  const control = h("input", { type: "text", autocomplete: "off" });
  const read = () => (look.numeric ? plainDigits(control.value) : control.value).trim() || undefined;
  const { pattern = "[^]*", title = "" } = look.format ?? {};
  const fits = new RegExp(`^(?:${pattern})$`, "u");
  const field = typed(label, control, look, () =>
    read() === undefined || fits.test(`${read()}`) ? "" : title,
  );
  const suggestions = field.element.appendChild(h("div.tokenflip-chips"));
  const list = redrawn(suggestions, (/** @type {Option[]} */ options) =>
    options.map(([value, text]) => chip(text, () => field.write(value))),
  );
  return { ...field, list, read };
}

/**
 * Several lines, read as they are.
 * @param {string} label
 * @param {Look & {rows?: number}} [look]
 * @returns {Field}
 */
export function textArea(label, look = {}) {
  const control = h("textarea", { rows: look.rows ?? 5, spellcheck: "false" });
  return { ...typed(label, control, look), read: () => (control.value.trim() ? control.value : undefined) };
}

/**
 * A whole number. The browser's own number input drops what it cannot read, such as a typographic minus.
 * @param {string} label
 * @param {Look & {min?: number}} [look] A number that cannot be negative needs a `min`, or it gets a sign key.
 * @returns {Field}
 */
export function numberField(label, look = {}) {
  const { min = -Infinity } = look;
  const control = h("input", { type: "text", inputmode: "numeric", autocomplete: "off" });
  const read = () => wholeNumber(control.value);
  const field = typed(label, control, { narrow: true, ...look }, () => {
    const number = read() ?? min;
    if (Number.isNaN(number)) return t("Typing.WholeNumber");
    return number < min ? t("Typing.AtLeast", { min }) : "";
  });
  if (min < 0) {
    // A phone's number pad may have no minus.
    const sign = chip("±", () => {
      const text = plainDigits(control.value).trim();
      field.write(text.startsWith("-") ? text.slice(1) : text.replace(/^\+?/, "-"));
      control.focus();
    });
    Object.assign(sign, { className: "tokenflip-sign", ariaLabel: t("Typing.Sign"), tabIndex: -1 });
    const box = h("div.tokenflip-signed");
    control.replaceWith(box);
    box.append(control, sign);
  }
  return { ...field, read };
}

/**
 * @param {string} label
 * @param {Look} look
 * @returns {Field}
 */
export function selectField(label, look) {
  const control = h("select", { oninput: () => choose(listed[control.selectedIndex]?.[0]) });
  const field = labelled(label, control, look);
  const help = helpLine(field.element);
  /** @type {Option[]} */
  let listed = [];
  /** @type {Option[0] | undefined} Until there is one, the first option stands. */
  let chosen;
  const show = keyed(control, (value) => {
    const element = h("option", { value });
    return { element, show: redrawn(element, (/** @type {string} */ text) => text) };
  });

  /**
   * If the choice is not on the list, nothing else may silently take its place.
   * @param {Option[0] | undefined} value
   */
  function choose(value) {
    chosen = value;
    const index = value === undefined ? 0 : listed.findIndex(([option]) => option === value);
    if (control.selectedIndex !== index) control.selectedIndex = index;
    control.setCustomValidity(index < 0 ? t("Typing.ChoiceGone") : "");
    help(listed[index]?.[2]);
  }

  return {
    ...field,
    read: () => (control.value === "" ? undefined : listed[control.selectedIndex][0]),
    write: (value) => choose(listed.some(([option]) => option === value) ? value : undefined),
    draft: { read: () => chosen, write: (value) => choose(value ?? undefined) },
    list(options) {
      listed = options;
      show(options.map(([value, text]) => [`${value}`, text]));
      choose(chosen);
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
  const help = helpLine(element);
  const name = elementId();
  /** @type {Option[]} */
  let listed = [];
  /** @type {Set<string>} A tick outlasts its option, and is there again if the option comes back. */
  let ticked = new Set();
  const chosen = () => listed.filter(([value]) => ticked.has(`${value}`));

  const show = keyed(chips, (value) => {
    const text = h("span");
    const showText = redrawn(text, (/** @type {string} */ label) => label);
    const type = look.many ? "checkbox" : "radio";
    const input = h("input", { type, name, value, required: !look.many, oninput });

    function oninput() {
      if (!look.many) ticked.clear();
      if (input.checked) ticked.add(value);
      else ticked.delete(value);
      draw();
    }

    /** @param {string} label */
    function show(label) {
      input.checked = ticked.has(value);
      showText(label);
    }

    return { element: h("label.tokenflip-chip", input, text), show };
  });

  function draw() {
    show(listed.map(([value, text]) => [`${value}`, text]));
    help(look.many ? undefined : chosen()[0]?.[2]);
  }

  return {
    ...look,
    element,
    control: element,
    list(options) {
      listed = options;
      draw();
    },
    write(value) {
      ticked = new Set([value ?? []].flat().map(String));
      draw();
    },
    read: () => (look.many ? chosen().map(([value]) => value) : chosen()[0]?.[0]),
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
    write(value) {
      picks = [...(value ?? [])];
      draw();
    },
    list(options) {
      names = new Map(options.map(([value, name]) => [value, name]));
      showAdders(options);
      draw();
    },
  };
}

/**
 * @param {string} label
 * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} control
 * @param {Look} look
 */
function labelled(label, control, look) {
  Object.assign(control, { id: elementId(), required: !!look.required });
  if (look.placeholder) control.setAttribute("placeholder", look.placeholder);
  const hint = look.hint && h("small", { id: elementId() }, look.hint);
  if (hint) control.setAttribute("aria-describedby", hint.id);
  const element = h("div.tokenflip-field", { "data-narrow": look.narrow });
  fill(element, h("label", { for: control.id }, label), control, hint);
  return { ...look, element, control };
}

/**
 * @param {string} label
 * @param {HTMLInputElement | HTMLTextAreaElement} control
 * @param {Look} look
 * @param {() => string} [objection] What is wrong with the text, if anything.
 */
function typed(label, control, look, objection = () => "") {
  const check = () => control.setCustomValidity(objection());
  control.addEventListener("input", check);

  /** @param {unknown} value */
  function write(value) {
    // Even writing the same text would move the caret, and end a composition.
    if (control.value !== `${value ?? ""}`) control.value = `${value ?? ""}`;
    check();
  }

  return { ...labelled(label, control, look), write, draft: { read: () => control.value, write } };
}

/**
 * A line at the foot of a field, for what the chosen option means.
 * @param {HTMLElement} field
 */
function helpLine(field) {
  const line = field.appendChild(h("small.tokenflip-help", { "aria-live": "polite" }));
  return redrawn(line, (/** @type {string | undefined} */ text) => text);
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
