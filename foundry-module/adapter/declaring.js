/** Spends chosen before a roll: in dnd5e's dialog, or armed in the tray for a roll that skips it. */
/** @import { Connection } from "../../web/client/connection.js" */
/** @import { RollKind, RollSpend, Upcoming } from "../../web/client/types.js" */
/** @import { RollDialog, RollProcess } from "./dnd5e/types.js" */
import { Seat } from "../../web/client/seat.js";
import { declarePicker } from "../../web/components/declare.js";
import { h } from "../../web/components/dom.js";
import { t } from "../../web/components/i18n.js";
import { selectField } from "../../web/components/kit/fields.js";
import { labelOf } from "../../web/components/names.js";
import { CHOICES } from "../../web/generated/vocabulary.js";
import { rollerOf } from "./characters.js";
import { actorOf, audienceOfMode, kindOf, skillOf } from "./dnd5e/process.js";
import { table } from "./table.js";

/** @typedef {ReturnType<typeof declarePicker>} Picker */

/** @type {RollKind} */
const ARMED_AT_FIRST = "attack";

/** @type {WeakMap<RollProcess, Picker>} A cancelled dialog's process is never seen again, and its ticks go with it. */
const dialogPickers = new WeakMap();
/** @type {{kind: RollKind, picker: Picker, remind: () => void} | undefined} */
let armed;

export function offerInDialogs() {
  Hooks.on("renderD20RollConfigurationDialog", (dialog, html) => {
    const [actor, upcoming] = [actorOf(dialog.config), upcomingIn(dialog)];
    if (!table.live || !actor || !upcoming) return;
    // dnd5e draws the dialog again whenever one of its fields changes.
    const known = dialogPickers.get(dialog.config);
    const as = game.user.isGM ? rollerOf(actor, table.live.view).player : undefined;
    const picker = known ?? declarePicker(new Seat(table.live.connection, as), upcoming, { compact: true });
    dialogPickers.set(dialog.config, picker);
    picker.setUpcoming(upcoming);
    if (html.contains(picker)) return;
    const note = armedFor(actor, upcoming.kind).length > 0 && h("small", t("Foundry.Arm.InDialog"));
    const parts = [h("strong", t("Foundry.DialogTitle")), picker, note];
    const offers = h("div.tokenflip.tokenflip-declaring", { onkeydown }, parts);
    html.querySelector(".dialog-buttons")?.before(offers);
    // Foundry fits a window to the screen when it is placed, and the offers arrive after that.
    new ResizeObserver(() => offers.isConnected && dialog.setPosition()).observe(offers);
  });
}

/**
 * Enter in one of these fields would press the dialog's first button, which is Advantage.
 * @param {KeyboardEvent} event
 */
function onkeydown(event) {
  if (event.key === "Enter") event.preventDefault();
}

/**
 * The tray's form for arming spends, and a reminder that stays in sight while any is armed.
 * @param {Connection} connection
 */
export function armedSpends(connection) {
  const picker = declarePicker(new Seat(connection), { kind: ARMED_AT_FIRST }, { compact: true });
  const kind = selectField(t("Foundry.Arm.Next"), {});
  kind.list?.(CHOICES.kind.map(({ value, label }) => [value, label]));
  kind.write(ARMED_AT_FIRST);
  const reminder = h("p.tokenflip-badge", { "data-tone": "good", hidden: true });

  function remind() {
    reminder.hidden = !picker.declared().length;
    reminder.textContent = t("Foundry.Arm.Armed", { kind: labelOf("kind", state.kind) });
  }

  const state = (armed = { kind: ARMED_AT_FIRST, picker, remind });
  picker.addEventListener("change", remind);
  kind.element.addEventListener("input", () => {
    state.kind = kind.read();
    picker.clear();
    picker.setUpcoming({ kind: state.kind });
    remind();
  });
  return { form: [kind.element, picker], reminder };
}

/**
 * The spends that go with a roll now being made. Those ticked in its dialog win; armed ones are used once.
 * @param {Actor} actor
 * @param {RollKind | undefined} kind
 * @param {RollProcess} [process]
 * @returns {RollSpend[]}
 */
export function takeDeclared(actor, kind, process = {}) {
  const ticked = dialogPickers.get(process)?.declared() ?? [];
  if (ticked.length) return ticked;
  const declared = armedFor(actor, kind);
  if (declared.length) {
    armed?.picker.clear();
    armed?.remind();
  }
  return declared;
}

/**
 * @param {Actor} actor
 * @param {RollKind | undefined} kind
 */
function armedFor(actor, kind) {
  const view = table.connection?.view;
  if (!view || !armed || armed.kind !== kind) return [];
  // A GM arms the DM's own tokens, which must not turn into a player's spend.
  return game.user.isGM && rollerOf(actor, view).player ? [] : armed.picker.declared();
}

/**
 * Advantage is left out: the button that closes the dialog decides it.
 * @param {RollDialog} dialog
 * @returns {Upcoming | undefined}
 */
function upcomingIn({ config, message }) {
  const [kind, audience] = [kindOf(config), audienceOfMode(message)];
  return kind && { kind, skill: skillOf(config), visibility: audience === "self" ? "private" : audience };
}
