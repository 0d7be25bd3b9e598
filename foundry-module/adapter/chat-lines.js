/** Tells the chat of what happens away from any roll's card. */
/** @import { Entry } from "../../web/client/types.js" */
import { documentId, gmsThenPlayers, seeTo } from "./duty.js";
import { table } from "./table.js";
import { asHtml } from "./text.js";

/** What the whole table will want to hear of. */
const NEWS = new Set([
  "start_session",
  "end_session",
  "plan",
  "flashback",
  "alter_scene",
  "end_alteration",
  "claim",
  "approve",
  "reject",
  "award",
  "give",
  "bear_burden",
  "character_died",
]);

/** @type {Set<string | null>} So that a line the GM deletes at once is not posted again by the next in line. */
const posted = new Set();

export function announceEntries() {
  Hooks.on("createChatMessage", (message) => posted.add(message.id));
  table.on("change", ({ view, before, entries, welcome }) => {
    for (const entry of entries) {
      if (entry.secret) continue;
      const reverted = entry.op === "end_round" && !welcome && view.alterations !== before?.alterations;
      const followsLine = [entry.undoes, entry.about].some((seq) => seq && wasPosted(seq));
      // A spend by hand has no card, and nor has a house spend that only tells a story.
      const cardless = entry.todo || (entry.op === "spend" && !entry.roll);
      if (NEWS.has(entry.op) || cardless || reverted || followsLine) announce(entry);
    }
  });
}

/** @param {number} seq */
const lineId = (seq) => documentId(table.connection?.url ?? "", `entry-${seq}`);

/** @param {number} seq */
const wasPosted = (seq) => posted.has(lineId(seq)) || game.messages.has(lineId(seq));

/** @param {Entry} entry */
function announce({ seq, text, story }) {
  const content = `<p>${asHtml(text)}</p>${story ? `<blockquote>${asHtml(story)}</blockquote>` : ""}`;
  const line = { _id: lineId(seq), content, speaker: { alias: "Tokenflip" } };
  const post = () => ChatMessage.create(line, { keepId: true });
  seeTo(`chat line ${seq}`, gmsThenPlayers(), () => (wasPosted(seq) ? undefined : post));
}
