/** @import { Seat } from "../../client/seat.js" */
/** @import { FormOptions } from "../kit/form.js" */
import { h } from "../dom.js";
import { isPersonality } from "../forms/personality.js";
import { degreeField, storyField } from "../forms/shared.js";
import { guided } from "../guide.js";
import { t } from "../i18n.js";
import { button } from "../kit/buttons.js";
import { choiceField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { choices, playerChoices } from "../names.js";
import { playerButtons } from "../player-buttons.js";

/**
 * One tap awards a player who is here, or everyone. The full form is folded underneath.
 * @param {Seat} seat
 * @param {() => void} onDone
 */
export function quickAward(seat, onDone) {
  const award = (/** @type {{player: string} | {everyone: true}} */ to) =>
    seat.send({ op: "award", ...to }).then(onDone);
  return [
    playerButtons(seat, (player) => award({ player })),
    button(t("Form.award.Everyone"), () => award({ everyone: true })),
    h("details.tokenflip-more", h("summary", t("Form.award.Reasoned")), awardForm(seat, { onDone })),
  ];
}

/**
 * @param {Seat} seat
 * @param {FormOptions} options
 */
function awardForm(seat, options) {
  return guided(seat, "tokenflip-contents", (guide) =>
    commandForm(seat, {
      ...options,
      op: "award",
      about: {},
      quoted: true,
      fields: {
        player: choiceField(t("Form.award.Player"), {
          options: (view) => [...playerChoices(view), ["", t("Form.award.Everyone")]],
        }),
        reason: choiceField(t("Field.Reason"), { options: choices("reason", guide), start: "trait" }),
        degree: degreeField({ when: (_view, { reason }) => isPersonality(reason) }, guide),
        story: storyField("award"),
      },
      command: ({ player, ...values }) => ({ ...values, ...(player ? { player } : { everyone: true }) }),
    }),
  );
}
