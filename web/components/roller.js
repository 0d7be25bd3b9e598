/** @import { Seat } from "../client/seat.js" */
/** @import { Field, Values } from "./kit/fields.js" */
import { randomId } from "../client/link.js";
import { declarePicker } from "./declare.js";
import { h, redrawn } from "./dom.js";
import { counted, t } from "./i18n.js";
import { checkField, choiceField, numberField, selectField, textField } from "./kit/fields.js";
import { commandForm } from "./kit/form.js";
import { live } from "./kit/live.js";
import { choices } from "./names.js";

// The protocol takes a skill's English name.
const SKILLS = `Acrobatics, Animal Handling, Arcana, Athletics, Deception, History, Insight, Intimidation,
  Investigation, Medicine, Nature, Perception, Performance, Persuasion, Religion, Sleight of Hand, Stealth,
  Survival`.split(/,\s+/);

const D20S = String.raw`[\s,]*(0?[1-9]|1\d|20)([\s,]+(0?[1-9]|1\d|20))*[\s,]*|\s*`;

/**
 * Roll with the server's dice, or type in what real ones showed.
 * @param {Seat} seat
 */
export function roller(seat) {
  /** @type {Map<string, number | undefined>} The modifier last used for each sort of roll. */
  const modifiers = new Map();
  const picker = declarePicker(seat, { kind: "check" });
  const declare = h("details.tokenflip-more", h("summary", t("Page.Roll.Declare")), picker);
  // Folding it away must not hide a spend that is about to be paid.
  declare.addEventListener("toggle", () => declare.open || picker.clear());

  const submit = h("span");
  const showSubmit = redrawn(submit, (/** @type {string} */ words) => words);
  const receipt = h("p.tokenflip-note", { role: "status" });

  const form = commandForm(seat, {
    op: "report_roll",
    submit,
    fields: rollFields(seat, modifiers),
    footer: declare,
    onValues({ kind, skill, advantage, disadvantage, visibility }) {
      picker.setUpcoming({ kind, skill, advantage, disadvantage, visibility });
      // The choice outlasts the roll and folds away, so the button says it.
      showSubmit(t(`Page.Roll.Submit.${visibility}`));
    },
    command: ({ dice, elven, ...values }) => ({
      ...values,
      roll: randomId(),
      d20s: dice?.match(/\d+/g)?.map(Number),
      advantage_dice: elven ? 3 : undefined,
      declared: picker.declared(),
    }),
    onDone(/** @type {Values} */ { roll, modifier, ...sent }) {
      modifiers.set(sortOf(sent), modifier);
      picker.clear();
      declare.open = false;
      const what = sent.label ?? sent.skill ?? t(`Kind.${sent.kind}`);
      receipt.textContent = roll in seat.view.rolls ? "" : t("Page.Roll.Blind", { what });
    },
  });
  for (const event of ["input", "submit"])
    form.addEventListener(event, () => receipt.replaceChildren(), { capture: true });
  return h(
    "details.tokenflip-box.tokenflip-section.tokenflip-roller",
    { open: true },
    h("summary", t("Page.Roller")),
    h("div.tokenflip-stack", burdenNote(seat), form, receipt),
  );
}

/**
 * Says what a burden will do before it lands.
 * @param {Seat} seat
 */
function burdenNote(seat) {
  const note = h("p.tokenflip-note", { "data-tone": "bad" });
  const element = live(seat, "tokenflip-contents", note, ({ players }) => {
    const burdens = seat.player === undefined ? 0 : players[seat.player]?.burdens;
    element.hidden = !burdens;
    if (burdens) note.textContent = counted("Page.Roll.Burdens", burdens);
  });
  return element;
}

/** @param {Values} values */
function sortOf({ kind, skill }) {
  return skill ?? kind;
}

/**
 * @param {Seat} seat
 * @param {Map<string, number | undefined>} modifiers
 * @returns {Record<string, Field>}
 */
function rollFields(seat, modifiers) {
  const of =
    (/** @type {string[]} */ ...kinds) =>
    (/** @type {unknown} */ _view, /** @type {Values} */ values) =>
      kinds.includes(values.kind);
  const trait = { folded: true, keep: true, narrow: true };
  return {
    kind: choiceField(t("Page.Roll.Kind"), { options: choices("Kind"), start: "check", keep: true }),
    skill: selectField(t("Page.Roll.Skill"), {
      when: of("check"),
      narrow: true,
      options: [
        ["", t("Page.Roll.NoSkill")],
        ...SKILLS.map((skill) => /** @type {[string, string]} */ ([skill, skill])),
      ],
    }),
    label: textField(t("Page.Roll.Label"), {
      when: of("attack", "save", "initiative"),
      narrow: true,
      placeholder: t(seat.role === "dm" ? "Page.Roll.DmLabelHint" : "Page.Roll.LabelHint"),
    }),
    modifier: numberField(t("Page.Roll.Modifier"), {
      placeholder: "+0",
      start: (_view, values) => modifiers.get(sortOf(values)),
    }),
    dice: textField(t("Page.Roll.Dice"), {
      narrow: true,
      placeholder: t("Page.Roll.DiceHint"),
      format: { pattern: D20S, title: t("Page.Roll.DiceFormat") },
    }),
    advantage: checkField(t("Roll.Advantage"), { narrow: true }),
    disadvantage: checkField(t("Roll.Disadvantage"), { narrow: true }),
    target: numberField(t("Field.Target"), { when: of("check", "attack", "save"), folded: true }),
    visibility: selectField(t("Page.Roll.Visibility"), { ...trait, options: choices("Visibility") }),
    target_visible: checkField(t("Field.TargetVisible"), {
      when: (_view, { target }) => target !== undefined,
      // A player who types the target knows it.
      start: seat.connection.you?.role === "player",
      folded: true,
    }),
    crit_at: numberField(t("Page.Roll.CritAt"), { ...trait, when: of("attack"), placeholder: "20" }),
    minimum: numberField(t("Page.Roll.Minimum"), {
      ...trait,
      keep: false,
      when: of("check"),
      placeholder: "1",
    }),
    lucky: checkField(t("Page.Roll.Lucky"), trait),
    elven: checkField(t("Page.Roll.Elven"), { ...trait, when: of("attack") }),
    companion: checkField(t("Page.Roll.Companion"), {
      ...trait,
      keep: false,
      when: () => seat.role === "player",
    }),
  };
}
