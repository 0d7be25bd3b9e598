/**
 * Apply a JSON Merge Patch (RFC 7396) without touching `target`.
 *
 * Whatever the patch leaves alone keeps its identity, so `before.pool === after.pool` means "no change".
 * Objects have no prototype, because their keys are ids that users choose: "__proto__" is a key like any other.
 *
 * @param {any} target
 * @param {any} patch
 * @returns {any}
 */
export function mergePatch(target, patch) {
  if (!isObject(patch)) return patch;
  const merged = Object.assign(Object.create(null), isObject(target) ? target : null);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete merged[key];
    else merged[key] = mergePatch(merged[key], value);
  }
  return merged;
}

/**
 * Complete a resumed welcome's view, in whose `sections` a record that is `true` stands for the one already held.
 * @param {any} view Changed in place.
 * @param {any} held
 * @param {string[]} sections
 */
export function withKeptRecords(view, held, sections) {
  for (const section of sections)
    for (const [id, record] of Object.entries(view[section]))
      if (record === true) view[section][id] = held[section][id];
  return view;
}

/** @param {unknown} value */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
