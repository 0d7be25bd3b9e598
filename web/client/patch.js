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

/** @param {unknown} value */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
