/** @import { Npc, View } from "../../client/types.js" */
import { bondField } from "../forms/shared.js";
import { t } from "../i18n.js";
import { commandButton } from "../kit/buttons.js";
import { checkField, choiceField, selectField, textField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { choices, seatName } from "../names.js";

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
        options: choices("tier"),
        start: (view) => npc(view)?.tier,
      }),
      reaction: selectField(t("Form.set_npc.Reaction"), {
        options: choices("reaction"),
        start: (view) => npc(view)?.reaction ?? "indifferent",
      }),
      bond: bondField(seat, "reaction", { start: (view) => npc(view)?.bond }),
      hidden: checkField(t("Dm.Hidden"), {
        hint: t("Dm.HiddenHint"),
        start: (view) => id === undefined || npc(view)?.hidden,
      }),
      forget: choiceField(t("Form.set_npc.Forget"), {
        many: true,
        when: (view) => moved(view).length,
        options: (view) => moved(view).map((player) => [player, seatName(view, player)]),
      }),
    },
    about: { npc: id },
    confirm: ({ name }) => id === undefined && isListed(seat.view, name) && t("Dm.NpcListed", { name }),
    actions:
      id !== undefined &&
      commandButton(seat, t("Button.Remove"), { op: "remove_npc", npc: id }, { confirm: true }),
  });
}

/**
 * The rules take a known name for that same NPC, which someone adding a second guard would not expect.
 * @param {View} view
 * @param {string} name
 */
function isListed({ npcs }, name) {
  return Object.values(npcs).some((npc) => !npc.name.localeCompare(name, undefined, { sensitivity: "base" }));
}

/**
 * What the players have read cannot be taken back, so the DM sees it first, and can take a secret out of the name.
 * @param {import("../../client/seat.js").Seat} seat
 * @param {string} npc
 * @param {import("../kit/form.js").FormOptions} options
 */
export function revealForm(seat, npc, options) {
  return commandForm(seat, {
    ...options,
    op: "set_npc",
    quoted: true,
    submit: t("Dm.RevealNow"),
    fields: {
      name: textField(t("Dm.RevealAs"), { required: true, start: (view) => view.npcs[npc]?.name }),
    },
    about: { npc, hidden: false },
    command({ name }, view) {
      const { tier, reaction, bond } = view.npcs[npc] ?? {};
      return { name, tier, reaction, bond };
    },
  });
}
