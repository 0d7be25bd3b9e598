/** dnd5e's dialog before a d20 roll: a form, drawn again on each change, whose buttons decide advantage. */
import { CONFIG, game } from "../core/game.js";
import { Hooks } from "../core/hooks.js";
import { element, strict } from "../core/utils.js";

export const RollDialog = {
  /** @type {(config: any, dialog: any, message: any) => Promise<any[]>} */
  configure(config, dialog, message) {
    const modes = ["public", "gm", "blind", "self"].map(
      (mode) => mode + (game.release.generation < 14 ? "roll" : ""),
    );
    const form = element(`<form class="application dnd5e2 roll-configuration">
      <button type="button" data-action="close">Close</button>
      <div class="rolls"></div>
      <p><label>Roll Mode <select name="rollMode">${modes.map((mode) => `<option ${mode === message.rollMode ? "selected" : ""}>${mode}</option>`).join("")}</select></label></p>
      <nav class="dialog-buttons">
        <button value="1">Advantage</button> <button value="0" autofocus>Normal</button> <button value="-1">Disadvantage</button>
      </nav>
    </form>`);
    let top = dialog.options?.position?.top ?? 24;

    /** Foundry moves a window onto the screen when it is placed, and never because it has grown. */
    function setPosition() {
      top = Math.max(0, Math.min(top, innerHeight - form.getBoundingClientRect().height));
      form.style.top = `${top}px`;
    }

    return new Promise((resolve) => {
      const close = (/** @type {any[]} */ rolls) => (form.remove(), resolve(rolls));
      const app = strict("RollDialog", { config, message, setPosition, close: async () => close([]) });
      const render = () => Hooks.callAll("renderD20RollConfigurationDialog", app, form);
      document.body.append(form);
      setPosition();
      render();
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
