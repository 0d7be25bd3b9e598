/** The table in a notebook cell, as an anywidget. A model has one connection, however many cells show it. */

/** @import { Model } from "./kernel.js" */
import { Connection } from "../client/connection.js";
import { Seat } from "../client/seat.js";
import { firstSteps } from "../components/dm/first-steps.js";
import { dmColumns } from "../components/dm/index.js";
import { fill } from "../components/dom.js";
import { mounted } from "../components/kit/live.js";
import { tableLayout } from "../components/layout.js";
import { status } from "../components/status.js";
import { Kernel } from "./kernel.js";

export default function panel() {
  /** @type {Kernel} */
  let kernel;
  /** @type {Connection} */
  let connection;

  return {
    /** @param {{model: Model}} widget */
    initialize({ model }) {
      connection = new Connection(
        { url: model.get("url") },
        (listener) => (kernel = new Kernel(model, listener)),
      );
      return () => connection.close();
    },

    /** @param {{el: HTMLElement}} view */
    render({ el }) {
      let laidOut = false;
      const root = mounted("tokenflip tokenflip-notebook", status(connection), (signal) => {
        holdShortcuts(root.closest(".tokenflip-tabs") ?? root, signal);
        connection.on("change", layOut, signal);
        layOut();
      });

      function layOut() {
        if (laidOut || !connection.view) return;
        laidOut = true;
        fill(root, table(new Seat(connection), kernel));
      }

      el.append(root);
      return () => root.remove();
    },
  };
}

/**
 * A letter typed at a button or a list would be one of Jupyter's commands. Only Save is let through.
 * Jupyter heeds the mark only on the focused element itself.
 * @param {HTMLElement} panel
 * @param {AbortSignal} signal
 */
function holdShortcuts(panel, signal) {
  /** @param {KeyboardEvent} event */
  function mark({ target, key, ctrlKey, metaKey }) {
    const saves = key === "s" && (ctrlKey || metaKey);
    /** @type {Element} */ (target).toggleAttribute("data-lm-suppress-shortcuts", !saves);
  }
  panel.addEventListener("keydown", mark, { capture: true, signal });
}

/**
 * @param {Seat} seat
 * @param {Kernel} kernel
 */
function table(seat, kernel) {
  return tableLayout(seat, {
    welcome: firstSteps(seat),
    dmPane: (showTab) =>
      dmColumns(seat, {
        onStart: () => showTab("play"),
        download: (what, filename) => kernel.errand("download", { what, filename }),
        replaceLink: (everyone) => kernel.errand("replace_link", { everyone }),
      }),
  });
}
