"""The manual says what the product does. Pages with tests of their own are checked beside their subject."""

import re
import shutil
from pathlib import Path
from typing import get_args

import pytest
from msgspec.structs import fields

from tokenflip_rules import COMMANDS, Code
from tokenflip_server import frames
from tokenflip_server.sockets import Close

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("op", COMMANDS)
def test_the_protocol_page_names_every_command_and_its_fields(op):
    commands = page("protocol.md").split("## Commands")[1].split("## The view")[0]
    (row,) = [row for row in commands.splitlines() if re.match(rf"\| (DM|player|any) \|[^|]*`{op}`", row)]
    described = commands.split("`report_roll` field")[1] if op == "report_roll" else row
    for name in {field.encode_name for field in fields(COMMANDS[op])} - {"as", "story"}:
        assert f"`{name}`" in described


def test_the_protocol_page_names_every_frame_and_code():
    protocol = page("protocol.md")
    for frame in get_args(frames.Opening | frames.Request):
        assert f'"type":"{frame.__struct_config__.tag}"' in protocol
    for code in get_args(Code):
        assert f"`{code}`" in protocol
    for code in set(Close) - {Close.DONE}:
        assert str(code.value) in protocol


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_leads_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8")):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w-]", "", "-".join(words.lower().split())) for words in headings}


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [path.name for path in PAGES[1:] if f"(docs/{path.name})" not in readme] == []


def test_the_architecture_pages_option_needs_only_its_module(tmp_path, start_server, wire):
    rules = shutil.copytree(ROOT / "rules", tmp_path / "rules")
    (example,) = re.findall(r"```python\n(.*?)```", page("architecture.md"), re.DOTALL)
    (rules / "tokenflip_rules/options/second_wind.py").write_text(example, encoding="utf-8")

    dm = wire(start_server(environment={"PYTHONPATH": str(rules)}).create_table())
    dm.seat("Ana", "Ben")
    dm.do("start_session", tokens=4)
    dm.do("alter_scene", as_="ana", cause="mundane", effect="tenuous", burden=["ben"])
    dm.do("approve", proposal=next(iter(dm.view["proposals"])))
    dm.do("adjust_pool", players=3)
    assert dm.ask("quote", command={"op": "second_wind", "as": "ben"})["cost"] == 2
    dm.do("configure", settings={"prices": {"second_wind": 3}})
    before = dm.view

    spend = dm.do("second_wind", as_="ben")
    assert spend["entry"]["text"] == "Ben flips 3 tokens and shakes off a burden."
    assert (dm.view["pool"]["players"], dm.view["players"]["ben"]["burdens"]) == (0, 0)
    dm.do("undo", entry=spend["seq"])
    assert dm.view == before
