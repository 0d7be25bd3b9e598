"""Record what a real server says to one player: `python -m tests.transcripts.record`.

A transcript is JSON Lines, one step to a line. The conversation is held by a bare client, so that neither of
the clients under test has a say in what is right.

    {"ask": FRAME, "at": SEQ, "outcome": FRAME}   Once at SEQ, the caller asks this, and must get that.
    {"client": FRAME}                             What the client must send next.
    {"server": FRAME}                             What the server sends next.
    {"close": CODE, "reason": TEXT}               The server hangs up. Code 1006 is a drop with no goodbye.
    {"end": "online" | "closed", "seq", "view"}   Where the client must end up, by a fresh welcome.
"""

import json
import tempfile
from contextlib import suppress
from pathlib import Path

from websockets.exceptions import ConnectionClosed

from tests.support.loaded_dice import LoadedServer
from tests.support.wire import Wire

FOLDER = Path(__file__).parent
KEY = "the-key"


class Recorder:
    """Ana's socket, at a session where the players hold 2 tokens and the DM 1."""

    def __init__(self, server):
        self.server, self.steps = server, []
        self.dm = Wire(server.create_table())
        self.dm.seat("Ana", "Ben", "Cleo")
        self.dm.do("start_session")
        self.link = self.dm.invite("ana")
        self.connect()

    def connect(self, **since):
        self.ana = Wire(self.link, **since)
        self.steps += [{"client": {"type": "hello", "protocol": 1, "key": KEY}}, {"server": self.ana.welcome}]

    def receive(self):
        self.steps.append({"server": self.ana.receive()})
        return self.steps[-1]["server"]

    def meanwhile(self, op, **fields):
        self.dm.do(op, **fields)
        self.receive()

    def begin(self, **question):
        self.asking = {"ask": question, "at": self.ana.seq}
        self.frame = question | {"id": f"frame-{len(self.steps)}"}
        if question["type"] == "command":
            self.frame["seen"] = self.ana.seq
        self.steps += [self.asking, {"client": self.frame}]

    def finish(self):
        self.ana.send(**self.frame)
        self.asking["outcome"] = self.receive()

    def ask(self, **question):
        self.begin(**question)
        self.finish()

    def command(self, **command):
        self.ask(type="command", command=command)

    def resend(self):
        self.connect(since=self.asking["at"])
        self.steps.append({"client": self.frame})
        self.finish()

    def hear_close(self):
        with suppress(ConnectionClosed):
            while True:
                self.receive()
        self.steps.append({"close": self.ana.socket.close_code, "reason": self.ana.socket.close_reason})

    def end(self, state="online"):
        with Wire(self.link if state == "online" else self.dm.invite("ana")) as fresh:
            self.steps.append({"end": state, "seq": self.ana.seq, "view": fresh.view})
        self.ana.close()
        self.dm.close()
        return self.steps


def a_fight(table):
    """Every kind of answer, a secret, and patches that add, change and delete under awkward ids."""
    table.server.load(4)
    table.command(op="report_roll", roll="__proto__", kind="attack", d20s=[8], modifier=4, label="Épée")
    table.ask(type="offers", roll="__proto__")
    table.ask(type="quote", command={"op": "boost", "roll": "__proto__"})
    table.command(op="boost", roll="__proto__", story="A feint")
    table.command(op="succeed", roll="__proto__")
    table.meanwhile("undo", entry=table.ana.seq)
    table.meanwhile("report_roll", roll="ambush", kind="check", d20s=[19], visibility="blind")
    table.command(op="claim", reason="bond")
    table.meanwhile("approve", proposal=next(iter(table.ana.view["proposals"])))
    table.ask(type="history", limit=3)
    return table.end()


def a_lost_answer(table):
    """The spend is stored and the link drops before its answer. Someone else spends meanwhile."""
    table.begin(type="command", command={"op": "plan", "item": "Rope", "npc": "Marrow"})
    table.ana.send(**table.frame)
    table.ana.receive()
    table.ana.close()
    table.steps.append({"close": 1006, "reason": ""})
    table.dm.do("plan", item="A net", npc="The ogre's aunt")
    table.resend()
    return table.end()


def a_restart(table):
    """The server stops before it has read the spend."""
    table.begin(type="command", command={"op": "plan", "item": "Rope", "npc": "Marrow"})
    table.server.stop()
    table.hear_close()
    table.server.start()
    table.resend()
    return table.end()


def a_borrowed_id(table):
    """Another seat takes the last tokens first, under the very same id. That is no acknowledgement."""
    command = {"op": "plan", "item": "Potion", "npc": "Marrow", "magic": True}
    table.begin(type="command", command=command)
    table.dm.ask(**table.frame | {"command": command | {"as": "ben"}})
    table.receive()
    table.finish()
    return table.end()


def a_revoked_key(table):
    table.meanwhile("award", player="ana", reason="flaw")
    table.dm.ask("revoke", player="ana")
    table.hear_close()
    return table.end("closed")


SCENES = [a_fight, a_lost_answer, a_restart, a_borrowed_id, a_revoked_key]


def record(folder):
    with LoadedServer(folder, ["--data", Path(folder) / "data"]) as server:
        return {scene.__name__: scene(Recorder(server)) for scene in SCENES}


def stored(name):
    return [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_bytes().splitlines()]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name, steps in record(scratch).items():
            lines = "".join(json.dumps(step) + "\n" for step in steps)
            (FOLDER / f"{name}.jsonl").write_text(lines, encoding="utf-8")
