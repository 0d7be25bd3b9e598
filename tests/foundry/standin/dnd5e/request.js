/** A group check's card. It is written to when a member rolls, and never when that roll changes. */
/** @import { ChatMessage } from "../core/documents.js" */
import { fromUuid } from "../core/documents.js";
import { game } from "../core/game.js";
import { Hooks } from "../core/hooks.js";

/** @typedef {{actor: string, result?: string}} Asked */

/** @param {ChatMessage} request */
export function requestHtml(request) {
  const rows = request.system.targets.map((/** @type {Asked} */ { actor, result = "" }) => {
    const roll = game.messages.get(result)?.rolls[0];
    const status = roll ? `${roll.total} ${roll.isSuccess ? "success" : "failure"}` : "";
    return `<li data-uuid="${actor}">${fromUuid(actor).name} <span class="status">${status}</span></li>`;
  });
  return `<ul class="targets">${rows.join("")}</ul>`;
}

Hooks.on("createChatMessage", (/** @type {ChatMessage} */ message) => {
  const { actorUuid, requestId } = message.flags.dnd5e?.requestResult ?? {};
  if (!requestId || game.user !== game.users.filter(({ isGM, active }) => isGM && active)[0]) return;
  const request = game.messages.get(requestId);
  const targets = request.system.targets.map((/** @type {Asked} */ asked) =>
    asked.actor === actorUuid ? { ...asked, result: message.id } : asked,
  );
  request.update({ "system.targets": targets });
});
