/** @import { Seat } from "../client/seat.js" */
/** @import { Proposal } from "../client/types.js" */
import { h, keyed } from "./dom.js";
import { burdenField, degreeField, gradeFields } from "./forms/shared.js";
import { t } from "./i18n.js";
import { commandButton } from "./kit/buttons.js";
import { numberField, textField } from "./kit/fields.js";
import { commandForm } from "./kit/form.js";
import { live } from "./kit/live.js";

/**
 * Alterations and claims that wait for the DM. Hidden while there are none.
 * @param {Seat} seat
 */
export function proposals(seat) {
  const list = h("ul.tokenflip-stack");
  const show = keyed(list, (id, /** @type {Proposal} */ proposal) => ({
    element: h(
      "li.tokenflip-proposal.tokenflip-stack",
      h("p", h("small", t(seat.role === "dm" ? "Proposal.Yours" : "Proposal.Waiting")), proposal.text),
      proposal.story && h("q", proposal.story),
      seat.role === "dm" && approvalForm(seat, id, proposal),
      seat.player === proposal.player &&
        h(
          "div.tokenflip-actions",
          commandButton(seat, t("Proposal.Withdraw"), { op: "withdraw", proposal: id }),
        ),
    ),
  }));
  const element = live(seat, "tokenflip-proposals", list, (view) => {
    const pending = Object.entries(view.proposals);
    element.hidden = !pending.length;
    show(pending);
  });
  return element;
}

/**
 * @param {Seat} seat
 * @param {string} id
 * @param {Proposal} proposal
 */
function approvalForm(seat, id, proposal) {
  return commandForm(seat, {
    op: "approve",
    quoted: true,
    more: t("Proposal.Regrade"),
    fields:
      proposal.kind === "claim"
        ? { degree: degreeField({ start: proposal.degree, folded: true }) }
        : alterationFields(proposal),
    command: (values) => ({ proposal: id, ...values }),
    actions: commandButton(seat, t("Proposal.Reject"), { op: "reject", proposal: id }),
  });
}

/** @param {Proposal & {kind: "alteration"}} proposal */
function alterationFields(proposal) {
  const { cause, effect } = gradeFields(proposal);
  return {
    narration: textField(t("Proposal.Narration"), { placeholder: t("Proposal.NarrationHint") }),
    cause: { ...cause, folded: true },
    effect: { ...effect, folded: true },
    surcharge: numberField(t("Proposal.Surcharge"), { min: 0, folded: true }),
    burden: burdenField(proposal.player, { start: proposal.burden, folded: true }),
  };
}
