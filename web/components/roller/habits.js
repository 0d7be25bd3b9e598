/** What the roller remembers of each creature, so that nothing is typed twice. It stays in this browser. */

/** @import { Seat } from "../../client/seat.js" */
/** @import { Values } from "../kit/fields.js" */
import { remembered } from "../kit/memory.js";

const MOST_CREATURES = 100;

/**
 * @typedef {object} Habits
 * @property {Values} traits Those that hold for every roll.
 * @property {Record<string, {modifier?: number, reliable?: boolean, weapon?: string} | undefined>} rolls
 *   For each skill, save and weapon.
 */

/** @param {Seat} seat */
export function habits(seat) {
  /** @type {ReturnType<typeof remembered<[string, Habits][]>>} The least recently used first. */
  const memory = remembered(seat, "habits");

  /**
   * An heir starts afresh, "Goblin 2" rolls as "Goblin 1" does, and a nameless monster is not remembered.
   * @param {Values} values
   */
  function creatureOf({ monster = "", companion }) {
    const character = seat.view.players[seat.player ?? ""]?.character.name;
    return character ? JSON.stringify([character, !!companion]) : plain(monster).replace(/\s+\d+$/, "");
  }

  /**
   * @param {Values} values
   * @returns {Habits}
   */
  function of(values) {
    return new Map(memory.get()).get(creatureOf(values)) ?? { traits: {}, rolls: {} };
  }

  return {
    traits: (/** @type {Values} */ values) => of(values).traits,
    lastTime: (/** @type {Values} */ values) => of(values).rolls[sortOf(values)] ?? {},
    weapons: (/** @type {Values} */ values) =>
      Object.values(of(values).rolls).flatMap((roll) => roll?.weapon ?? []),

    /** @param {Values} values Those of a roll that was made. */
    learn(values) {
      const creature = creatureOf(values);
      if (!creature) return;
      const { traits, rolls } = of(values);
      const { modifier, reliable, weapon, lucky, elven = traits.elven } = values;
      const critAt = values.kind === "attack" ? values.crit_at : traits.crit_at;
      const latest = {
        traits: { lucky, elven, crit_at: critAt },
        rolls: { ...rolls, [sortOf(values)]: { modifier, reliable, weapon } },
      };
      const others = (memory.get() ?? []).filter(([name]) => name !== creature);
      memory.set([...others.slice(1 - MOST_CREATURES), [creature, latest]]);
    },
  };
}

/** @param {Values} values */
function sortOf({ kind, skill, ability, weapon }) {
  return `${kind} ${plain(skill ?? ability ?? weapon ?? "")}`;
}

/** @param {string} name */
function plain(name) {
  return name.toLowerCase().replace(/\s+/g, " ");
}
