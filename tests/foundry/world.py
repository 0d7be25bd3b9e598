"""The stand-in's server: one Foundry world, its documents by UUID, and the rules for who may write them."""

import asyncio
import json
import subprocess
import threading
from functools import cache
from pathlib import Path

from aiohttp import web

STANDIN = Path(__file__).parent / "standin"
MODULE = Path(__file__).parents[2] / "foundry-module"
OWNER = 3
GENERATIONS = {"5.3": 13, "6.0": 14}


@cache
def standin_script():
    """In one file, since every test loads it in three browsers."""
    command = ["npx", "esbuild", STANDIN / "boot.js", "--bundle", "--format=esm", "--keep-names"]
    return subprocess.run(command, cwd=MODULE.parent, check=True, stdout=subprocess.PIPE).stdout


async def serve_standin(_request):
    return web.Response(body=standin_script(), content_type="text/javascript")


def sheet(name, owner=None, type="character", **details):
    attributes = {"hp": {"value": 0}, "death": {"success": 0, "failure": 0}, "inspiration": False}
    system = {"attributes": attributes, "details": details}
    return {"name": name, "type": type, "ownership": {owner: OWNER} if owner else {}, "system": system}


def player(name, character, level=5):
    """A user and their character, whose ids are their names in lower case."""
    return {
        f"User.{name.lower()}": {"name": name, "characterId": character.lower()},
        f"Actor.{character.lower()}": sheet(character, name.lower(), level=level),
    }


def linked_token(character):
    return {
        f"Token.{character.lower()}": {"name": character, "actorLink": True, "actorId": character.lower()}
    }


def starting_documents():
    goblin = sheet("Goblin", type="npc", cr=0.25)
    return {
        "Setting.world": {},
        "User.gm": {"name": "Gamemaster", "isGM": True},
        "User.gm2": {"name": "Assistant", "isGM": True},
        **player("Ana", "Robin"),
        **player("Ben", "Thorn"),
        "Actor.goblin": goblin,
        "Token.one": {"name": "Goblin 1", "disposition": -1},
        "Token.one.Actor.goblin": sheet("Goblin", type="npc", cr=0.25),
        "Token.boss": {"name": "Goblin Queen", "disposition": -1, "displayName": 30},
        "Token.boss.Actor.goblin": sheet("Goblin", type="npc", cr=7),
        "Combat.ambush": {"round": 1},
        "Combat.ambush.Combatant.robin": {"actorUuid": "Actor.robin", "initiative": None},
        "Combat.ambush.Combatant.one": {"actorUuid": "Token.one.Actor.goblin", "initiative": None},
    }


def merge(document, changes):
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(document.get(key), dict):
            merge(document[key], value)
        else:
            document[key] = value


class World:
    """Serves on loopback from a thread of its own. `writes` lists all that browsers have written."""

    def __init__(self, dnd5e="5.3", modules=("tokenflip", "dice-so-nice")):
        self.documents = starting_documents()
        self.generation, self.modules = GENERATIONS[dnd5e], list(modules)
        self.writes = []
        self.refuses = lambda write: False
        self._sockets = {}
        self._loop = asyncio.new_event_loop()

    def __enter__(self):
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._start())
        return self

    def __exit__(self, *_):
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def written(self, action, prefix):
        return [
            write for write in self.writes if write["action"] == action and write["uuid"].startswith(prefix)
        ]

    def under(self, prefix):
        return [data for uuid, data in list(self.documents.items()) if uuid.rpartition(".")[0] == prefix]

    def _run(self, coroutine):
        asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(60)

    async def _start(self):
        app = web.Application()
        app.router.add_get("/socket", self._serve)
        app.router.add_get("/standin/boot.js", serve_standin)
        app.router.add_static("/standin", STANDIN)
        app.router.add_static("/modules/tokenflip", MODULE)
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/standin/index.html"

    async def _serve(self, request):
        socket, user = web.WebSocketResponse(compress=False), request.query["user"]
        await socket.prepare(request)
        await self._tell_all({"active": [*self._sockets.values(), user]})
        self._sockets[socket] = user
        session = {"userId": user, "generation": self.generation, "modules": self.modules}
        session["active"] = list(self._sockets.values())
        try:
            await socket.send_json({"documents": self.documents, "session": session})
            async for frame in socket:
                write = json.loads(frame.data) | {"by": user}
                if not (error := self._objection(write)):
                    await self._apply(write)
                await socket.send_json({"id": write["id"], "error": error})
        finally:
            del self._sockets[socket]
            await self._tell_all({"active": list(self._sockets.values())})
        return socket

    def _objection(self, write):
        action, uuid = write["action"], write["uuid"]
        if self.refuses(write):
            return "The test has refused this write."
        if (uuid in self.documents) == (action == "create"):
            return f"Cannot {action} {uuid}: it {'exists' if action == 'create' else 'does not exist'}."
        if not self._may_write(write["by"], uuid, self.documents.get(uuid) or write.get("data")):
            return f"User {write['by']} lacks permission to {action} {uuid}."
        return None

    def _may_write(self, user, uuid, document):
        kind = uuid.split(".")[-2]
        if self.documents[f"User.{user}"].get("isGM") or uuid == f"User.{user}":
            return True
        if kind == "ChatMessage":
            return document["authorId"] == user
        parent = uuid.rsplit(".", 2)[0]
        owners = {
            "Actor": uuid,
            "Item": parent,
            "ActiveEffect": parent,
            "Combatant": document.get("actorUuid"),
        }
        actor = owners.get(kind)
        return bool(actor) and self.documents[actor]["ownership"].get(user) == OWNER

    async def _apply(self, write):
        uuid, data = write["uuid"], json.loads(json.dumps(write.get("data")))
        if write["action"] == "delete":
            del self.documents[uuid]
        else:
            merge(self.documents.setdefault(uuid, {}), data)
        self.writes.append(write)
        await self._tell_all(write)

    async def _tell_all(self, frame):
        sends = [socket.send_json(frame) for socket in self._sockets]
        await asyncio.gather(*sends, return_exceptions=True)  # A browser may be closing.
