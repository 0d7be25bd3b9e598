/** The public methods of dnd5e that the self-check calls. */
import type { CommandOf } from "../../../web/client/types.js";

type Roller = (config: object, dialog: object, message?: object) => Promise<unknown>;

type RollMethod =
  | "rollAbilityCheck"
  | "rollSkill"
  | "rollToolCheck"
  | "rollSavingThrow"
  | "rollConcentration"
  | "rollDeathSave";

export interface Stage {
  actor: Actor.Stored & Record<RollMethod, Roller>;
  token: TokenDocument.Stored;
  combatant: Combatant.Stored;
  attack: { rollAttack: Roller };
  save: {
    use(usage: object, dialog: object): Promise<{ message: ChatMessage.Stored }>;
    rollDamage: Roller;
  };
  /** What the actor's rolls would have sent to the table. */
  reports: CommandOf<"report_roll">[];
}

/** `<damage-application>`, on version 6. */
export interface DamageTray extends Element {
  getMergedOptions(token: string): { multiplier: number };
}
