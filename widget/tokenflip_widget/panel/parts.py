"""The pieces that every tab is made of.

A part owns one stock widget. `show` brings it up to date with the table and sends the browser only what
differs. No part is rebuilt while it is in use, so an update moves neither the cursor nor what was typed.
All looks come from `panel.css`, through classes.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import cache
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


@cache
def _shared(kind: Any) -> Any:
    """Layouts and styles are widgets too. Sharing them leaves the browser a third as many to make."""
    return kind()


class Part:
    def __init__(self, kind: Any, css: str, **traits: Any) -> None:
        for name in {"layout", "style"} & kind.class_traits().keys() - traits.keys():
            traits[name] = _shared(getattr(kind, name).klass)
        # A field of the widgets' wire format. `add_class` would send the browser a message for each class.
        self.widget = kind(_dom_classes=_prefixed(css).split(), **traits)
        self.hidden = False

    @property
    def in_use(self) -> bool:
        """Whether taking this part away would lose something that the DM typed or opened."""
        return False

    def show(self, table: Table) -> None:
        pass

    def close(self) -> None:
        """ipywidgets keeps a widget alive, in the kernel and in the browser, until it is closed."""
        self.widget.close()

    def hide(self, hidden: bool) -> None:
        if hidden != self.hidden:
            self.hidden = hidden
            (self.widget.add_class if hidden else self.widget.remove_class)("tf-hidden")


class Text(Part):
    def __init__(self, css: str, content: object = None) -> None:
        super().__init__(ipywidgets.HTML, f"text {css}")
        self.content = content

    def show(self, table: Table) -> None:
        self.widget.value = html(at(table, self.content))


class Group(Part):
    """Parts side by side, or stacked with the class `column`. It is out of sight unless `when` holds."""

    def __init__(self, css: str, *parts: Part, when: object = True, **traits: Any) -> None:
        super().__init__(ipywidgets.Box, f"group {css}", children=[part.widget for part in parts], **traits)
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


class Slot(Group):
    """A place for one row, which CSS can move."""

    def __init__(self) -> None:
        super().__init__("slot", layout=ipywidgets.Layout())

    def close(self) -> None:
        super().close()
        self.widget.layout.close()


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
        self.slots: dict[Key, Slot] = {}

    def show(self, table: Table) -> None:
        wanted = list(self.keys(table))
        leaving = []
        for key in [key for key in self.slots if key not in wanted]:
            if self.slots[key].in_use and key in self.exists(table):
                wanted.append(key)
            else:
                leaving.append(self.slots.pop(key))
                leaving[-1].hide(True)
        for place, key in enumerate(wanted):
            if key not in self.slots:
                row = self.build(key)
                row.show(table)
                self.slots[key] = self._vacant_slot()
                self.slots[key].hold(row)
            self.slots[key].widget.layout.order = str(place)
            self.slots[key].show(table)
        self.hide(not wanted)
        for slot in leaving:  # Last, since nobody is waiting to see it.
            slot.hold()

    def _vacant_slot(self) -> Slot:
        for slot in self.parts:
            if isinstance(slot, Slot) and not slot.parts:
                return slot
        slot = Slot()
        self.hold(*self.parts, slot)
        return slot
