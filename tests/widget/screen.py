"""The panel's widgets with no browser, found by what a DM would read on them."""

import html
import re

import ipywidgets


def descendants(widget, *, hidden=False):
    if hidden or "tf-hidden" not in widget._dom_classes:
        yield widget
        for child in getattr(widget, "children", ()):
            yield from descendants(child, hidden=hidden)


class Screen:
    """Each look redraws first, so it sees the client's latest table."""

    def __init__(self, panel, widget=None):
        self.panel, self.widget = panel, widget or panel.widget

    def widgets(self):
        self.panel.redraw()
        return list(descendants(self.widget))

    @property
    def text(self):
        shown = [widget for widget in self.widgets() if "tf-style" not in widget._dom_classes]
        markup = " ".join(widget.value for widget in shown if isinstance(widget, ipywidgets.HTML))
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())

    def tab(self, title):
        (tabs,) = (widget for widget in self.widgets() if isinstance(widget, ipywidgets.Tab))
        return Screen(self.panel, tabs.children[[name.split()[0] for name in tabs.titles].index(title)])

    def row(self, text):
        """The card or line that says `text`."""
        slots = (Screen(self.panel, widget) for widget in self.widgets() if "tf-slot" in widget._dom_classes)
        return next(slot for slot in slots if text in slot.text)

    def form(self, button):
        forms = (Screen(self.panel, widget) for widget in self.widgets() if "tf-form" in widget._dom_classes)
        return next(form for form in forms if form.controls(button))

    def controls(self, label):
        return [
            w
            for w in self.widgets()
            if label in (getattr(w, "description", None), getattr(w, "placeholder", None))
        ]

    def __getitem__(self, label):
        return self.controls(label)[0]

    def fill(self, values):
        for label, value in values.items():
            field = self[label]
            setattr(field, "label" if isinstance(field, ipywidgets.Dropdown) else "value", value)
        return self

    def click(self, label):
        button = next(widget for widget in self.controls(label) if "tf-button" in widget._dom_classes)
        if isinstance(button, ipywidgets.ToggleButton):
            button.value = not button.value
        else:
            button.click()
        return self

    def submit(self, button, values):
        self.form(button).fill(values).click(button)
        return self
