/** @import { Seat } from "../../client/seat.js" */
/** @import { Values } from "../kit/fields.js" */
import { randomId } from "../../client/link.js";
import { declarePicker } from "../declare.js";
import { elementId, h, redrawn } from "../dom.js";
import { counted, t } from "../i18n.js";
import { commandForm } from "../kit/form.js";
import { live, mounted } from "../kit/live.js";
import { remembered } from "../kit/memory.js";
import { labelOf } from "../names.js";
import { reportOf, rollFields } from "./fields.js";
import { habits } from "./habits.js";

/**
 * Roll with the server's dice, or type in what real ones showed. It stays open, or folded, as it was left.
 * @param {Seat} seat
 */
export function roller(seat) {
  const wasOpen = remembered(seat, "roller");
  const fold = h(
    "details.tokenflip-box.tokenflip-section.tokenflip-roller",
    { ontoggle: () => wasOpen.set(fold.open) },
    h("summary", t("Page.Roller")),
    h("div.tokenflip-stack", rollForm(seat)),
  );
  return mounted("tokenflip-contents", fold, () => {
    fold.open = wasOpen.get() ?? !!getComputedStyle(fold).getPropertyValue("--tokenflip-roomy");
  });
}

/**
 * Whatever comes or goes with a roll lies below the button, so the button never moves.
 * @param {Seat} seat
 */
function rollForm(seat) {
  const known = habits(seat);
  const fields = rollFields(seat, known);
  const picker = declarePicker(seat, { kind: "check" }, { lasting: true });
  const declare = h(
    "details.tokenflip-more",
    { open: picker.declared().length > 0 },
    h("summary", t("Page.Roll.Declare")),
    picker,
  );
  // Folding it away must not hide a spend that is about to be paid.
  declare.addEventListener("toggle", () => declare.open || picker.clear());

  const weapons = h("datalist", { id: elementId() });
  fields.weapon.element.querySelector("input")?.setAttribute("list", weapons.id);
  const showWeapons = redrawn(weapons, (/** @type {string[]} */ names) =>
    names.map((value) => h("option", { value })),
  );
  const submit = h("span");
  const showSubmit = redrawn(submit, (/** @type {string} */ words) => words);
  const receipt = h("p.tokenflip-note", { role: "status" });
  /** @type {WeakMap<object, Values>} What the fields held, for each list of declared spends that went out. */
  const entered = new WeakMap();

  const form = commandForm(seat, {
    op: "report_roll",
    about: {},
    submit,
    fields,
    footer: declare,
    onValues(values) {
      const { kind, skill, advantage, disadvantage, visibility } = values;
      picker.setUpcoming({ kind, skill, advantage, disadvantage, visibility });
      showWeapons(known.weapons(values));
      // The choice outlasts the roll and folds away, so the button says it.
      showSubmit(t(`Page.Roll.Submit.${visibility}`));
    },
    command(values) {
      const declared = picker.declared();
      entered.set(declared, values);
      return { ...reportOf(values), roll: randomId(), declared };
    },
    onDone(/** @type {Values} */ { roll, kind, label, skill, declared }) {
      known.learn(entered.get(declared) ?? {});
      picker.clear();
      declare.open = false;
      const what = label ?? skill ?? labelOf("kind", kind);
      receipt.textContent = roll in seat.view.rolls ? "" : t("Page.Roll.Blind", { what });
    },
  });
  for (const event of ["input", "submit"])
    form.addEventListener(event, () => receipt.replaceChildren(), { capture: true });
  // A reload before the answer comes must not tick again what this roll has paid for.
  form.addEventListener("submit", picker.forget, { capture: true });
  return [form, weapons, burdenNote(seat), receipt];
}

/**
 * Says what a burden will do before it lands.
 * @param {Seat} seat
 */
function burdenNote(seat) {
  const note = h("p.tokenflip-note", { "data-tone": "bad" });
  const element = live(seat, "tokenflip-contents", note, ({ players }) => {
    const burdens = players[seat.player ?? ""]?.burdens;
    element.hidden = !burdens;
    if (burdens) note.textContent = counted("Page.Roll.Burdens", burdens);
  });
  return element;
}
