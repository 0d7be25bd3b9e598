/** Version 6 rolls initiative once for identical tokens, and copies it to the rest after posting the card. */
import { Combat, Combatant } from "../core/documents.js";
import { game } from "../core/game.js";

export class Combatant6 extends Combatant {
  getInitiativeGroupingKey() {
    const { actor } = this;
    if (!game.settings.get("dnd5e", "initiativeGroupRoll") || !actor.parent) return null;
    return `${actor.getInitiativeRoll().formula}:${actor.parent.disposition}:${actor.id}`;
  }
}

export class Combat6 extends Combat {
  /** @type {Combat["rollInitiative"]} */
  async rollInitiative(ids, rollMode) {
    const groups = Map.groupBy(ids, (id) => this.combatants.get(id).getInitiativeGroupingKey() ?? id);
    for (const [first, ...rest] of groups.values()) {
      await super.rollInitiative([first], rollMode);
      const { initiative } = this.combatants.get(first);
      await Promise.all(rest.map((id) => this.setInitiative(id, initiative)));
    }
  }
}
