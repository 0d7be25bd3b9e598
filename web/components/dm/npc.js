/** @import { Npc, View } from "../../client/types.js" */
import { bondField } from "../forms/shared.js";
import { t } from "../i18n.js";
import { commandButton } from "../kit/buttons.js";
import { choiceField, selectField, textField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { choices, idFor, seatName } from "../names.js";

/**
 * @param {import("../../client/seat.js").Seat} seat
 * @param {string | undefined} id Nothing, for a new NPC.
 * @param {import("../kit/form.js").FormOptions} [options]
 */
export function npcForm(seat, id, options) {
  /** @type {(view: View) => Npc | undefined} */
  const npc = (view) => (id === undefined ? undefined : view.npcs[id]);
  const moved = (/** @type {View} */ view) => Object.keys(npc(view)?.toward ?? {});
  return commandForm(seat, {
    ...options,
    op: "set_npc",
    fields: {
      name: textField(t("Field.Name"), { required: true, start: (view) => npc(view)?.name }),
      tier: selectField(t("Field.Tier"), {
        narrow: true,
        options: choices("Tier"),
        start: (view) => npc(view)?.tier,
      }),
      reaction: selectField(t("Form.set_npc.Reaction"), {
        narrow: true,
        options: choices("Reaction"),
        start: (view) => npc(view)?.reaction ?? "indifferent",
      }),
      bond: bondField(seat, "reaction", { start: (view) => npc(view)?.bond }),
      forget: choiceField(t("Form.set_npc.Forget"), {
        many: true,
        when: (view) => moved(view).length,
        options: (view) => moved(view).map((player) => [player, seatName(view, player)]),
      }),
    },
    command: (values, view) => ({ npc: id ?? idFor(values.name, Object.keys(view.npcs)), ...values }),
    actions:
      id !== undefined &&
      commandButton(seat, t("Button.Remove"), { op: "remove_npc", npc: id }, { confirm: true }),
  });
}
