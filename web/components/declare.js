/** @import { Seat } from "../client/seat.js" */
/** @import { Command, Offer, Upcoming } from "../client/types.js" */
import { h, keyed, redrawn } from "./dom.js";
import { t } from "./i18n.js";
import { inquiry } from "./kit/inquiry.js";
import { live } from "./kit/live.js";
import { byCommand, offerFace, offerKey, storyInput } from "./offer.js";

/**
 * Spends to tick before a roll. Nothing is paid until they travel with its report.
 * @param {Seat} seat
 * @param {Upcoming} upcoming
 */
export function declarePicker(seat, upcoming) {
  /** @type {Offer[]} */
  let offers = [];
  /** @type {Map<string, Command>} By op, since one size of Boost replaces another. */
  let ticked = new Map();
  const story = storyInput();
  const list = h("div.tokenflip-contents");
  const group = h(
    "div.tokenflip-offers",
    { role: "group", "aria-label": t("Roll.Declare") },
    list,
    story.input,
  );

  /** @param {Command} command */
  function isTicked(command) {
    const chosen = ticked.get(command.op);
    return !!chosen && offerKey(chosen) === offerKey(command);
  }

  const showList = keyed(list, (_key, /** @type {Offer} */ { command }) => {
    const box = h("input", { type: "checkbox", "data-op": command.op, oninput });
    const face = h("span.tokenflip-contents");
    const draw = redrawn(face, offerFace);

    function oninput() {
      if (box.checked) ticked.set(command.op, command);
      else ticked.delete(command.op);
      render();
    }

    /** @param {Offer} offer */
    function show(offer) {
      box.checked = isTicked(command);
      box.disabled = !!offer.why_not && !box.checked;
      draw(offer);
    }

    return { element: h("label.tokenflip-offer", box, face), show };
  });

  function render() {
    group.hidden = !offers.length;
    story.input.hidden = !ticked.size;
    showList(byCommand(offers));
  }

  /** @param {Command[]} commands */
  function setDeclared(commands) {
    ticked = new Map(commands.map((command) => [command.op, command]));
    story.input.value = `${commands[0]?.story ?? ""}`;
    render();
  }

  const element = live(seat, "tokenflip-declare", group, () => inquire(upcoming));
  const inquire = inquiry(seat, element, {
    ask: (/** @type {Upcoming} */ question) => seat.offers({ upcoming: question }),
    show(answer = []) {
      const offered = new Map(byCommand(answer));
      for (const op of ticked.keys()) if (!answer.some(({ command }) => command.op === op)) ticked.delete(op);
      // A tick outlasts a dip in the pool: if it cannot be paid when the die falls, the roll will say so.
      offers = [
        ...answer,
        ...offers.filter(({ command }) => isTicked(command) && !offered.has(offerKey(command))),
      ];
      render();
    },
  });
  render();

  return Object.assign(element, {
    /** @returns {Command[]} */
    declared: () => [...ticked.values()].map((command) => ({ ...command, story: story.read() })),
    setDeclared,
    clear: () => setDeclared([]),
    /** @param {Upcoming} next */
    setUpcoming(next) {
      upcoming = next;
      inquire(upcoming);
    },
  });
}
