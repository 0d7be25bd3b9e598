/** dnd5e's dialog before a d20 roll: a form, drawn again on each change, whose buttons decide advantage. */
import { CONFIG, game } from "../core/game.js";
import { Hooks } from "../core/hooks.js";
import { element } from "../core/utils.js";

export const RollDialog = {
  /** @type {(config: any, dialog: object, message: any) => Promise<any[]>} */
  configure(config, _dialog, message) {
    const modes = ["public", "gm", "blind", "self"].map(
      (mode) => mode + (game.release.generation < 14 ? "roll" : ""),
    );
    const form = element(`<form class="application roll-configuration">
      <button type="button" data-action="close">Close</button>
      <p><label>Roll Mode <select name="rollMode">${modes.map((mode) => `<option ${mode === message.rollMode ? "selected" : ""}>${mode}</option>`).join("")}</select></label></p>
      <nav class="dialog-buttons">
        <button value="1">Advantage</button> <button value="0" autofocus>Normal</button> <button value="-1">Disadvantage</button>
      </nav>
    </form>`);
    const render = () => Hooks.callAll("renderD20RollConfigurationDialog", { config, message }, form);
    document.body.append(form);
    render();

    return new Promise((resolve) => {
      const close = (/** @type {any[]} */ rolls) => (form.remove(), resolve(rolls));
      form.onchange = () => {
        message.rollMode = form.querySelector("select")?.value;
        render();
      };
      form.onkeydown = ({ key }) => key === "Escape" && close([]);
      form.querySelector("button")?.addEventListener("click", () => close([]));
      form.onsubmit = (event) => {
        event.preventDefault();
        const rolls = config.rolls.map((/** @type {object} */ roll) =>
          CONFIG.Dice.D20Roll.fromConfig(roll, config),
        );
        for (const roll of rolls) {
          roll.options.advantageMode = Number(event.submitter?.getAttribute("value"));
          roll.configureModifiers();
        }
        close(rolls);
      };
    });
  },
};
