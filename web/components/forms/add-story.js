import { commandForm } from "../kit/form.js";
import { storyField } from "./shared.js";

/**
 * Tell the story of a spend that is already in the ledger.
 * @param {import("../../client/seat.js").Seat} seat
 * @param {number} entry
 * @param {import("../kit/form.js").FormOptions} [options]
 */
export function addStoryForm(seat, entry, options) {
  return commandForm(seat, {
    ...options,
    op: "add_story",
    fields: { story: storyField("add_story", { required: true }) },
    about: { entry },
  });
}
