/** The DM's side of the page. */

/** @import { Seat } from "../client/seat.js" */
import { dmSections } from "../components/dm/index.js";
import { copyable, invitation } from "../components/dm/links.js";
import { h } from "../components/dom.js";
import { t } from "../components/i18n.js";
import { attempt, button } from "../components/kit/buttons.js";
import { live } from "../components/kit/live.js";
import { menu, section } from "../components/kit/menu.js";
import { bothFaces, foundryManifest } from "./parts.js";

/**
 * @param {Seat} seat
 * @param {() => void} onStart
 */
export function dmDesk(seat, onStart) {
  const { session, players, award, pool, settings } = dmSections(seat, { open: true, onStart });
  const sharing = section(t("Page.Share.Title"), [...foundryManifest(), keys(seat)], { open: true });
  return [h("div.column", players, session, pool), h("div.column", award, sharing, settings)];
}

/**
 * Shown until the first session starts.
 * @param {Seat} seat
 */
export function firstSteps(seat) {
  const steps = ["Seat", "Links", "Start"].map((step) =>
    h("li", h("strong", t(`Page.Guide.${step}`)), h("small", t(`Page.Guide.${step}Hint`))),
  );
  const element = live(
    seat,
    "guide",
    [bothFaces(), h("h2", t("Page.Guide.Title")), h("p", t("Page.Guide.Idea")), h("ol", steps)],
    (view) => {
      const seated = Object.keys(view.players).length > 0;
      element.hidden = view.session.number > 0;
      steps.forEach((step, place) => (step.ariaCurrent = place === Number(seated) ? "step" : null));
    },
  );
  return element;
}

/** @param {Seat} seat */
function keys(seat) {
  const { connection } = seat;
  const overlayLink = (/** @type {string} */ link) =>
    copyable(t("Page.Share.OverlayLink"), link.replace("#", "?overlay#"));
  const rotate = (/** @type {HTMLElement} */ pressed) =>
    attempt(pressed, "rotate", async () => {
      const { key } = await connection.request({ type: "rotate" });
      location.replace(`#${key}`);
    });
  return menu(seat, [
    { label: t("Page.Share.Viewer"), open: () => invitation(seat, undefined, overlayLink) },
    {
      label: t("Page.Share.Own"),
      open: () => [
        copyable(t("Page.Share.OwnLink"), connection.url + location.hash),
        h("small", t("Page.Share.RotateHint")),
        h("div.tokenflip-actions", button(t("Page.Share.Rotate"), rotate, { confirm: true })),
      ],
    },
  ]);
}
