/** @import { Seat } from "../../client/seat.js" */
/** @import { View } from "../../client/types.js" */
/** @import { FormOptions } from "../kit/form.js" */
import { alterSceneForm } from "./alter-scene.js";
import { claimForm } from "./claim.js";
import { flashbackForm } from "./flashback.js";
import { giveForm } from "./give.js";
import { planForm } from "./plan.js";

/**
 * `applies` only keeps a pointless form out of the menu. What may be done is the server's to say.
 * @typedef {{(seat: Seat, options?: FormOptions): HTMLElement, applies: (seat: Seat, view: View) => boolean}} SpendForm
 */

/** The spends that are not made on a roll, by op. Each may have its words under `Form.<op>` in the language file. */
export const SPEND_FORMS = {
  plan: planForm,
  flashback: flashbackForm,
  alter_scene: alterSceneForm,
  claim: claimForm,
  give: giveForm,
};
