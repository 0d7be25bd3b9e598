/** @import { Seat } from "../../client/seat.js" */
/** @import { Player } from "../../client/types.js" */
/** @import { MenuItem } from "../kit/menu.js" */
import { h, keyed, redrawn } from "../dom.js";
import { lossWarning } from "../house-rules/presets.js";
import { t } from "../i18n.js";
import { commandButton } from "../kit/buttons.js";
import { numberField, textField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { live, shownIf } from "../kit/live.js";
import { menu } from "../kit/menu.js";
import { deathForm } from "./death.js";
import { linkControls } from "./links.js";
import { partyMenu } from "./party.js";

/**
 * Everyone seated, what the DM can do for each, and a form to seat one more.
 * @param {Seat} seat
 */
export function playerControls(seat) {
  const list = h("ul.tokenflip-list");
  const show = keyed(list, (id) => {
    const facts = h("p");
    const draw = redrawn(facts, (/** @type {Player} */ { name, character }) => [
      h("strong", name),
      h("small", t("Players.Character", { name: character.name, level: character.level })),
    ]);
    return {
      element: h("li.tokenflip-row", { "data-player": id }, facts, playerMenu(seat, id)),
      show: draw,
    };
  });
  const content = [partyMenu(seat), list, seatForm(seat)];
  return live(seat, "tokenflip-stack", content, (view) => show(Object.entries(view.players)));
}

/** @param {Seat} seat */
function seatForm(seat) {
  const element = commandForm(seat, {
    op: "seat_player",
    fields: {
      name: textField(t("Players.Name"), { required: true, narrow: true }),
      character: textField(t("Players.CharacterName"), { required: true, narrow: true }),
      level: numberField(t("Players.Level"), { required: true, min: 1, start: 1, keep: true }),
      inspiration: numberField(t("Players.Inspiration"), {
        when: (view) => view.settings.stacking,
        min: 0,
        placeholder: "0",
      }),
    },
    about: {},
    command: ({ character, level, ...player }) => ({ ...player, character: { name: character, level } }),
    onDone: () => element.matches(":focus-within") && element.querySelector("input")?.focus(),
  });
  return element;
}

/**
 * @param {Seat} seat
 * @param {string} player
 */
function playerMenu(seat, player) {
  /** @type {MenuItem[]} */
  const items = [
    { label: t("Players.Link"), open: () => linkControls(seat, player) },
    { label: t("Players.Edit"), open: () => corrections(seat, player) },
    { label: t("Players.Death"), open: (onDone) => deathForm(seat, player, { onDone }) },
  ];
  return menu(seat, items);
}

/**
 * @param {Seat} seat
 * @param {string} player
 */
function corrections(seat, player) {
  const about = { player };
  const seated = () => /** @type {Player | undefined} */ (seat.view.players[player]);
  const character = commandForm(seat, {
    op: "set_character",
    about,
    quoted: true,
    confirm: (_values, quote) => lossWarning(quote),
    fields: {
      name: textField(t("Players.CharacterName"), {
        required: true,
        narrow: true,
        start: () => seated()?.character.name,
      }),
      level: numberField(t("Players.Level"), {
        required: true,
        min: 1,
        start: () => seated()?.character.level,
      }),
    },
  });
  const points = numberField(t("Players.Inspiration"), {
    required: true,
    placeholder: t("Field.DifferenceHint"),
  });
  const name = textField(t("Players.Name"), { required: true, narrow: true, start: () => seated()?.name });
  return h(
    "div.tokenflip-stack.tokenflip-corrections",
    character,
    shownIf(
      seat,
      (view) => view.settings.stacking,
      commandForm(seat, { op: "adjust_inspiration", about, quoted: true, fields: { points } }),
    ),
    commandForm(seat, { op: "rename_player", about, fields: { name } }),
    h(
      "div.tokenflip-actions",
      shownIf(
        seat,
        () => seated()?.burdens,
        commandButton(seat, t("Players.ClearBurden"), { op: "clear_burden", player }),
      ),
      commandButton(seat, t("Players.Remove"), { op: "remove_player", player }, { confirm: true }),
    ),
  );
}
