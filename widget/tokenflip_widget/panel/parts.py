"""The pieces that every tab is made of.

A part owns one stock widget. `show` brings it up to date with the table and sends the browser only what
differs. No part is rebuilt while it is in use, so an update moves neither the cursor nor what was typed.
All looks come from `panel.css`, through classes.
"""

from collections.abc import Callable, Hashable, Iterable
from html import escape
from typing import Any, Generic, TypeVar

import ipywidgets

from tokenflip_rules import Table

Key = TypeVar("Key", bound=Hashable)
T = TypeVar("T")
FromTable = Callable[[Table], T]


class Markup(str):
    """HTML that `tag` made. Any other text is escaped on its way into the page."""


def tag(name: str, css: str, *content: object, **attributes: str) -> Markup:
    """An element with the classes `css`. Content that is `None`, `False` or empty is left out."""
    if css:
        attributes["class"] = _prefixed(css)
    spelled = "".join(f' {key.replace("_", "-")}="{escape(value)}"' for key, value in attributes.items())
    return Markup(f"<{name}{spelled}>{html(*content)}</{name}>")


def html(*content: object) -> Markup:
    shown = (piece for piece in content if piece is not None and piece is not False)
    return Markup("".join(piece if isinstance(piece, Markup) else escape(str(piece)) for piece in shown))


def chip(text: object, css: str = "") -> Markup:
    return tag("span", f"chip {css}", text)


def quotation(story: str | None) -> Markup | None:
    return tag("div", "story", story) if story else None


def at(table: Table, value: T | FromTable[T]) -> T:
    """Many things that a part shows are either fixed or worked out from the table."""
    return value(table) if callable(value) else value


def _prefixed(css: str) -> str:
    return " ".join(f"tf-{name}" for name in css.split())


class Part:
    def __init__(self, widget: Any, css: str = "") -> None:
        self.widget = widget
        for name in _prefixed(css).split():
            widget.add_class(name)

    @property
    def in_use(self) -> bool:
        """Whether taking this part away would lose something that the DM typed or opened."""
        return False

    def show(self, table: Table) -> None:
        pass

    def close(self) -> None:
        # ipywidgets keeps each of these alive, in the kernel and in the browser, until it is closed.
        for widget in (self.widget, self.widget.layout, getattr(self.widget, "style", None)):
            if widget is not None:
                widget.close()

    @property
    def hidden(self) -> bool:
        return bool(self.widget.layout.display == "none")

    def hide(self, hidden: bool) -> None:
        self.widget.layout.display = "none" if hidden else None


class Text(Part):
    def __init__(self, css: str, content: object = None) -> None:
        super().__init__(ipywidgets.HTML(), f"text {css}")
        self.content = content

    def show(self, table: Table) -> None:
        self.widget.value = html(at(table, self.content))


class Group(Part):
    """Parts side by side, or stacked with the class `column`. It is out of sight unless `when` holds."""

    def __init__(self, css: str, *parts: Part, when: object = True) -> None:
        super().__init__(ipywidgets.Box([part.widget for part in parts]), f"group {css}")
        self.parts = list(parts)
        self.when = when

    @property
    def in_use(self) -> bool:
        return not self.hidden and any(part.in_use for part in self.parts)

    def show(self, table: Table) -> None:
        wanted = at(table, self.when)
        self.hide(not wanted)
        if wanted:
            for part in self.parts:
                part.show(table)

    def close(self) -> None:
        super().close()
        for part in self.parts:
            part.close()

    def hold(self, *parts: Part) -> None:
        """Take these parts in place of the present ones."""
        former, self.parts = self.parts, list(parts)
        self.widget.children = [part.widget for part in parts]
        for part in former:
            if part not in parts:
                part.close()


class Rows(Group, Generic[Key]):
    """A part for each of `keys`, built when the key comes and closed when it goes.

    A row in use stays past that, for as long as its key is in `exists`. ipywidgets redraws every child after
    one that moved, which would drop the cursor. So each row sits in a fixed slot, and CSS orders those.
    """

    def __init__(
        self,
        css: str,
        keys: FromTable[Iterable[Key]],
        build: Callable[[Key], Part],
        exists: FromTable[Iterable[Key]] = lambda table: (),
    ) -> None:
        super().__init__(css)
        self.keys, self.build, self.exists = keys, build, exists
        self.slots: dict[Key, Group] = {}

    def show(self, table: Table) -> None:
        wanted = list(self.keys(table))
        for key in [key for key in self.slots if key not in wanted]:
            if self.slots[key].in_use and key in self.exists(table):
                wanted.append(key)
            else:
                slot = self.slots.pop(key)
                slot.hide(True)
                slot.hold()
        for place, key in enumerate(wanted):
            if key not in self.slots:
                row = self.build(key)
                row.show(table)
                self.slots[key] = self._vacant_slot()
                self.slots[key].hold(row)
            self.slots[key].widget.layout.order = str(place)
            self.slots[key].show(table)
        self.hide(not wanted)

    def _vacant_slot(self) -> Group:
        for slot in self.parts:
            if isinstance(slot, Group) and not slot.parts:
                return slot
        slot = Group("slot")
        self.hold(*self.parts, slot)
        return slot
