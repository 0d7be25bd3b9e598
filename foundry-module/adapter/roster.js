/** The GM's browser seats Foundry's players, registers their pairing codes, and passes on their sheets' levels. */
/** @import { Connection } from "../../web/client/connection.js" */
/** @import { Step } from "./duty.js" */
import { Refusal } from "../../web/client/refusal.js";
import { characterOf } from "./characters.js";
import { isDown } from "./dnd5e/death-save.js";
import { isInspired, levelOf } from "./dnd5e/sheet.js";
import { ownerThenGms, seeTo } from "./duty.js";
import { table } from "./table.js";
import { asName, warn } from "./text.js";

const SHEET_HOOKS = /** @type {const} */ ([
  "createUser",
  "updateUser",
  "createActor",
  "updateActor",
  "createItem",
  "updateItem",
  "deleteItem",
]);

/** @type {Map<string, string>} What each player's sheet said when it was last passed on. */
const passedOn = new Map();
/** @type {WeakSet<Actor>} */
const askedAbout = new WeakSet();

export function keepRoster() {
  const review = () =>
    game.users.forEach((user) => seeTo(`seat ${user.id}`, ownerThenGms(), () => nextStep(user)));
  for (const hook of SHEET_HOOKS) Hooks.on(hook, review);
  table.on("change", ({ entries, welcome }) => {
    // A sheet that the server turned down before a death may be the heir's.
    if (!welcome && entries[0].op !== "character_died") return;
    passedOn.clear();
    review();
  });
}

/**
 * @param {User.Stored} user
 * @returns {Step | undefined}
 */
function nextStep(user) {
  if (!table.live || user.isGM) return;
  const { connection, view } = table.live;
  const { pairing, seatedAt } = user.flags.tokenflip ?? {};
  const code = pairing?.address === connection.url && pairing.code;
  const seated = view.players[user.id];
  if (seated && code) return () => register(connection, user, code);
  // The mark keeps a player whom the DM removed from being seated again, until they ask.
  if (seated && seatedAt !== connection.url)
    return () => user.setFlag("tokenflip", "seatedAt", connection.url);

  const sheet = characterOf(user);
  if (!sheet) return;
  const [name, level] = [asName(sheet.name), levelOf(sheet)];
  if (!seated) {
    if (!code && seatedAt === connection.url) return;
    const character = { name, level: level || 1 };
    // From now on the sheet's box follows the table, so a tick that it already has must come along.
    const inspiration = view.settings.stacking && isInspired(sheet) ? 1 : undefined;
    const player = { player: user.id, name: asName(user.name), character, inspiration };
    return () => suggest(connection, { op: "seat_player", ...player });
  }

  const reading = JSON.stringify([sheet.id, name, level]);
  const held = JSON.stringify([seated.character.sheet, seated.character.name, seated.character.level]);
  if (!level || reading === held || reading === passedOn.get(user.id)) return;
  // If this is an heir's sheet, following it now would make the heir the one who dies.
  const former = seated.character.sheet !== sheet.id && game.actors.get(seated.character.sheet ?? "");
  if (former && isDown(former)) return askAboutDeath(former, sheet);
  return async () => {
    await suggest(connection, { op: "follow_sheet", player: user.id, sheet: sheet.id, name, level });
    return passedOn.set(user.id, reading);
  };
}

/**
 * @param {Actor} former
 * @param {Actor} next
 * @returns {Step | undefined}
 */
function askAboutDeath(former, next) {
  if (askedAbout.has(former)) return;
  return async () => {
    warn("ConfirmDeath", { former: former.name, next: next.name });
    return askedAbout.add(former);
  };
}

/**
 * @param {Connection} connection
 * @param {User.Stored} user
 * @param {string} code
 */
async function register(connection, user, code) {
  await connection.request({ type: "register", player: user.id, code });
  await user.setFlag("tokenflip", "pairing", null);
  return true;
}

/**
 * The server answers `no_effect` when another GM was first, or when it is not safe to follow a sheet.
 * @param {Connection} connection
 * @param {import("../../web/client/types.js").Command} command
 */
async function suggest(connection, command) {
  try {
    await connection.command(command);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "no_effect")) throw error;
  }
  return true;
}
