/**
 * What the self-check rolls with: a character with a weapon and a spell, its token on a scene that nobody views, and
 * a combat. All are flagged, so that a run cut short by a reload is cleared away by the next.
 */
/* global getDocumentClass */
/** @import { Stage } from "./types.js" */
import { t } from "../../../web/components/i18n.js";
import { rehearse } from "../report.js";

const flagged = () => ({ flags: { tokenflip: { selfCheck: true } } });
const [ATTACK, SAVE] = ["tokenflipAttack0", "tokenflipSave000"];

const ITEMS = [
  { name: "Sword", type: "weapon", system: { activities: { [ATTACK]: { _id: ATTACK, type: "attack" } } } },
  {
    name: "Flame",
    type: "feat",
    system: {
      activities: {
        [SAVE]: {
          _id: SAVE,
          type: "save",
          save: { ability: ["dex"] },
          damage: { onSave: "half", parts: [{ number: 2, denomination: 6, types: ["fire"] }] },
        },
      },
    },
  },
];

/** @type {(documentName: "Actor" | "Scene" | "Combat", data: object) => Promise<any>} */
const create = (documentName, data) =>
  /** @type {any} */ (getDocumentClass(documentName)).create({ ...data, ...flagged() });

/**
 * @param {AbortSignal} signal Until it aborts, the character's rolls stay off the table, and are whispered to this GM.
 * @returns {Promise<Stage>}
 */
export async function setStage(signal) {
  const name = t("Foundry.Check.Actor");
  const actor = await create("Actor", { name, type: "character", items: structuredClone(ITEMS) });
  const scene = await create("Scene", { name, active: false, navigation: false });
  const [token] = await scene.createEmbeddedDocuments("Token", [
    { name, actorId: actor.id, actorLink: true },
  ]);
  const combat = await create("Combat", { scene: scene.id, active: false });
  const [combatant] = await combat.createEmbeddedDocuments("Combatant", [
    { actorId: actor.id, sceneId: scene.id, tokenId: token.id },
  ]);

  const hook = Hooks.on("preCreateChatMessage", (message) => {
    if (message.speaker.actor !== actor.id) return;
    const unheard = { whisper: [game.user.id], blind: false, sound: null };
    message.updateSource(/** @type {{}} */ ({ ...unheard, ...flagged() }));
  });
  signal.addEventListener("abort", () => Hooks.off("preCreateChatMessage", hook));

  /** @type {any[]} */
  const items = actor.items.contents;
  const [attack, save] = [ATTACK, SAVE].map(
    (id) => items.flatMap(({ system }) => system.activities?.get(id) ?? [])[0],
  );
  /** @type {Stage["reports"]} */
  const reports = [];
  rehearse(actor, (report) => reports.push(report), signal);
  return { actor, token, combatant, attack, save, reports };
}

export async function clearStage() {
  for (const collection of [game.messages, game.combats, game.scenes, game.actors])
    // Newest first, because dnd5e 6 deletes a spell's saves along with its card.
    for (const document of collection.contents.toReversed())
      if (foundry.utils.getProperty(document.flags, "tokenflip.selfCheck")) await document.delete();
}
