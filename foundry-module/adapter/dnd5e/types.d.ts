/** The parts of dnd5e that the adapter touches. The system publishes no types of its own. */
import type { RollKind, TableRoll } from "../../../web/client/types.js";

export type DieResult = foundry.dice.terms.DiceTerm.Result;

/** A die term, live or as JSON. */
export interface DieData {
  faces: number;
  number: number;
  modifiers: string[];
  results: DieResult[];
  options: { advantageMode?: number; target?: number; criticalSuccess?: number; criticalFailure?: number };
}

export type Terms = [DieData & { operator?: never }, ...Term[]];

interface Term {
  operator?: string;
  number?: number;
  results?: DieResult[];
}

export interface D20Roll {
  constructor: Function & { fromData(data: object): D20Roll };
  data: object;
  terms: Terms;
  total: number;
  isCritical: boolean;
  isFumble: boolean;
  isSuccess: boolean;
  isFailure: boolean;
  options: {
    advantage?: boolean;
    disadvantage?: boolean;
    advantageMode?: number;
    elvenAccuracy?: boolean;
    target?: number | null;
    tokenflip?: Stamp;
    /** Names the spends declared in the initiative dialog. */
    tokenflipTicket?: string;
  };
  resetFormula(): string;
}

/** Rides in a roll's options, so that it follows the roll into whichever card shows it. */
export interface Stamp {
  format: number;
  id: string;
  kind?: RollKind;
  player?: string;
  /** With `digest`, the roll as Tokenflip last left it. */
  total: number;
  digest?: string;
  /** Why no card can take spends on it. */
  off?: "UnknownRoll" | "Midi" | "NoCard";
  /** A module may keep its numbers from the players, although its card is public. */
  obscured?: boolean;
  activity?: string;
  concentration?: boolean;
  /** The death-save counters before this roll. */
  counters?: Counters;
  amended?: {
    original: { terms: Terms; total: number; target?: number | null };
    /** The table's roll that the card now shows, less its secrets. */
    shown: TableRoll;
    seq: number;
    /** The card's target since the DM set another at the table. */
    retargeted?: number;
  };
}

export interface Counters {
  success: number;
  failure: number;
  hp: number;
  threshold?: Threshold;
  /** Whether the actor had the Dead status. */
  dead?: boolean;
}

/** How many death saves it takes. Version 6 lets an effect change that. */
interface Threshold {
  success: number;
  failure: number;
}

export interface Grouped {
  getInitiativeGroupingKey(): string | null;
}

/** fvtt-types has only a stub for it. */
export interface ChatLog {
  updateMessage(message: ChatMessage): unknown;
}

export interface RollProcess {
  hookNames?: string[];
  subject?: Actor | { actor: Actor | null; uuid: string; item: { name: string } };
  skill?: string;
  advantage?: boolean;
  disadvantage?: boolean;
  evaluate?: boolean;
  event?: Event;
  workflow?: object;
  midiOptions?: { workflow?: object; workflowId?: string; saveActivityUuid?: string };
}

export interface RollMessage {
  rollMode?: string;
  create?: boolean;
  data?: { flavor?: string; speaker?: { alias?: string } };
}

export interface RollDialog {
  config: RollProcess;
  message: RollMessage;
  setPosition(): void;
  close(): Promise<unknown>;
}

export type BuildEvaluate = (rolls: D20Roll[], process?: RollProcess, message?: RollMessage) => Promise<void>;

export interface Sheet {
  attributes: { hp: { value: number }; death: { success: number; failure: number; threshold?: Threshold } };
  details?: {
    level?: number;
    cr?: number | null;
    trait?: string;
    ideal?: string;
    bond?: string;
    flaw?: string;
  };
}

export interface Dnd5eConfig {
  Dice: { D20Roll: { buildEvaluate?: BuildEvaluate; getMessageMode(): string } };
  DND5E: { skills: Record<string, { fullKey?: string } | undefined> };
}

declare module "fvtt-types/configuration" {
  interface AssumeHookRan {
    ready: never;
  }

  interface SettingConfig {
    "tokenflip.address": string;
    "tokenflip.alwaysWait": boolean;
    "dnd5e.attackRollVisibility": string;
    "dnd5e.challengeVisibility": string;
    "dnd5e.chatCardSummary": boolean;
    "dnd5e.initiativeScore": string;
  }

  interface FlagConfig {
    Actor: {
      dnd5e: { isPolymorphed?: boolean; originalActor?: string };
      tokenflip: { boxFollows?: boolean; tick?: string };
    };
    ChatMessage: { tokenflip: { outcomeOf?: string } };
    User: {
      tokenflip: {
        pairing?: { address: string; code: string } | null;
        seatedAt?: string;
        toldOf?: string[];
        judgedByMidi?: { id: string; shown: string[] }[];
        delivered?: Record<string, boolean>;
      };
    };
  }

  namespace Hooks {
    interface HookConfig {
      "dnd5e.renderChatMessage": (message: ChatMessage.Stored, html: HTMLElement) => void;
      "dnd5e.postDamageRollConfiguration": (
        rolls: unknown[],
        process: RollProcess,
        dialog: object,
        message: RollMessage,
      ) => void;
      "dnd5e.preRollD20Test": (process: RollProcess) => void;
      "dnd5e.postRollDeathSave": (rolls: D20Roll[], details: { message?: ChatMessage.Stored }) => void;
      "dnd5e.endConcentration": (actor: Actor) => void;
      "dnd5e.applyDamage": (
        actor: Actor,
        amount: number,
        options: { origin?: ChatMessage; originatingMessage?: ChatMessage },
      ) => void;
      "midi-qol.postCheckSaves": (workflow: { saveResults?: (Partial<D20Roll> | undefined)[] }) => void;
      getChatMessageContextOptions: (log: unknown, entries: object[]) => void;
      renderD20RollConfigurationDialog: (dialog: RollDialog, html: HTMLElement) => void;
      "tokenflip.entry": (entry: object) => void;
    }
  }
}

declare global {
  const libWrapper: { register(module: string, target: string, wrapper: Function, type: "WRAPPER"): void };

  const MidiQOL: {
    configSettings(): {
      autoCheckHit: string;
      autoCheckSaves: string;
      playerSaveTimeout: number;
      hideRollDetails: string;
    };
  };

  interface ReadyGame {
    dice3d?: { showForRoll(roll: Roll.Any, user: User | null, synchronize: boolean): Promise<boolean> };
  }
}
