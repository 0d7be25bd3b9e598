import { h } from "../dom.js";
import { t } from "../i18n.js";
import { live } from "../kit/live.js";

/**
 * Shown to the DM until the first session starts.
 * @param {import("../../client/seat.js").Seat} seat
 */
export function firstSteps(seat) {
  const steps = ["Seat", "Links", "Start"].map((step) =>
    h("li", h("strong", t(`FirstSteps.${step}`)), h("small", t(`FirstSteps.${step}Hint`))),
  );
  const content = [h("h2", t("FirstSteps.Title")), h("p", t("FirstSteps.Idea")), h("ol", steps)];
  const element = live(seat, "tokenflip-first-steps", content, (view) => {
    const seated = Object.keys(view.players).length > 0;
    element.hidden = view.session.number > 0;
    steps.forEach((step, place) => (step.ariaCurrent = place === Number(seated) ? "step" : null));
  });
  return element;
}
