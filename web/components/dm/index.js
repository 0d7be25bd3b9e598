/** @import { Seat } from "../../client/seat.js" */
import { h } from "../dom.js";
import { houseRules } from "../house-rules/index.js";
import { t } from "../i18n.js";
import { numberField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { shownIf } from "../kit/live.js";
import { section } from "../kit/menu.js";
import { linkControls } from "./links.js";
import { playerControls } from "./players.js";
import { sessionControls } from "./session.js";
import { tableControls } from "./table.js";

/**
 * @typedef {object} DmLayout
 * @property {() => string[]} [present] Whom to tick when a session starts, if not everyone.
 * @property {() => void} [onStart]
 * @property {boolean} [open] Unfold the players from the start.
 */

/**
 * The DM's controls, as sections that a host may lay out as it likes.
 * @param {Seat} seat
 * @param {DmLayout & import("./table.js").KeyHolder} [options]
 */
export function dmSections(seat, { open = false, present, onStart, ...host } = {}) {
  return {
    session: section(t("Dm.Session"), sessionControls(seat, { present, onStart }), { open: true }),
    players: section(t("Dm.Players"), playerControls(seat), { open }),
    pool: shownIf(
      seat,
      ({ settings, session }) => settings.pool && session.open,
      section(t("Dm.Pool"), poolForm(seat)),
    ),
    settings: section(t("Dm.Settings"), houseRules(seat)),
    viewers: section(t("Dm.Viewers"), [h("small", t("Dm.ViewersHint")), linkControls(seat)]),
    table: section(t(host.download ? "Dm.Table" : "Dm.TableName"), tableControls(seat, host)),
  };
}

/**
 * The sections as `tableLayout` wants them for the DM's tab.
 * @param {Seat} seat
 * @param {Parameters<typeof dmSections>[1]} [options]
 * @param {Element[]} extras Sections of the host's own.
 */
export function dmColumns(seat, options, ...extras) {
  const { players, session, pool, settings, viewers, table } = dmSections(seat, { open: true, ...options });
  return [
    h("div.tokenflip-column", players),
    h("div.tokenflip-column", session, pool, settings, viewers, extras, table),
  ];
}

/** @param {Seat} seat */
function poolForm(seat) {
  const placeholder = t("Field.DifferenceHint");
  return commandForm(seat, {
    op: "adjust_pool",
    fields: {
      players: numberField(t("Form.adjust_pool.Players"), { placeholder }),
      dm: numberField(t("Form.adjust_pool.Dm"), { placeholder }),
    },
  });
}
