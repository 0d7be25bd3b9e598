/**
 * A stand-in for Foundry, written from its published types and dnd5e's source. It loads the module as its manifest
 * says, and throws on anything that it does not implement. `../world.py` is its server.
 */
import { drawChatLog } from "./core/chat-log.js";
import { join } from "./core/documents.js";
import { game, globals } from "./core/game.js";
import { Hooks } from "./core/hooks.js";
import { strings } from "./core/utils.js";

Object.assign(globalThis, globals);
// A page served over plain HTTP has neither.
for (const name of ["randomUUID", "subtle"]) Reflect.deleteProperty(Crypto.prototype, name);

await import("./dnd5e/system.js");
await import("./dnd5e/api.js");
await join();
if (game.modules.get("midi-qol")) await import("./modules/midi-qol.js");

if (game.modules.get("tokenflip")?.active) {
  const fetchJson = async (/** @type {string} */ path) => (await fetch(`/modules/tokenflip/${path}`)).json();
  const manifest = await fetchJson("module.json");
  for (const { path } of manifest.languages) strings.load(await fetchJson(path));
  for (const path of manifest.styles) {
    const link = Object.assign(document.createElement("link"), {
      rel: "stylesheet",
      href: `/modules/tokenflip/${path}`,
    });
    await new Promise((onload, onerror) => document.head.append(Object.assign(link, { onload, onerror })));
  }
  for (const path of manifest.esmodules) await import(`/modules/tokenflip/${path}`);
}

Hooks.callAll("init");
drawChatLog();
Hooks.callAll("ready");
document.body.dataset.ready = "true";
