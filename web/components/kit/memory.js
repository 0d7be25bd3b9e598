/** What a person has typed or chosen, kept across redraws, changes of seat and reloads. */

/** @import { Seat } from "../../client/seat.js" */

/** @type {Map<string, string | null>} Stands in for the browser's storage where that is full or switched off. */
const unstored = new Map();

/**
 * One JSON value, of one seat at one table.
 * @template [Value=any]
 * @param {Seat} seat
 * @param {string} name
 * @param {{draft?: boolean}} [options] A draft is forgotten when the browser's tab is closed.
 * @returns {{get: () => Value | undefined, set: (value: Value | undefined) => void}}
 */
export function remembered(seat, name, { draft = false } = {}) {
  const { url, you } = seat.connection;
  const key = `tokenflip:${JSON.stringify([url, you?.player ?? you?.role, seat.as, name, draft])}`;
  const storage = () => (draft ? sessionStorage : localStorage);
  return {
    get() {
      try {
        return (
          JSON.parse((unstored.has(key) ? unstored.get(key) : storage().getItem(key)) ?? "null") ?? undefined
        );
      } catch {
        return undefined;
      }
    },
    set(value) {
      const text = value === undefined ? null : JSON.stringify(value);
      try {
        if (text === null) storage().removeItem(key);
        else storage().setItem(key, text);
        unstored.delete(key);
      } catch {
        unstored.set(key, text);
      }
    },
  };
}
