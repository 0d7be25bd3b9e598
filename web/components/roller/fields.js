/** @import { Seat } from "../../client/seat.js" */
/** @import { View } from "../../client/types.js" */
/** @import { Field, Option, Values } from "../kit/fields.js" */
/** @import { habits } from "./habits.js" */
import { t } from "../i18n.js";
import { checkField, choiceField, numberField, selectField, textField } from "../kit/fields.js";
import { choices } from "../names.js";

// The protocol takes a skill's English name.
const SKILLS = `Acrobatics, Animal Handling, Arcana, Athletics, Deception, History, Insight, Intimidation,
  Investigation, Medicine, Nature, Perception, Performance, Persuasion, Religion, Sleight of Hand, Stealth,
  Survival`.split(/,\s+/);
const ABILITIES = ["Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma"];
const CRITICAL_RANGES = [19, 18, 17];
const RELIABLE_TALENT = 10;
const ELVEN_ACCURACY = 3;

// A phone's number pad has no space, so its point or comma parts the dice too.
const D20S = String.raw`[\s,.]*(0?[1-9]|1\d|20)([\s,.]+(0?[1-9]|1\d|20))*[\s,.]*`;

/**
 * @param {Seat} seat
 * @param {ReturnType<typeof habits>} known
 * @returns {Record<string, Field>}
 */
export function rollFields(seat, known) {
  const isDm = seat.role === "dm";
  /** @type {(...kinds: string[]) => (view: View, values: Values) => boolean} */
  const of =
    (...kinds) =>
    (_view, { kind }) =>
      kinds.includes(kind);
  /** @type {(name: string) => (view: View, values: Values) => any} */
  const trait = (name) => (_view, values) => known.traits(values)[name];
  const subject = { narrow: true, keep: true };

  const dice = textField(t("Page.Roll.Dice"), {
    narrow: true,
    numeric: true,
    placeholder: t("Page.Roll.DiceHint"),
    format: { pattern: D20S, title: t("Page.Roll.DiceFormat") },
  });
  Object.assign(dice.control, { inputMode: "decimal" });

  return {
    kind: choiceField(t("Page.Roll.Kind"), {
      options: choices("kind"),
      start: "check",
      keep: true,
    }),
    visibility: selectField(t("Page.Roll.Visibility"), {
      ...subject,
      folded: true,
      options: choices("visibility"),
    }),
    target: numberField(t("Field.Target"), { when: of("check", "attack", "save"), min: 0, folded: true }),
    target_visible: checkField(t("Field.TargetVisible"), {
      when: (_view, { target }) => target !== undefined,
      // A player who types the target knows it.
      start: seat.connection.you?.role === "player",
      folded: true,
    }),
    companion: checkField(t("Page.Roll.Companion"), { when: () => !isDm, folded: true }),
    monster: textField(t("Page.Roll.Monster"), {
      ...subject,
      when: () => isDm,
      placeholder: t("Page.Roll.MonsterHint"),
    }),
    skill: selectField(t("Page.Roll.Skill"), {
      ...subject,
      when: of("check"),
      options: orNone([...SKILLS, ...ABILITIES]),
    }),
    ability: selectField(t("Page.Roll.Ability"), {
      ...subject,
      when: of("save"),
      options: orNone(ABILITIES),
    }),
    weapon: textField(t("Page.Roll.Weapon"), {
      ...subject,
      when: of("attack"),
      placeholder: t("Page.Roll.WeaponHint"),
    }),
    modifier: numberField(t("Page.Roll.Modifier"), {
      placeholder: "+0",
      start: (_view, values) => known.lastTime(values).modifier,
    }),
    dice,
    advantage: checkField(t("Roll.Advantage"), { narrow: true }),
    disadvantage: checkField(t("Roll.Disadvantage"), { narrow: true }),
    bears_burden: checkField(t("Page.Roll.BearsBurden"), {
      when: (view, values) =>
        view.players[seat.player ?? ""]?.burdens &&
        values.disadvantage &&
        !values.companion &&
        of("attack", "save", "death_save")(view, values),
      start: true,
    }),
    lucky: checkField(t("Page.Roll.Lucky"), { folded: true, start: trait("lucky") }),
    reliable: checkField(t("Page.Roll.Reliable"), {
      when: of("check"),
      folded: true,
      hint: t("Page.Roll.ReliableHint"),
      start: (_view, values) => known.lastTime(values).reliable,
    }),
    elven: checkField(t("Page.Roll.Elven"), { when: of("attack"), folded: true, start: trait("elven") }),
    crit_at: selectField(t("Page.Roll.CritAt"), {
      when: of("attack"),
      folded: true,
      options: [
        ["", "20"],
        ...CRITICAL_RANGES.map((from) => /** @type {Option} */ ([from, t(`Page.Roll.Critical.${from}`)])),
      ],
      start: trait("crit_at"),
    }),
  };
}

/**
 * The fields' values, as `report_roll` takes them.
 * @param {Values} values
 */
export function reportOf({ monster, ability, weapon, dice, reliable, elven, ...values }) {
  return {
    ...values,
    label: [monster, ability, weapon].filter(Boolean).join(", ") || undefined,
    d20s: dice?.match(/\d+/g).map(Number),
    real_dice: dice && true,
    minimum: reliable ? RELIABLE_TALENT : undefined,
    advantage_dice: elven ? ELVEN_ACCURACY : undefined,
  };
}

/**
 * @param {string[]} names
 * @returns {Option[]}
 */
function orNone(names) {
  return [["", t("Page.Roll.None")], ...names.map((name) => /** @type {Option} */ ([name, name]))];
}
