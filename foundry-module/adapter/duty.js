/**
 * Many browsers hear of each change, and one should write it into Foundry. Those who may stand in line: the first
 * acts at once, and each of the rest only if the job is still undone a little later. So a GM who drops out, or who
 * is in Foundry but cut off from the table, delays a job and never loses it. Every job must be safe to do twice.
 */
import { Refusal } from "../../web/client/refusal.js";
import { warn } from "./text.js";
import { pause } from "./waiting.js";

/** @typedef {() => Promise<unknown>} Step Resolves to something truthy if it took effect. */

const GRACE_MS = 2000;
const RETRY_MS = 1000;
const ATTEMPTS = 3;

/** @type {Set<string>} */
const underWay = new Set();

/**
 * The connected users who should see to something, in the same order on every browser.
 * @param {User | null} [owner] Comes before the GMs.
 */
export function ownerThenGms(owner) {
  const gms = game.users.filter((user) => user.isGM).sort(byId);
  return [...new Set([owner, game.users.activeGM, ...gms])].filter((user) => user?.active);
}

export function gmsThenPlayers() {
  return [...new Set([...ownerThenGms(), ...game.users.filter((user) => user.active).sort(byId)])];
}

/**
 * @param {string} job A name, so that this browser never runs a job beside itself.
 * @param {unknown[]} line From `ownerThenGms` or `gmsThenPlayers`.
 * @param {() => Step | undefined} nextStep What is left to do, judged afresh each time.
 */
export async function seeTo(job, line, nextStep) {
  const place = line.indexOf(game.user);
  if (place < 0 || underWay.has(job) || !nextStep()) return;
  underWay.add(job);
  try {
    if (place) await pause(place * GRACE_MS);
    for (let failures = 0, step; (step = nextStep());) {
      if (await step().catch((error) => complain(job, error))) continue;
      if (++failures === ATTEMPTS) return warn("WriteFailed");
      await pause(RETRY_MS);
    }
  } finally {
    underWay.delete(job);
  }
}

/**
 * @param {string} job
 * @param {unknown} error A refusal is no fault: another browser has usually got there first.
 */
function complain(job, error) {
  console[error instanceof Refusal ? "warn" : "error"](`Tokenflip | ${job}`, error);
}

/**
 * A Foundry id that every browser works out alike, so that two of them cannot both create the document.
 * @param {string} url The table's address.
 * @param {string} name
 */
export function documentId(url, name) {
  let hash = 0xcbf29ce484222325n; // FNV-1a: a page on plain HTTP has no crypto.subtle.
  for (const byte of new TextEncoder().encode(`${url.split("/").at(-1)}/${name}`))
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, "0");
}

/**
 * @param {User.Stored} a
 * @param {User.Stored} b
 */
function byId(a, b) {
  return a.id < b.id ? -1 : 1;
}
