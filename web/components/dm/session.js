/** @import { Seat } from "../../client/seat.js" */
/** @import { Player } from "../../client/types.js" */
import { h, keyed } from "../dom.js";
import { t } from "../i18n.js";
import { commandButton } from "../kit/buttons.js";
import { choiceField, numberField } from "../kit/fields.js";
import { commandForm } from "../kit/form.js";
import { live, shownIf } from "../kit/live.js";
import { playerChoices } from "../names.js";

/**
 * Start a session or, during one, take attendance and end it.
 * @param {Seat} seat
 * @param {{present?: () => string[], onStart?: () => void}} [options] `present`: whom to tick, if not everyone.
 */
export function sessionControls(seat, { present, onStart } = {}) {
  const start = commandForm(seat, {
    op: "start_session",
    quoted: true,
    fields: {
      present: choiceField(t("Form.start_session.Present"), {
        many: true,
        options: (view) => playerChoices(view),
        start: (view) => present?.() ?? Object.keys(view.players),
      }),
      tokens: numberField(t("Form.start_session.Tokens"), {
        when: (view) => view.settings.pool,
        min: 0,
        placeholder: t("Form.start_session.TokensHint"),
      }),
    },
    confirm: ({ present }) => !present.length && t("Session.NobodyTicked"),
    onDone: onStart,
  });
  const end = commandButton(seat, t("Session.End"), { op: "end_session" }, { confirm: true });
  // A round matters only to Random alterations, which take tokens.
  const endRound = shownIf(seat, (view) => view.settings.pool, endRoundButton(seat));
  const anyone = () => Object.keys(seat.view.players).length > 0;
  return h(
    "div.tokenflip-stack",
    shownIf(
      seat,
      ({ session }) => !session.open && !anyone(),
      h("p.tokenflip-empty", t("Session.NoPlayers")),
    ),
    shownIf(seat, ({ session }) => !session.open && anyone(), start),
    shownIf(seat, ({ session }) => session.open, attendance(seat), h("div.tokenflip-actions", endRound, end)),
  );
}

/** @param {Seat} seat */
export function endRoundButton(seat, { quiet = false } = {}) {
  return commandButton(seat, t("Session.EndRound"), { op: "end_round" }, { quiet });
}

/** @param {Seat} seat */
function attendance(seat) {
  const list = h("ul.tokenflip-list");
  const show = keyed(list, (player, /** @type {Player} */ { name: about }) => {
    const name = h("p");
    const mark = (/** @type {string} */ key, /** @type {{present: boolean, deal?: boolean}} */ fields) =>
      commandButton(seat, t(key), { op: "set_present", player, ...fields }, { quiet: true, about });
    const leaves = mark("Session.Leaves", { present: false });
    const arrives = mark("Session.Arrives", { present: true });
    const dealt = mark("Session.ArrivesDealt", { present: true, deal: true });
    return {
      element: h("li.tokenflip-row", { "data-player": player }, name, leaves, arrives, dealt),
      show(/** @type {Player} */ seated) {
        name.textContent = seated.name;
        leaves.hidden = !seated.present;
        arrives.hidden = seated.present;
        dealt.hidden = seated.present || !seat.view.settings.pool;
      },
    };
  });
  return live(seat, "tokenflip-contents", list, (view) => show(Object.entries(view.players)));
}
