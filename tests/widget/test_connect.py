import subprocess
import sys

import pytest

from tests.support.processes import free_port
from tokenflip_widget import BadLink, Link, MissingExtra, TokenflipError, Unreachable, connect, extra

LINK = "https://games.example/flip/t/abc123#s3cret-Key_9"


@pytest.mark.parametrize(
    "pasted", [LINK, f"  {LINK}\r\n", f'"{LINK}"', f" '{LINK}' ", f"“{LINK}”", f"<{LINK}>", f"`{LINK}`\u200b"]
)
def test_a_link_is_read_as_people_paste_it(pasted):
    link = Link.parse(pasted)
    assert (link.url, link.websocket) == (LINK, "wss://games.example/flip/t/abc123/ws")
    assert "s3cret" not in f"{link} {link!r}"
    assert Link.parse(pasted.replace("#", "?overlay#")) == link


@pytest.mark.parametrize(
    ("pasted", "said"),
    [
        ("s3cret", "not a Tokenflip link"),
        ("ftp://host/t/abc#s3cret", "not a Tokenflip link"),
        ("http://host:port/t/abc#s3cret", "not a Tokenflip link"),
        ("http://host:99999/t/abc#s3cret", "not a Tokenflip link"),
        ("http://[:::]/t/abc#s3cret", "not a Tokenflip link"),
        ("http://a..b/t/abc#s3cret", "not a Tokenflip link"),
        ("http://host/t/abc#s3cret and more", "not a Tokenflip link"),
        ("http://host/t/abc", "lost its key"),
        ("http://host/t/abc#", "lost its key"),
    ],
)
def test_a_malformed_link_is_explained_and_not_repeated(pasted, said):
    with pytest.raises(BadLink, match=said) as raised:
        Link.parse(pasted)
    assert "s3cret" not in str(raised.value)


def test_a_wrong_key_is_explained(dm_link):
    with pytest.raises(BadLink, match="key is wrong or was revoked"):
        connect(dm_link + "x")


def test_a_players_link_and_a_viewers_are_explained(evening):
    with pytest.raises(BadLink, match="Ana's link, a player's, and the notebook needs the DM's"):
        connect(evening.invite("Ana"))
    with pytest.raises(BadLink, match="a read-only link"):
        connect(evening.invite())


def test_a_server_that_is_down_is_explained_in_one_line():
    with pytest.raises(Unreachable, match=r"cannot be reached .* Check that it is running") as raised:
        connect(f"http://127.0.0.1:{free_port()}/t/abc#s3cret")
    assert raised.value._render_traceback_() == [f"Unreachable: {raised.value}"]


def test_an_address_that_is_no_table_is_explained(server):
    with pytest.raises(Unreachable, match="HTTP 404"):
        connect(f"{server.url}/elsewhere/t/abc#s3cret")


def test_the_link_comes_from_the_environment_and_stays_out_of_sight(dm_link, monkeypatch):
    monkeypatch.setenv("TOKENFLIP_LINK", f' "{dm_link}" ')
    with connect() as dm:
        assert repr(dm) == "<Tokenflip table 'The Sunless Road', as dm, live>"
        assert connect() is dm
    with connect() as again:
        assert again is not dm


def test_each_table_is_asked_for_once(server, monkeypatch):
    answers = [server.create_table("Monday"), server.create_table("Tuesday")]
    monkeypatch.delenv("TOKENFLIP_LINK", raising=False)
    monkeypatch.setattr("getpass.getpass", lambda prompt: answers.pop(0))
    with connect() as monday, connect(variable="TUESDAY_LINK") as tuesday:
        assert (monday.table.name, tuesday.table.name) == ("Monday", "Tuesday")
        assert connect() is monday
        assert connect(variable="TUESDAY_LINK") is tuesday


def test_the_client_imports_nothing_heavy():
    code = "import sys, tokenflip_widget; print(*sys.modules)"
    imported = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "tokenflip_rules" in imported
    assert not imported & {"pandas", "matplotlib", "ipywidgets", "IPython", "tokenflip_server"}


def test_a_missing_library_names_the_command_for_this_environment(dm, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "pandas", None)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/my tools/python")
    monkeypatch.setitem(sys.modules, "pip", None)
    with pytest.raises(MissingExtra, match='uv pip install --python "/my tools/python" jupyterlab'):
        dm.ledger().frame()
    (tmp_path / "pipx_metadata.json").touch()
    with pytest.raises(TokenflipError, match=f"pipx inject {tmp_path.name} jupyterlab matplotlib pandas"):
        extra.require("pandas")
