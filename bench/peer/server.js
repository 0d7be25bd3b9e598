// The peer: a token flip on Socket.IO that is authenticated, validated, atomic, deduplicated and logged.
// It knows no rules. Its updates and log entries are padded to the size of Tokenflip's.

import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { createShardedAdapter } from "@socket.io/redis-adapter";
import { Redis } from "ioredis";
import { Server } from "socket.io";
import { inBatches, oneByOne } from "./stores.js";

const [port, redisPort, updateBytes, entryBytes] = process.argv.slice(2, 6).map(Number);
const batched = process.argv[6] === "batched";

const redis = new Redis(redisPort, "127.0.0.1", { enableAutoPipelining: !batched });
const store = (batched ? inBatches : oneByOne)(redis);

const http = createServer();
const io = new Server(http, {
  transports: ["websocket"],
  perMessageDeflate: false,
  serveClient: false,
  ...(batched ? {} : { adapter: createShardedAdapter(redis, redis.duplicate()) }),
});

io.engine.on("connection", (raw) => {
  raw.request = null; // Socket.IO's advice, to save memory.
});

io.use(async (socket, next) => {
  const { table, key } = socket.handshake.auth;
  if (!isName(table) || !isName(key)) return next(new Error("invalid"));
  const seat = await redis.hget(`${table}:keys`, createHash("sha256").update(key).digest("hex"));
  socket.data = { table, seat };
  next(seat ? undefined : new Error("forbidden"));
});

io.on("connection", async (socket) => {
  const { table } = socket.data;
  socket.join(table);
  socket.on("command", (frame) => flip(socket, frame));
  const [seq, pool] = await Promise.all([redis.llen(`${table}:log`), redis.hgetall(`${table}:pool`)]);
  socket.emit("message", { type: "welcome", seq, pool });
});

const padEntry = padder(entryBytes);
const padUpdate = padder(updateBytes - '42["message",]'.length);

/**
 * @param {import("socket.io").Socket} socket
 * @param {any} frame
 */
async function flip(socket, frame) {
  if (!isName(frame?.id) || !Number.isInteger(frame.seen) || !isName(frame.command?.op)) {
    socket.emit("message", { type: "refused", code: "invalid" });
    return;
  }
  const { id } = frame;
  const { table, seat: by } = socket.data;
  const [from, to] = by === "dm" ? ["dm", "players"] : ["players", "dm"];
  const at = Date.now();
  const entry = JSON.stringify(padEntry({ id, by, at, text: "" }));
  const [result, seq, left, gained] = await store(table, `${by}:${id}`, from, to, entry);

  if (result === "stored") {
    // As in Tokenflip, the update is the sender's acknowledgement too.
    const pool = by === "dm" ? { players: gained, dm: left } : { players: left, dm: gained };
    io.to(table).emit("message", padUpdate({ type: "update", seq, id, by, at, pool, text: "" }));
  } else if (result === "duplicate") {
    socket.emit("message", { type: "duplicate", id, seq });
  } else {
    socket.emit("message", { type: "refused", id, code: result });
  }
}

/** @param {unknown} value */
function isName(value) {
  return typeof value === "string" && value.length > 0 && value.length <= 64;
}

/**
 * Fills in `text` to bring a message to about this size. Only the first is measured, so that it costs nothing.
 * @param {number} bytes
 */
function padder(bytes) {
  let text;
  return (/** @type {{text: string}} */ message) => {
    text ??= Buffer.alloc(bytes - JSON.stringify(message).length, "x").toString();
    message.text = text;
    return message;
  };
}

http.listen({ port, host: "127.0.0.1", backlog: 1024 });
