/** @import { Seat } from "../../client/seat.js" */
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { numberField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { shownIf } from "../kit/live.js";
import { section } from "../kit/menu.js";
import { itemList, npcList } from "../story.js";
import { awardForm } from "./award.js";
import { playerControls } from "./players.js";
import { sessionControls } from "./session.js";
import { settingsForm } from "./settings.js";

/**
 * The DM's controls, as sections that a host may lay out as it likes.
 * @param {Seat} seat
 * @param {{present?: () => string[], onStart?: () => void, links?: boolean, open?: boolean}} [options]
 */
export function dmSections(seat, { links = true, open = false, ...session } = {}) {
  return {
    session: section(t("Dm.Session"), sessionControls(seat, session), { open: true }),
    players: section(t("Dm.Players"), playerControls(seat, { links }), { open }),
    award: shownIf(
      seat,
      ({ settings, players }) => settings.stacking && Object.keys(players).length,
      section(t("Dm.Award"), awardForm(seat), { open }),
    ),
    pool: shownIf(
      seat,
      ({ settings, session }) => settings.pool && session.open,
      section(t("Dm.Pool"), poolForm(seat)),
    ),
    settings: section(t("Dm.Settings"), settingsForm(seat)),
  };
}

/**
 * All of the DM's controls in one column.
 * @param {Seat} seat
 * @param {Parameters<typeof dmSections>[1]} [options]
 */
export function dmControls(seat, options) {
  const { session, award, players, pool, settings } = dmSections(seat, options);
  const story = [section(t("Story.Npcs"), npcList(seat)), section(t("Story.Items"), itemList(seat))];
  return h("div.tokenflip-dm", session, award, players, pool, story, settings);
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
