/** @import { Seat } from "../../client/seat.js" */
/** @import { Field } from "./fields.js" */
import { remembered } from "./memory.js";

/**
 * Knows which of a form's fields the user has edited, and puts their edits back when the form is built again.
 * @param {Seat} seat
 * @param {Record<string, Field>} fields
 * @param {string} [form] What to remember them under. Without it they last only as long as the fields.
 */
export function drafts(seat, fields, form) {
  /** @type {Set<Field>} */
  const edited = new Set();
  const entries = Object.entries(fields).map(([name, field]) => {
    const memory = form ? remembered(seat, `${form}.${name}`, { draft: !field.keep }) : undefined;
    const entered = () => (field.draft ?? field).read() ?? null;
    const stored = memory?.get();
    if (stored) {
      edited.add(field);
      (field.draft ?? field).write(stored.entered ?? undefined);
    }
    field.element.addEventListener("input", () => {
      edited.add(field);
      memory?.set({ entered: entered() });
    });
    return { field, memory, snapshot: () => JSON.stringify(entered()) };
  });

  return {
    has: (/** @type {Field} */ field) => edited.has(field),

    /** Returns the way to forget what is being sent. Whatever is typed while the answer is on its way stays. */
    sending() {
      const sent = entries.map(({ snapshot }) => snapshot());
      return () =>
        entries.forEach(({ field, memory, snapshot }, index) => {
          if (field.keep || snapshot() !== sent[index]) return;
          edited.delete(field);
          memory?.set(undefined);
        });
    },
  };
}
