/** @import { Seat } from "../client/seat.js" */
/** @import { Alteration } from "../client/types.js" */
import { endRoundButton } from "./dm/session.js";
import { h, keyed } from "./dom.js";
import { t } from "./i18n.js";
import { button, commandButton } from "./kit/buttons.js";
import { live, shownIf } from "./kit/live.js";
import { grade } from "./names.js";

const AT_FIRST = 4;

/**
 * The latest alterations in force. A viewer, who may be a stream, gets no button for earlier ones.
 * @param {Seat} seat
 */
export function alterations(seat) {
  let room = AT_FIRST;
  const isDm = seat.role === "dm";
  const list = h("ul.tokenflip-list", { "aria-label": t("Tray.Alterations") });
  const show = keyed(list, (id, /** @type {Alteration} */ alteration) => {
    const text = alteration.narration ?? alteration.story ?? t("Tray.Altered");
    const end = /** @type {const} */ ({ op: "end_alteration", alteration: id });
    const element = h(
      "li.tokenflip-row.tokenflip-alteration",
      h("p", h("q", text), h("small", grade(alteration))),
      isDm && commandButton(seat, t("Tray.End"), end, { quiet: true, about: text }),
    );
    return { element };
  });
  const endRound =
    isDm &&
    shownIf(
      seat,
      (view) =>
        view.session.open && Object.values(view.alterations).some(({ effect }) => effect === "random"),
      endRoundButton(seat, { quiet: true }),
    );
  const earlier = button(t("Tray.EarlierAlterations"), showMore, { harmless: true, quiet: true });
  const element = live(
    seat,
    "tokenflip-alterations",
    [list, seat.role !== "viewer" && earlier, endRound],
    update,
  );

  function showMore() {
    room *= 2;
    update();
  }

  function update() {
    const inForce = Object.entries(seat.view.alterations);
    element.hidden = !inForce.length;
    earlier.hidden = inForce.length <= room;
    show(inForce.slice(-room));
  }

  return element;
}
