import { h, keyed, redrawn } from "../dom.js";
import { button } from "../kit/buttons.js";
import { live } from "../kit/live.js";
import { degreeField, storyField } from "../forms/shared.js";
import { t } from "../i18n.js";
import { choiceField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { choices, playerChoices } from "../names.js";

/**
 * One tap awards a player who is here, or everyone. The full form is folded underneath.
 * @param {import("../../client/seat.js").Seat} seat
 * @param {() => void} onDone
 */
export function quickAward(seat, onDone) {
  /** @type {(label: string, to: {player: string} | {everyone: true}) => HTMLButtonElement} */
  const awarder = (label, to) => button(label, () => seat.send({ op: "award", ...to }).then(onDone));
  const players = h("div.tokenflip-contents");
  const show = keyed(players, (player) => {
    const element = awarder("", { player });
    return { element, show: redrawn(element, (/** @type {string} */ name) => name) };
  });
  const parts = [
    h(
      "div.tokenflip-actions.tokenflip-awards",
      awarder(t("Form.award.Everyone"), { everyone: true }),
      players,
    ),
    h("details.tokenflip-more", h("summary", t("Form.award.Reasoned")), awardForm(seat, { onDone })),
  ];
  return live(seat, "tokenflip-stack", parts, (view) =>
    show(playerChoices(view).filter(([id]) => !view.session.open || view.players[id].present)),
  );
}

/**
 * @param {import("../../client/seat.js").Seat} seat
 * @param {import("../kit/form.js").FormOptions} [options]
 */
export function awardForm(seat, options) {
  return commandForm(seat, {
    ...options,
    op: "award",
    quoted: true,
    fields: {
      player: choiceField(t("Form.award.Player"), { options: (view) => playerChoices(view) }),
      reason: choiceField(t("Field.Reason"), {
        options: [...choices("Reason"), ["table", t("Reason.table")]],
        start: "trait",
      }),
      degree: degreeField({ when: (_view, { reason }) => reason !== "table" }),
      story: storyField("award"),
    },
  });
}
