/** What dnd5e's roll configuration says about a roll: its kind, its roller, and who may see it. */
/** @import { RollKind, Visibility } from "../../../web/client/types.js" */
/** @import { BuildEvaluate, D20Roll, Dnd5eConfig, RollMessage, RollProcess } from "./types.js" */
import { isObscured } from "./message.js";

/** @type {[string, RollKind][]} A roll has several hook names, so the most particular come first. */
const KINDS = [
  ["attack", "attack"],
  ["deathsave", "death_save"],
  ["initiativedialog", "initiative"],
  ["savingthrow", "save"],
  ["abilitycheck", "check"],
];

const config = () => /** @type {Dnd5eConfig} */ (/** @type {unknown} */ (CONFIG));

/**
 * dnd5e has no hook between a roll's evaluation and its card, and a hook could not wait for the server.
 * @param {(...args: Parameters<BuildEvaluate>) => Promise<void> | void} listener
 * @returns {boolean} Whether this version of dnd5e has such a stage.
 */
export function afterEvaluation(listener) {
  const { D20Roll } = config().Dice;
  const original = D20Roll?.buildEvaluate;
  if (!original) return false;

  /** @type {(wrapped: BuildEvaluate, ...args: Parameters<BuildEvaluate>) => Promise<void>} */
  const wrapper = async (wrapped, ...args) => {
    await wrapped(...args);
    try {
      await listener(...args);
    } catch (error) {
      console.error("Tokenflip | The roll goes on without the table.", error);
    }
  };
  if (game.modules.get("lib-wrapper")?.active)
    libWrapper.register("tokenflip", "CONFIG.Dice.D20Roll.buildEvaluate", wrapper, "WRAPPER");
  else
    D20Roll.buildEvaluate = function (...args) {
      return wrapper(original.bind(this), ...args);
    };
  return true;
}

/** @param {RollProcess} process */
export function kindOf({ hookNames = [] }) {
  const names = hookNames.map((name) => name.toLowerCase());
  return KINDS.find(([name]) => names.includes(name))?.[1];
}

/** @param {RollProcess} process */
export const isConcentration = ({ hookNames = [] }) => hookNames.includes("concentration");

/** @param {RollProcess} process */
export const activityOf = ({ subject }) => (subject && "item" in subject ? subject : undefined);

/** @param {RollProcess} process */
export const actorOf = ({ subject }) => (subject && "item" in subject ? subject.actor : subject);

/** @param {RollProcess} process */
export const skillOf = ({ skill }) => config().DND5E.skills[skill ?? ""]?.fullKey;

/**
 * The workflow itself is there only in the browser that runs it.
 * @param {RollProcess} process
 * @param {RollMessage} [message]
 */
export function isForMidi({ workflow, midiOptions }, message = {}) {
  const marks = ["flags.midi-qol.requestId", "data.flags.midi-qol.isConcentrationCheck"];
  return (
    Boolean(workflow ?? midiOptions?.workflow ?? midiOptions?.workflowId ?? midiOptions?.saveActivityUuid) ||
    marks.some((path) => foundry.utils.getProperty(message, path))
  );
}

/**
 * Outside its workflows too, Midi-QOL turns dnd5e's card down, but it then posts the same one itself.
 * @type {(process: RollProcess, message: RollMessage) => boolean}
 */
export const getsNoCard = ({ midiOptions }, { create }) => create === false && !midiOptions;

/**
 * @param {RollKind} kind
 * @param {D20Roll} roll
 */
export function targetOf(kind, { options: { target } }) {
  if (target == null || !Number.isFinite(Number(target))) return {};
  const setting = kind === "attack" ? "attackRollVisibility" : "challengeVisibility";
  return { target: Math.ceil(target), target_visible: game.settings.get("dnd5e", setting) === "all" };
}

/**
 * Who will see a roll that has no card yet. Foundry 13's modes end in "roll", and 14's do not.
 * @param {RollMessage} message
 * @returns {Visibility | "self"}
 */
export function audienceOfMode({ rollMode, data = {} }) {
  if (isObscured(data)) return "blind";
  const mode = (rollMode ?? config().Dice.D20Roll.getMessageMode()).replace(/roll$/, "");
  if (mode === "public" || mode === "ic") return "public";
  if (mode === "gm") return "private";
  return mode === "self" ? "self" : "blind";
}
