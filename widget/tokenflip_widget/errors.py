"""Everything this package raises on purpose.

TokenflipError
├── BadLink          not a link, a link that opens nothing, or the wrong kind of link
├── Unreachable      no server answered, and nothing was changed
├── OutcomeUnknown   a change was sent, and no answer came
├── Refused          the rules or the server said no, and nothing was changed
└── MissingExtra     a library of the `notebook` extra is not installed
"""


class TokenflipError(Exception):
    """The root of the tree. The message is written for the DM."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback, whose source lines could quote a link.
        return [f"{type(self).__name__}: {self}"]


class BadLink(TokenflipError):
    """The link is malformed, its key is wrong or revoked, or it is not the DM's."""


class Unreachable(TokenflipError):
    """The server could not be reached, or the client is closed. Nothing was changed."""


class OutcomeUnknown(TokenflipError):
    """A change may or may not have been stored. Look at the ledger before trying again."""


class Refused(TokenflipError):
    """The request was turned down and nothing was changed. `code` is the protocol's, such as `not_enough`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class MissingExtra(TokenflipError, ImportError):
    """JupyterLab, pandas or matplotlib is needed and not installed."""
