/** @import { Seat } from "../client/seat.js" */
/** @import { Proposal, Quote } from "../client/types.js" */
/** @import { Field } from "./kit/fields.js" */
import { h, keyed, redrawn } from "./dom.js";
import { burdenField, degreeField, gradeFields } from "./forms/shared.js";
import { counted, explain, t } from "./i18n.js";
import { commandButton } from "./kit/buttons.js";
import { numberField, selectField, textField } from "./kit/fields.js";
import { commandForm } from "./kit/form.js";
import { inquiry } from "./kit/inquiry.js";
import { live } from "./kit/live.js";
import { choices } from "./names.js";

/** Each one shown costs a quote at every update. */
const MOST_SHOWN = 8;

/** @typedef {(proposal: Proposal) => {challenge?: number} | undefined} Preset What a host knows of a proposal's NPC. */

/**
 * Alterations, flashbacks and claims that wait for the DM. Hidden while there are none.
 * @param {Seat} seat
 * @param {{preset?: Preset}} [host]
 */
export function proposals(seat, { preset } = {}) {
  const list = h("ul.tokenflip-stack");
  const show = keyed(list, (id, /** @type {Proposal} */ proposal) => ({
    element: h(
      "li.tokenflip-proposal.tokenflip-stack",
      terms(seat, id, proposal),
      proposal.story && h("q", proposal.story),
      seat.role === "dm" && approvalForm(seat, id, proposal, preset?.(proposal)?.challenge ?? undefined),
      seat.player === proposal.player &&
        h(
          "div.tokenflip-actions",
          commandButton(seat, t("Proposal.Withdraw"), { op: "withdraw", proposal: id }),
        ),
    ),
  }));
  const rest = h("p.tokenflip-empty");
  const showRest = redrawn(rest, (/** @type {number} */ count) => counted("Proposal.More", count));
  const element = live(seat, "tokenflip-proposals tokenflip-stack", [list, rest], (view) => {
    const pending = Object.entries(view.proposals);
    const own = pending.filter(([, { player }]) => player === seat.player).slice(0, MOST_SHOWN);
    const shown = pending.filter((each, place) => place < MOST_SHOWN || own.includes(each));
    element.hidden = !pending.length;
    rest.hidden = shown.length === pending.length;
    showRest(pending.length - shown.length);
    show(shown);
  });
  return element;
}

/**
 * A proposal in words, at today's price. The pool may have changed since it was made, and with it what is stolen.
 * @param {Seat} seat
 * @param {string} id
 * @param {Proposal} proposal
 */
function terms(seat, id, proposal) {
  const isDm = seat.role === "dm";
  const line = h("p");
  const draw = redrawn(line, (/** @type {{text: string, obstacle?: string}} */ { text, obstacle }) => [
    h("small", t(isDm ? "Proposal.Yours" : "Proposal.Waiting")),
    text,
    obstacle && h("small", { "data-tone": "bad" }, obstacle),
  ]);
  const element = live(seat, "tokenflip-terms", line, () => inquire(id, seat.connection.seq));
  const inquire = inquiry(seat, element, {
    ask: () => seat.connection.request({ type: "quote", proposal: id }),
    show(/** @type {Quote | undefined} */ quote, refusal) {
      // The DM's form has the obstacle in its preview.
      draw({ text: quote?.text ?? proposal.text, obstacle: refusal && !isDm ? explain(refusal) : undefined });
    },
  });
  draw({ text: proposal.text });
  return element;
}

/**
 * @param {Seat} seat
 * @param {string} id
 * @param {Proposal} proposal
 * @param {number} [challenge]
 */
function approvalForm(seat, id, proposal, challenge) {
  return commandForm(seat, {
    op: "approve",
    about: { proposal: id },
    quoted: true,
    more: t(proposal.kind === "flashback" ? "Proposal.Narrate" : "Proposal.Regrade"),
    fields: regradingFields(proposal, challenge),
    command: (values) => ({ ...values, challenge: values.tier ? undefined : challenge }),
    actions: commandButton(seat, t("Proposal.Reject"), { op: "reject", proposal: id }),
  });
}

/**
 * @param {Proposal} proposal
 * @param {number} [challenge]
 * @returns {Record<string, Field>}
 */
function regradingFields(proposal, challenge) {
  if (proposal.kind === "claim") return { degree: degreeField({ start: proposal.degree, folded: true }) };
  if (proposal.kind === "flashback")
    return {
      tier: tierField(proposal.name, challenge),
      narration: textField(t("Proposal.Narration"), { folded: true }),
    };
  const { cause, effect } = gradeFields(proposal);
  return {
    narration: textField(t("Proposal.Narration"), { placeholder: t("Proposal.NarrationHint") }),
    cause: { ...cause, folded: true },
    effect: { ...effect, folded: true },
    surcharge: numberField(t("Proposal.Surcharge"), { min: 0, folded: true }),
    burden: burdenField(proposal.player, { start: proposal.burden, folded: true }),
  };
}

/**
 * Left as it is, it sends no tier, and the rules decide.
 * @param {string} name
 * @param {number} [challenge]
 */
function tierField(name, challenge) {
  const usual = challenge === undefined ? t("Proposal.AsProposed") : t("Proposal.ByChallenge", { challenge });
  return selectField(t("Proposal.Tier", { name }), { options: [["", usual], ...choices("tier")] });
}
