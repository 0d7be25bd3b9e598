/** What the table's spends have added to the story: the people met, and the things brought along. */

/** @import { Seat } from "../client/seat.js" */
/** @import { Npc } from "../client/types.js" */
/** @import { Row } from "./dom.js" */
import { npcForm, revealForm } from "./dm/npc.js";
import { h, keyed, redrawn } from "./dom.js";
import { t } from "./i18n.js";
import { commandButton } from "./kit/buttons.js";
import { live } from "./kit/live.js";
import { menu } from "./kit/menu.js";
import { characterName, labelOf, regard, seatName } from "./names.js";

const MOST_SHOWN = 12;

/** @param {Seat} seat */
export function npcList(seat) {
  const add =
    seat.role === "dm" &&
    menu(seat, [{ label: t("Story.AddNpc"), open: (onDone) => npcForm(seat, undefined, { onDone }) }]);
  return latestByName(seat, "npcs", npcRow, add);
}

/** @param {Seat} seat */
export function itemList(seat) {
  return latestByName(seat, "items", itemRow);
}

/**
 * The newest few records, with a search box once there are more.
 * @param {Seat} seat
 * @param {"npcs" | "items"} part
 * @param {(seat: Seat, id: string) => Row<any>} row
 * @param {Element | false} [footer]
 */
function latestByName(seat, part, row, footer) {
  const label = t(`Story.Find.${part}`);
  const search = h("input", { type: "search", placeholder: label, "aria-label": label, oninput: update });
  const list = h("ul.tokenflip-list");
  const note = h("p.tokenflip-empty");
  const show = keyed(list, (id) => {
    const made = row(seat, id);
    made.element.setAttribute("data-id", id);
    return made;
  });

  function update() {
    /** @type {[string, {name: string}][]} */
    const all = Object.entries(seat.view[part]);
    const wanted = search.value.trim().toLowerCase();
    const found = all.filter(([, { name }]) => name.toLowerCase().includes(wanted));
    const left = found.length - MOST_SHOWN;
    search.hidden = all.length <= MOST_SHOWN && !wanted;
    note.hidden = found.length > 0 && left <= 0;
    note.textContent =
      left > 0 ? t("Story.More", { count: left }) : t(wanted ? "Story.NoMatch" : `Story.None.${part}`);
    // A row that is being edited stays, though newer ones would push it off the list.
    const editing = [...list.querySelectorAll("li:has(form)")].map((each) => each.getAttribute("data-id"));
    show(found.filter(([id], place) => place >= left || editing.includes(id)).reverse());
  }

  return live(seat, "tokenflip-stack", [search, list, note, footer], (view, change) => {
    if (view[part] !== change?.before?.[part] || view.players !== change.before.players) update();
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
    menu(seat, [
      {
        label: t("Dm.Reveal"),
        applies: (view) => view.npcs[id]?.hidden,
        open: (onDone) => revealForm(seat, id, { onDone }),
      },
      { label: t("Story.Edit"), open: (onDone) => npcForm(seat, id, { onDone }) },
    ]);

  /** @param {Npc} npc */
  function show(npc) {
    const own = Object.entries(npc.toward).map(([player, toward]) =>
      t("Story.Toward", { name: characterName(seat.view, player), regard: regard(toward) }),
    );
    draw({ npc, own });
  }

  return {
    element: h("li.tokenflip-row", { "data-npc": id }, facts, edit),
    show,
  };
}

/**
 * @param {Seat} seat
 * @param {string} id
 */
function itemRow(seat, id) {
  const item = seat.view.items[id];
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
    own && commandButton(seat, t("Button.Remove"), remove, { confirm: true, quiet: true, about: item.name }),
  );
  return { element };
}
