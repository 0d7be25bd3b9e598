/** Sets dnd5e up, as its own "init" does. */
import { documentClasses } from "../core/documents.js";
import { CONFIG, game } from "../core/game.js";
import { Hooks } from "../core/hooks.js";
import { Actor5e } from "./actor.js";
import { ChatMessage5e, isVersion6 } from "./card.js";
import { Combat6, Combatant6 } from "./combat.js";
import { BasicDie, D20Die, D20Roll } from "./dice.js";

Object.assign(documentClasses, { Actor: Actor5e, ChatMessage: ChatMessage5e });
Object.assign(CONFIG.Dice, { D20Die, D20Roll });
CONFIG.Dice.terms.d = BasicDie;
CONFIG.Dice.rolls.push(D20Roll);
CONFIG.DND5E = { skills: { per: { fullKey: "persuasion" }, ste: { fullKey: "stealth" } } };

Hooks.once("standin.versionKnown", () => {
  if (!isVersion6()) return;
  Object.assign(documentClasses, { Combat: Combat6, Combatant: Combatant6 });
  game.settings.register("dnd5e", "initiativeGroupRoll", { default: true });
  game.settings.register("dnd5e", "chatCardSummary", { default: true });
  game.settings.register("dnd5e", "autoApplyDowned", { default: "none" });
});

Hooks.once("init", () => {
  if (isVersion6()) game.settings.register("core", "messageMode", { default: "public" });
  else game.settings.register("core", "rollMode", { default: "publicroll" });
  game.settings.register("dnd5e", "attackRollVisibility", { default: "none" });
  game.settings.register("dnd5e", "challengeVisibility", { default: "player" });
});
