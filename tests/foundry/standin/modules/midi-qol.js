/** Midi-QOL awaits dnd5e's roll, gives it no card of its own, and judges it by its total and its die. */
import { ChatMessage } from "../core/documents.js";
import { game } from "../core/game.js";
import { Hooks } from "../core/hooks.js";
import { Actor5e } from "../dnd5e/actor.js";

const DEFAULTS = {
  autoCheckHit: "all",
  autoCheckSaves: "all",
  playerSaveTimeout: 0,
  hideRollDetails: "none",
};
game.settings.register("midi-qol", "ConfigSettings", { default: {} });
const configSettings = () => ({ ...DEFAULTS, ...game.settings.get("midi-qol", "ConfigSettings") });
Object.assign(globalThis, { MidiQOL: { configSettings } });

Object.assign(Actor5e.prototype, {
  /**
   * A check from the sheet, outside any workflow.
   * @this {Actor5e}
   * @param {{type?: string, flags?: object, message?: object}} how
   */
  async rollThroughMidi({ type = "skill", flags = {}, message: extra, ...how }) {
    const message = { ...extra, create: false, data: { flags } };
    const { roll } = await this.roll(type, { ...how, message, ...{ midiOptions: {} } });
    const speaker = ChatMessage.getSpeaker({ actor: this });
    return { card: await ChatMessage.create({ flags, speaker, rolls: [roll] }) };
  },

  /**
   * Each save that it asks for in the chat is the next roll posted, as it is posted. The card gets no mark.
   * @param {{count: number}} how
   */
  async askForSaves({ count }) {
    /** @type {unknown[]} */
    const saveResults = [];
    await new Promise((resolve) =>
      Hooks.on("createChatMessage", (/** @type {ChatMessage} */ { rolls }) => {
        if (saveResults.push(...rolls) === count) resolve(undefined);
      }),
    );
    Hooks.callAll("midi-qol.postCheckSaves", { saveResults });
    return {};
  },

  /**
   * @this {Actor5e}
   * @param {{type?: string, target: number, message?: object}} how
   */
  async runMidiWorkflow({ type = "attack", message, ...how }) {
    const workflow = type === "attack" ? { workflow: {} } : { midiOptions: { workflowId: "Fireball" } };
    const { roll } = await this.roll(type, { ...how, ...workflow, message: { ...message, create: false } });
    const made = roll.total >= how.target && (type !== "attack" || roll.terms[0].total > 1);
    const content = `<p class="midi-verdict">${roll.total} ${made ? "succeeds" : "fails"}</p>`;
    const speaker = ChatMessage.getSpeaker({ actor: this });
    const data = { type: "usage", flags: { "midi-qol": {} }, speaker, content, rolls: [roll] };
    return { card: await ChatMessage.create(data, message) };
  },
});
