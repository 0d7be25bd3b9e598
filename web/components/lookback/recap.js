/** @import { Seat } from "../../client/seat.js" */
import { fill, h } from "../dom.js";
import { explain, t } from "../i18n.js";
import { button } from "../kit/buttons.js";
import { checkField, selectField } from "../kit/fields.js";
import { live } from "../kit/live.js";
import { bare, sessionChoices } from "./choices.js";

/** @typedef {{heading: string, deeds: {text: string, story?: string}[], note?: string}} Section */
/** @typedef {{title: string, summary: string, sections: Section[]}} Recap */

/**
 * A session or the campaign, as the server retells it.
 * @param {Seat} seat
 */
export function recap(seat) {
  const which = selectField(t("Recap.Which"), {});
  const secrets = checkField(t(seat.role === "dm" ? "Recap.Private" : "Recap.OwnPrivate"));
  const copy = button(t("Recap.Copy"), copyMarkdown, { harmless: true });
  const page = h("article.tokenflip-recap");
  let markdown = "";
  let asking = false;
  let outdated = false;

  const question = () => ({
    ...(which.read() === "campaign" ? { campaign: true } : { session: which.read() }),
    private: secrets.read(),
  });

  /** One request at a time, and then another if its answer is already out of date. */
  async function load() {
    outdated = asking;
    if (asking) return;
    asking = true;
    try {
      const utc_offset = -new Date().getTimezoneOffset();
      const answer = await seat.connection.request({ type: "recap", ...question(), utc_offset });
      if (!outdated) show(retold(answer.recap), answer.markdown);
    } catch (error) {
      show(h("p.tokenflip-empty", explain(error)));
    }
    asking = false;
    if (outdated) load();
  }

  /** @param {import("../dom.js").Child} content */
  function show(content, source = "") {
    if (source && source === markdown) return;
    fill(page, content);
    markdown = source;
    Object.assign(copy, { disabled: !source, textContent: t("Recap.Copy") });
  }

  function start() {
    show(h("p.tokenflip-empty", t("Ledger.Loading")));
    load();
  }

  function copyMarkdown() {
    // navigator.clipboard is missing over plain HTTP, which is how most home tables are served.
    const source = h("textarea.tokenflip-unseen", { readonly: true }, markdown);
    copy.after(source);
    source.select();
    if (document.execCommand("copy")) copy.textContent = t("Recap.Copied");
    source.remove();
    copy.focus();
  }

  const controls = h("div.tokenflip-recap-controls", { oninput: start }, bare(which), copy);
  if (seat.role !== "viewer") controls.append(secrets.element);
  return live(seat, "tokenflip-stack", [controls, page], (view, change) => {
    which.list?.([...sessionChoices(view), ["campaign", t("Recap.Campaign")]]);
    if (!change) start();
    else if (change.welcome || which.read() === view.session.number) load();
  });
}

/** @param {Recap} recap */
function retold({ title, summary, sections }) {
  const parts = sections.flatMap(({ heading, deeds, note }) => [
    h("h4", heading),
    note && h("small", note),
    h(
      "ul",
      deeds.map(({ text, story }) => h("li", text, story && h("q", story))),
    ),
  ]);
  return [h("h3", title), h("p", summary), ...parts, h("small", t("Recap.Secrets"))];
}
