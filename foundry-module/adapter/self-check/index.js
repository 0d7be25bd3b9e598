/** The GM's self-check: it proves the module on the installed dnd5e, and sends the table no command. */
/** @import { Stage } from "./types.js" */
import { fill, h } from "../../../web/components/dom.js";
import { counted, t } from "../../../web/components/i18n.js";
import { button } from "../../../web/components/kit/buttons.js";
import { VERSION } from "../../../web/generated/vocabulary.js";
import { conflictingModules } from "../other-modules.js";
import { table } from "../table.js";
import { updateAdvice } from "../version.js";
import { CHECKS } from "./checks.js";
import { clearStage, setStage } from "./stage.js";
import { DoesNotApply, ensure } from "./verdicts.js";

/** @typedef {{name: string, verdict: "passed" | "failed" | "skipped", why?: string}} Result */

export function selfCheckPanel() {
  const outcome = h("div.tokenflip-stack", { role: "status" });
  const start = button(t("Foundry.Check.Run"), async () => {
    fill(outcome, h("p", t("Foundry.Check.Running")));
    const results = await runChecks();
    const failures = results.filter(({ verdict }) => verdict === "failed").length;
    const headline = failures ? counted("Foundry.Check.Failed", failures) : t("Foundry.Check.Passed");
    const report = [headline, ...surroundings(), "", ...results.map(line)].join("\n");
    const copy = button(
      t("Foundry.Check.Copy"),
      async () => {
        await game.clipboard.copyPlainText(report);
        ui.notifications.info(t("Foundry.Check.Copied"));
      },
      { harmless: true },
    );
    fill(
      outcome,
      h("div.tokenflip-row", h("p", h("strong", { "data-tone": failures ? "bad" : "good" }, headline)), copy),
      h("pre.tokenflip-report", report.slice(headline.length + 1)),
    );
  });
  return [h("p", t("Foundry.Check.Hint")), h("div.tokenflip-actions", start), outcome];
}

async function runChecks() {
  /** @type {Result[]} */
  const results = [];
  const running = new AbortController();
  /** @type {Stage | undefined} */
  let stage;

  /** @type {(name: string, check: () => unknown) => Promise<void>} */
  async function run(name, check) {
    try {
      await check();
      results.push({ name, verdict: "passed" });
    } catch (error) {
      const why = error instanceof Error ? error.message : String(error);
      results.push({ name, verdict: error instanceof DoesNotApply ? "skipped" : "failed", why });
    }
  }

  await run("server", () => {
    ensure(table.live, "NotConnected");
    const advice = updateAdvice();
    if (advice) throw new Error(advice);
  });
  await run("stage", async () => {
    // A module that automates spells would cast the self-check's at them.
    ensure(!game.user.targets.size, "Targets");
    await clearStage();
    stage = await setStage(running.signal);
  });
  for (const [name, check] of Object.entries(CHECKS)) if (stage) await run(name, check.bind(null, stage));
  await run("cleanUp", clearStage);
  running.abort();
  return results;
}

/** The table's address is left out, since a report is made to be passed on. */
function surroundings() {
  const conflicts = conflictingModules().map(({ text }) => text);
  return [
    t("Foundry.Check.Versions", {
      module: VERSION,
      server: table.connection?.version ?? "?",
      foundry: game.version,
      dnd5e: game.system.version,
    }),
    ...(conflicts.length ? conflicts : [t("Foundry.Check.NoConflicts")]),
  ];
}

/** @param {Result} result */
function line({ name, verdict, why }) {
  const text = t(`Foundry.Check.Verdict.${verdict}`, { name: t(`Foundry.Check.Name.${name}`) });
  return why ? `${text}: ${why}` : text;
}
