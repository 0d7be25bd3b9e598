/** The module's entry point. It relays rolls to the table and renders the answers; the server decides. */
import { useStrings } from "../../web/components/i18n.js";
import { offerApi } from "./api.js";
import { decorateCards } from "./card-panel.js";
import { keepCardsCurrent } from "./card-sync.js";
import { trackCards } from "./cards.js";
import { announceEntries } from "./chat-lines.js";
import { reportRounds } from "./combat.js";
import { closeOnConsequences } from "./consequences.js";
import { offerInDialogs } from "./declaring.js";
import { animateAddedDice } from "./dice-so-nice.js";
import { mirrorInspiration } from "./inspiration-box.js";
import { deliverItems } from "./items.js";
import { joinTable, registerAddress } from "./joining.js";
import { tellOfConflicts } from "./other-modules.js";
import { correctCards } from "./redraw.js";
import { relayRolls } from "./relay.js";
import { offerReopening } from "./reopening.js";
import { keepRoster } from "./roster.js";
import { showTray } from "./tray.js";

Hooks.once("init", () => {
  useStrings((key) => (game.i18n.has(key) ? game.i18n.localize(key) : key));
  registerAddress();
  offerApi();
  // The chat log is first drawn before "ready".
  correctCards();
  decorateCards();
  offerReopening();
});

Hooks.once("ready", () => {
  relayRolls();
  offerInDialogs();
  keepCardsCurrent();
  animateAddedDice();
  trackCards();
  closeOnConsequences();
  deliverItems();
  mirrorInspiration();
  announceEntries();
  if (game.user.isGM) {
    keepRoster();
    reportRounds();
    tellOfConflicts();
  }
  showTray();
  joinTable();
});
