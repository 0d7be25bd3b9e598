"""ipywidgets keeps a widget's children, layout and style alive until each is closed itself."""

import ipywidgets


def close_parts(widget: ipywidgets.Widget) -> None:
    parts = [getattr(widget, name) for name in ("layout", "style") if widget.has_trait(name)]
    for part in (*parts, *getattr(widget, "children", ())):
        close_parts(part)
        part.close()
