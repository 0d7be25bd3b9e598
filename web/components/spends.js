/** @import { Seat } from "../client/seat.js" */
/** @import { FormOptions } from "./kit/form.js" */
import { h } from "./dom.js";
import { spendForm } from "./forms/spends.js";
import { guided } from "./guide.js";
import { menu } from "./kit/menu.js";

/**
 * A button for each of this seat's options that is not bought for a roll. It says what the option does and costs.
 * @param {Seat} seat
 * @param {{options?: (op: string) => FormOptions | undefined}} [host] `options` is asked as a form opens.
 */
export function spendMenu(seat, { options } = {}) {
  return guided(seat, "tokenflip-spends", (guide, inUse) => {
    const items = guide.options
      .filter((option) => option.mine && !option.on_roll)
      .map((option) => ({
        label: option.name,
        hint: h("span", h("b", option.price), " ", option.help),
        open: (/** @type {() => void} */ onDone) => [
          // On a phone, the button that opened it has scrolled away.
          h("strong", option.name),
          inUse(spendForm(seat, option, guide, { ...options?.(option.op), onDone })),
        ],
      }));
    return items.length > 0 && menu(seat, items);
  });
}
