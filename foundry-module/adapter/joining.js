/**
 * How a browser gets its seat. The world holds only the table's public address. A GM pastes the DM link. A player's
 * browser makes its own key and publishes a pairing code for it, which `roster.js` registers and then clears.
 */
/** @import { Link } from "../../web/client/link.js" */
import { Connection } from "../../web/client/connection.js";
import { randomId } from "../../web/client/link.js";
import { pairingCode } from "../../web/client/pairing.js";
import { recall, remember } from "./storage.js";
import { table } from "./table.js";

const WRONG_KEY = 4401;
const PAIR_AGAIN_MS = 5000;

/** A key is kept for one address, so a changed setting never sends it to another server. */
const keyFor = (/** @type {string} */ url) => `${game.user.isGM ? "dm" : "player"}:${url}`;

export const address = () => game.settings.get("tokenflip", "address");

export function registerAddress() {
  game.settings.register("tokenflip", "address", {
    scope: "world",
    config: false,
    type: String,
    default: "",
    onChange: connect,
  });
}

export function joinTable() {
  table.on("state", () => {
    const { connection } = table;
    if (game.user.isGM || !connection) return;
    const held = recall(keyFor(connection.url));
    if (connection.state === "online") remember(keyFor(connection.url), { ...held, seated: true });
    else if (connection.trouble?.code !== WRONG_KEY) return;
    // A key that once worked was ended by the DM, and pairing again unasked would overrule them.
    else if (held.seated) table.take({ waiting: "Unseated" });
    else askForSeat({ url: connection.url, key: held.key });
  });
  Hooks.on("updateUser", (user, changed) => {
    if (user.isSelf && table.waiting === "Pairing" && changed.flags?.tokenflip?.pairing === null) connect();
  });
  connect();
}

/** @param {Link} link One that the server has accepted as the DM's. */
export async function adoptLink({ url, key }) {
  remember(keyFor(url), { key });
  if (url === address()) connect();
  else await game.settings.set("tokenflip", "address", url);
}

export function pairAfresh() {
  remember(keyFor(address()), null);
  connect();
}

function connect() {
  const url = address();
  if (url && !game.user.isGM && !recall(keyFor(url))) remember(keyFor(url), { key: randomId() });
  const key = recall(keyFor(url))?.key;
  const player = game.user.isGM ? undefined : game.user.id;
  table.take(key ? { connection: new Connection({ url, key, player }) } : { waiting: "NoTable" });
}

/** @param {Link} link */
async function askForSeat(link) {
  table.take({ waiting: "Pairing" });
  try {
    await game.user.setFlag("tokenflip", "pairing", { address: link.url, code: await pairingCode(link) });
  } catch (error) {
    console.warn("Tokenflip | Pairing failed, and will be tried again.", error);
    setTimeout(connect, PAIR_AGAIN_MS);
  }
}
