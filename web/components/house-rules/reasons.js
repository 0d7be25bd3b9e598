/** The table's own reasons for awarding Inspiration. */

/** @import { Settings } from "../../client/types.js" */
import { SETTINGS } from "../../generated/vocabulary.js";
import { h, redrawn } from "../dom.js";
import { t } from "../i18n.js";
import { commandButton } from "../kit/buttons.js";
import { numberField, textField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { live } from "../kit/live.js";
import { price } from "../names.js";

/** @param {import("../../client/seat.js").Seat} seat */
export function reasonsEditor(seat) {
  const list = h("ul.tokenflip-list");
  const show = redrawn(list, (/** @type {Settings["reasons"]} */ reasons) =>
    reasons.map((reason) => {
      const others = reasons.filter((other) => other !== reason).map((other) => ({ ...other }));
      return h(
        "li.tokenflip-house-spend",
        h("strong", reason.name),
        h("span.tokenflip-price", price({ cost: reason.points, currency: "inspiration" })),
        commandButton(
          seat,
          t("Button.Remove"),
          { op: "configure", settings: { reasons: others } },
          { quiet: true, about: reason.name },
        ),
      );
    }),
  );
  const form = commandForm(seat, {
    op: "configure",
    about: {},
    fields: {
      name: textField(t("HouseRules.Reason"), { required: true, placeholder: t("HouseRules.ReasonHint") }),
      points: numberField(t("HouseRules.Points"), { required: true, min: 0, start: 1 }),
    },
    command: ({ name, points }, view) => ({
      settings: { reasons: [...view.settings.reasons, { name, points }] },
    }),
    submit: t("HouseRules.AddReason"),
  });
  return live(seat, "tokenflip-stack", [h("small", SETTINGS.reasons.help), list, form], (view) =>
    show(view.settings.reasons),
  );
}
