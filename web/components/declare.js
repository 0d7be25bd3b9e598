/** @import { Seat } from "../client/seat.js" */
/** @import { Offer, RollSpend, Upcoming } from "../client/types.js" */
import { h, redrawn } from "./dom.js";
import { t } from "./i18n.js";
import { inquiry } from "./kit/inquiry.js";
import { live } from "./kit/live.js";
import { remembered } from "./kit/memory.js";
import { offerFace, offerGroup, offerKey, spendOf, storyInput } from "./offer.js";

/**
 * Spends to tick before a roll. Nothing is paid until they travel with its report.
 * @param {Seat} seat
 * @param {Upcoming} upcoming
 * @param {object} [options]
 * @param {boolean} [options.compact]
 * @param {boolean} [options.lasting] What is ticked outlasts a reload, until `forget` is called.
 */
export function declarePicker(seat, upcoming, { compact = false, lasting = false } = {}) {
  /** @type {ReturnType<typeof remembered<{offers: Offer[], story?: string}>> | undefined} */
  const draft = lasting ? remembered(seat, "declared", { draft: true }) : undefined;
  const earlier = draft?.get();
  let offers = earlier?.offers ?? [];
  /** @type {Map<string, RollSpend>} By spend, since one size of Boost replaces another. */
  let ticked = new Map();
  const story = storyInput(seat);
  const group = offerGroup(seat, { label: t("Roll.Declare"), compact, control: tickBox }, story.input);

  /** @param {RollSpend} command */
  function isTicked(command) {
    const chosen = ticked.get(spendOf(command));
    return !!chosen && offerKey(chosen) === offerKey(command);
  }

  /** @param {Offer} offer */
  function tickBox({ command }) {
    const box = h("input", { type: "checkbox", "data-op": command.op, oninput });
    const face = h("span.tokenflip-contents");
    const draw = redrawn(face, offerFace);

    function oninput() {
      if (box.checked) ticked.set(spendOf(command), command);
      else ticked.delete(spendOf(command));
      render();
    }

    /** @param {Offer} offer */
    function show(offer) {
      box.checked = isTicked(command);
      box.disabled = !!offer.why_not && !box.checked;
      draw(offer);
    }

    return { element: h("label.tokenflip-offer", box, face), show };
  }

  function keep() {
    draft?.set({ offers: offers.filter(({ command }) => isTicked(command)), story: story.read() });
  }

  function forget() {
    draft?.set(undefined);
  }

  function render() {
    story.input.hidden = !ticked.size;
    group.show(offers);
  }

  /** @param {RollSpend[]} commands */
  function setDeclared(commands) {
    ticked = new Map(commands.map((command) => [spendOf(command), command]));
    story.write(commands[0]?.story ?? "");
    render();
  }

  const element = live(seat, "tokenflip-declare", group.element, () => inquire(upcoming));
  const inquire = inquiry(seat, element, {
    ask: (/** @type {Upcoming} */ question) => seat.offers({ upcoming: question }),
    show(answer = []) {
      const spends = answer.map(({ command }) => spendOf(command));
      const keys = answer.map(({ command }) => offerKey(command));
      for (const spend of ticked.keys()) if (!spends.includes(spend)) ticked.delete(spend);
      // A tick outlasts a dip in the pool: if it cannot be paid when the die falls, the roll will say so.
      const kept = offers.filter(({ command }) => isTicked(command) && !keys.includes(offerKey(command)));
      offers = [...answer, ...kept];
      if (draft?.get()) keep();
      render();
    },
  });
  element.addEventListener("input", keep);
  setDeclared(offers.map(({ command }) => ({ ...command, story: earlier?.story })));

  return Object.assign(element, {
    /** @returns {RollSpend[]} */
    declared: () => [...ticked.values()].map((command) => ({ ...command, story: story.read() })),
    setDeclared,
    forget,
    clear() {
      forget();
      setDeclared([]);
    },
    /** @param {Upcoming} next */
    setUpcoming(next) {
      upcoming = next;
      inquire(upcoming);
    },
  });
}
