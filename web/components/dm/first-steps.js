import { h } from "../dom.js";
import { presetForm } from "../house-rules/presets.js";
import { t } from "../i18n.js";
import { live } from "../kit/live.js";
import { menu } from "../kit/menu.js";
import { renameForm } from "./table.js";

/**
 * Shown to the DM until the first session starts.
 * @param {import("../../client/seat.js").Seat} seat
 */
export function firstSteps(seat) {
  const steps = ["Seat", "Links", "Start"].map((step) =>
    h("li", h("strong", t(`FirstSteps.${step}`)), h("small", t(`FirstSteps.${step}Hint`))),
  );
  const idea = h("p", t("FirstSteps.Idea"));
  const choices = menu(seat, [
    { label: t("FirstSteps.Name"), typed: true, open: (onDone) => renameForm(seat, onDone) },
    { label: t("FirstSteps.Rules"), open: (onDone) => presetForm(seat, onDone) },
  ]);
  const content = [h("h2", t("FirstSteps.Title")), idea, choices, h("ol", steps)];
  const element = live(seat, "tokenflip-first-steps", content, (view) => {
    const seated = Object.keys(view.players).length > 0;
    element.hidden = view.session.number > 0;
    idea.hidden = !view.settings.pool;
    steps.forEach((step, place) => (step.ariaCurrent = place === Number(seated) ? "step" : null));
  });
  return element;
}
