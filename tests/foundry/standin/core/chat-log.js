/** The sidebar's chat, and pop-outs. As in Foundry, an edited message is drawn afresh and its old element dropped. */
import { Collection } from "./documents.js";
import { Hooks } from "./hooks.js";

export function drawChatLog() {
  const post = (/** @type {any} */ message) => {
    const card = message.renderHTML();
    document.querySelector("#chat")?.append(card);
    card.scrollIntoView();
  };
  new Collection("ChatMessage").forEach(post);
  Hooks.on("createChatMessage", post);
  Hooks.on("updateChatMessage", redraw);
  Hooks.on("deleteChatMessage", (/** @type {any} */ { id }) =>
    document.querySelectorAll(`.chat-message[data-message-id="${id}"]`).forEach((card) => card.remove()),
  );
}

/** @param {any} message */
export function redraw(message) {
  for (const card of document.querySelectorAll(`.chat-message[data-message-id="${message.id}"]`))
    card.replaceWith(message.renderHTML());
}

/** @param {any} message */
export function popOut(message) {
  const window = Object.assign(document.createElement("div"), { className: "application chat-popout" });
  window.append(message.renderHTML());
  document.body.append(window);
}
