/** What the table's spends have added to the story: the people met, and the things brought along. */

/** @import { Seat } from "../client/seat.js" */
/** @import { Npc, PlannedItem } from "../client/types.js" */
import { npcForm, revealButton } from "./dm/npc.js";
import { h, keyed, redrawn } from "./dom.js";
import { t } from "./i18n.js";
import { commandButton } from "./kit/buttons.js";
import { live } from "./kit/live.js";
import { menu } from "./kit/menu.js";
import { characterName, labelOf, regard, seatName } from "./names.js";

const MOST_NPCS = 12;

/** @param {Seat} seat */
export function npcList(seat) {
  const isDm = seat.role === "dm";
  const search = h("input", {
    type: "search",
    placeholder: t("Story.Search"),
    "aria-label": t("Story.Search"),
    oninput: update,
  });
  const list = h("ul.tokenflip-list");
  const note = h("p.tokenflip-empty");
  const show = keyed(list, (id) => npcRow(seat, id));
  const add =
    isDm &&
    menu(seat, [{ label: t("Story.AddNpc"), open: (onDone) => npcForm(seat, undefined, { onDone }) }]);

  function update() {
    const all = Object.entries(seat.view.npcs);
    const wanted = search.value.trim().toLowerCase();
    const found = all.filter(([, { name }]) => name.toLowerCase().includes(wanted));
    const left = found.length - MOST_NPCS;
    search.hidden = all.length <= MOST_NPCS && !wanted;
    note.hidden = found.length > 0 && left <= 0;
    note.textContent =
      left > 0 ? t("Story.MoreNpcs", { count: left }) : t(wanted ? "Story.NoMatch" : "Story.NoNpcs");
    // A row that is being edited stays, though newer ones would push it off the list.
    const editing = [...list.querySelectorAll("li:has(form)")].map((row) => row.getAttribute("data-npc"));
    show(found.filter(([id], place) => place >= left || editing.includes(id)).reverse());
  }

  return live(seat, "tokenflip-stack", [search, list, note, add], (view, change) => {
    if (view.npcs !== change?.before?.npcs || view.players !== change.before.players) update();
  });
}

/**
 * @param {Seat} seat
 * @param {string} id
 */
function npcRow(seat, id) {
  const facts = h("p");
  const draw = redrawn(facts, (/** @type {{npc: Npc, own: string[]}} */ { npc, own }) => [
    h("strong", npc.name, npc.hidden && [" ", h("span.tokenflip-badge", t("Story.Hidden"))]),
    h("small", `${labelOf("tier", npc.tier)} · ${regard(npc)}`),
    ...own.map((line) => h("small.tokenflip-regard", line)),
  ]);
  const edit =
    seat.role === "dm" &&
    menu(seat, [{ label: t("Story.Edit"), open: (onDone) => npcForm(seat, id, { onDone }) }]);

  /** @param {Npc} npc */
  function show(npc) {
    const own = Object.entries(npc.toward).map(([player, toward]) =>
      t("Story.Toward", { name: characterName(seat.view, player), regard: regard(toward) }),
    );
    draw({ npc, own });
  }

  return {
    element: h(
      "li.tokenflip-row",
      { "data-npc": id },
      facts,
      seat.role === "dm" && revealButton(seat, id),
      edit,
    ),
    show,
  };
}

/** @param {Seat} seat */
export function itemList(seat) {
  const list = h("ul.tokenflip-list");
  const note = h("p.tokenflip-empty", t("Story.NoItems"));
  const show = keyed(list, (id, /** @type {PlannedItem} */ item) => {
    const from = [item.npc, item.npc_description].filter(Boolean).join(", ");
    const own = seat.role === "dm" || (seat.role === "player" && item.player === seat.player);
    const remove = /** @type {const} */ ({ op: "remove_item", item: id });
    const element = h(
      "li.tokenflip-row",
      h(
        "p",
        h("strong", item.name, " ", item.magic && h("span.tokenflip-badge", t("Story.Magic"))),
        h("small", t("Story.ItemFrom", { name: seatName(seat.view, item.player), from })),
        item.story && h("q", item.story),
      ),
      own &&
        commandButton(seat, t("Button.Remove"), remove, { confirm: true, quiet: true, about: item.name }),
    );
    return { element };
  });
  return live(seat, "tokenflip-stack", [list, note], (view, change) => {
    if (view.items === change?.before?.items) return;
    const items = Object.entries(view.items).reverse();
    note.hidden = items.length > 0;
    show(items);
  });
}
