"""The line of a tab that says what is going on, or what went wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

import ipywidgets

from ..errors import TokenflipError


class Note(ipywidgets.HTML):  # type: ignore[misc]
    def say(self, text: str, role: str = "status") -> None:
        self.value = text and f'<p class="tokenflip-aside" role="{role}">{escape(text)}</p>'

    @contextmanager
    def during(self, work: str) -> Iterator[None]:
        """Jupyter shows nothing of an error that a widget's callback raises."""
        self.say(work)
        shown = self.value
        try:
            yield
        except TokenflipError as error:
            self.say(str(error), "alert")
        except Exception as error:
            self.say(f"That failed: {error!r}", "alert")
            raise
        finally:
            if self.value == shown:
                self.say("")
