/** @import { Seat } from "../client/seat.js" */
/** @import { FormOptions } from "./kit/form.js" */
/** @import { MenuItem } from "./kit/menu.js" */
import { h } from "./dom.js";
import { SPEND_FORMS } from "./forms/index.js";
import { readable, wordsIfAny } from "./i18n.js";
import { menu } from "./kit/menu.js";

/**
 * A button for each spend that is not made on a roll.
 * @param {Seat} seat
 * @param {{options?: (op: string) => FormOptions | undefined}} [host] `options` is asked as a form opens.
 */
export function spendMenu(seat, { options } = {}) {
  /** @type {MenuItem[]} */
  const items = Object.entries(SPEND_FORMS).map(([op, form]) => ({
    label: wordsIfAny(`Form.${op}.Title`) ?? readable(op),
    hint: wordsIfAny(`Form.${op}.Hint`),
    applies: (view) => seat.role !== "viewer" && form.applies(seat, view),
    open: (onDone) => form(seat, { ...options?.(op), onDone }),
  }));
  return h("div.tokenflip-spends", menu(seat, items));
}
