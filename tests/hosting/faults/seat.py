"""One seat in the fault run. It follows the protocol's advice on resending, and notes all it is told."""

import asyncio
import json
from collections import Counter
from contextlib import suppress

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from tests.support.wire import merged, socket_url

IN_FLIGHT = 3
PAUSE = 0.05


class Seat:
    def __init__(self, name, links, chance):
        self.name, self.links, self.chance = name, links, chance
        self.playing = name != "viewer"
        self.socket, self.view, self.seq = None, None, 0
        self.pending, self.resent = {}, set()
        self.tally = Counter()
        self.acknowledged = {}  # Each id's entry number.
        self.refused = set()  # Told that they were not stored, with no copy still on its way.
        self._copies = Counter()  # Of each id, unanswered on this socket.
        self.heard = []  # (The entry number that was due, the one that came, its id.)
        self._roll = "none"

    async def attend(self):
        while True:
            link = self.chance.choice(self.links)
            with suppress(OSError, WebSocketException):
                async with connect(socket_url(link), proxy=None, max_size=None) as self.socket:
                    self._copies.clear()
                    await self._send({"type": "hello", "protocol": 1, "key": link.partition("#")[2]})
                    self._welcome(json.loads(await self.socket.recv()))
                    for frame in list(self.pending.values()):
                        await self._resend(frame)
                    while True:
                        while self.playing and len(self.pending) < IN_FLIGHT:
                            await self._play()
                        await self._hear(json.loads(await self.socket.recv()))
            await asyncio.sleep(PAUSE)

    def cut(self):
        if self.socket:
            self.socket.transport.abort()

    async def _play(self):
        self.tally["sent"] += 1
        id = f"{self.name}-{self.tally['sent']}"
        frame = self.pending[id] = {
            "type": "command",
            "id": id,
            "seen": self.seq,
            "command": self._choose(id),
        }
        await self._send(frame)
        if self.chance.random() < 0.02:  # As a client does that gave up waiting too soon.
            await self._resend(frame)

    def _choose(self, id):
        # Unlike a roll's report, a plan or an award would be accepted again if its id were forgotten.
        if self.chance.random() < 0.4:
            own = [key for key, item in self.view["items"].items() if item.get("player", "dm") == self.name]
            if len(own) > IN_FLIGHT:
                return {"op": "remove_item", "item": self.chance.choice(own)}
            return {"op": "plan", "item": "Rope", "npc": "Hob"}
        luck = self.chance.random()
        if luck < 0.25:
            return {"op": self.chance.choice(["boost", "advantage"]), "roll": self._roll}
        if luck < 0.35 and self.name == "dm":
            return {"op": "award", "player": self.chance.choice(list(self.view["players"])), "reason": "bond"}
        self._roll = id
        declared = [{"op": "inspire" if luck > 0.95 and self.name != "dm" else "boost"}]
        visibility = "private" if luck < 0.45 else "public"
        return {
            "op": "report_roll",
            "roll": id,
            "kind": "check",
            "visibility": visibility,
            "declared": declared,
        }

    async def _hear(self, frame):
        id = frame.get("id")
        if frame["type"] == "welcome":
            self._welcome(frame)
        elif frame["type"] == "update":
            self.heard.append((self.seq + 1, frame["seq"], id))
            self.view, self.seq = merged(self.view, frame["patch"]), frame["seq"]
        elif id in self.acknowledged and frame.get("code") not in (None, "stale", "unavailable"):
            self.refused.add(id)  # A second copy was put to the rules.
        if frame["type"] != "update" or id in self.pending:
            self._copies[id] -= 1
        if id not in self.pending or (frame["type"] == "refused" and self._copies[id] > 0):
            return  # Each copy is judged by itself, so only the last one's refusal stands.
        sent = self.pending.pop(id)
        if frame["type"] != "refused":
            self.acknowledged[id] = frame["seq"]
            self.tally["acknowledged"] += 1
            self.tally["acknowledged as duplicates"] += frame["type"] == "duplicate"
            if self.chance.random() < 0.05:  # As one does whose answer crossed its resend.
                await self._resend(sent)
        elif frame["code"] == "unavailable" and id in self.resent:
            self.pending[id] = sent
            await asyncio.sleep(PAUSE)
            await self._resend(sent)
        elif frame["code"] == "stale":
            self.tally["stale"] += 1
        else:
            self.tally["refused"] += 1
            self.tally["refused after a resend"] += id in self.resent
            self.refused.add(id)
            if frame["code"] == "unavailable":
                await asyncio.sleep(PAUSE)

    def _welcome(self, frame):
        self.view, self.seq = frame["view"], frame["seq"]

    async def _resend(self, frame):
        self.resent.add(frame["id"])
        self.tally["resent"] += 1
        await self._send(frame)

    async def _send(self, frame):
        self._copies[frame.get("id")] += 1
        await self.socket.send(json.dumps(frame))
