/** Modules whose rolls Tokenflip cannot follow all the way, and telling each GM so once. */
import { t } from "../../web/components/i18n.js";
import { whisper } from "./text.js";

/** What goes amiss under each, as a key under `Foundry.Modules`. */
const SHORTFALLS = {
  beyond20: "OwnRolls",
  "flash-rolls-5e": "GroupRolls",
  "midi-qol": "ActsAtOnce",
  "monks-tokenbar": "RequestedRolls",
  "ready-set-roll-5e": "FoldedAttacks",
  rsreforged: "FoldedAttacks",
};

/** The active ones, each with a sentence on what is missed and what still works. */
export function conflictingModules() {
  return Object.entries(SHORTFALLS).flatMap(([id, shortfall]) => {
    const module = game.modules.get(id);
    return module?.active ? [{ id, text: `${module.title}: ${t(`Foundry.Modules.${shortfall}`)}` }] : [];
  });
}

export async function tellOfConflicts() {
  const told = game.user.flags.tokenflip?.toldOf ?? [];
  const news = conflictingModules().filter(({ id }) => !told.includes(id));
  if (!news.length) return;
  const paragraphs = [
    t("Foundry.Modules.Title"),
    ...news.map(({ text }) => text),
    t("Foundry.Modules.ByHand"),
  ];
  await whisper([game.user], paragraphs);
  await game.user.setFlag("tokenflip", "toldOf", [...told, ...news.map(({ id }) => id)]);
}
