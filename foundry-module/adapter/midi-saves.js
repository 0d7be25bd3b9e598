/**
 * A save that Midi-QOL asks for in the chat may be rolled from the sheet, and then looks like any other. Only the
 * browser that runs the workflow learns that Midi-QOL took it. That may be a fellow player's, which cannot lock the
 * roll, so it tells the others.
 */
import { shownChanges } from "./dnd5e/stamp.js";

/** @param {(rollId: string) => void} listener Hears of each ordinary roll that Midi-QOL has judged. */
export function onMidiJudging(listener) {
  if (!game.modules.get("midi-qol")?.active) return;
  Hooks.on("midi-qol.postCheckSaves", ({ saveResults = [] }) => {
    const judged = saveResults.flat().flatMap((roll) => {
      const stamp = roll?.options?.tokenflip;
      if (!stamp || stamp.off) return [];
      // It went by the total, which a paid success leaves alone on an ordinary roll.
      return { id: stamp.id, shown: stamp.amended?.shown.forced ? [] : shownChanges(stamp) };
    });
    if (judged.length) game.user.setFlag("tokenflip", "judgedByMidi", judged);
  });
  Hooks.on("updateUser", (user) => user.flags.tokenflip?.judgedByMidi?.forEach(({ id }) => listener(id)));
}

/**
 * @param {string} rollId
 * @returns {{shown: string[]} | undefined} The changes that the roll had by then.
 */
export function asMidiJudged(rollId) {
  if (!game.modules.get("midi-qol")?.active) return;
  return game.users.contents
    .flatMap(({ flags }) => flags.tokenflip?.judgedByMidi ?? [])
    .find(({ id }) => id === rollId);
}
