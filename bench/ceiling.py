"""The ceiling: aiohttp passing a message to a table's sockets, with no keys, no rules and no store."""

import asyncio
import sys
from collections import Counter, defaultdict

import uvloop
from aiohttp import web
from msgspec import Struct, json
from websockets.frames import Frame, Opcode


class Command(Struct):
    id: str


def app(update_bytes: int) -> web.Application:
    tables: defaultdict[str, list[asyncio.Transport]] = defaultdict(list)
    seqs: Counter[str] = Counter()
    decode = json.Decoder(Command).decode

    async def attend(request: web.Request) -> web.StreamResponse:
        ws = web.WebSocketResponse(compress=False, decode_text=False)
        await ws.prepare(request)
        await ws.receive()
        table = request.match_info["table"]
        assert request.transport
        tables[table].append(request.transport)
        await ws.send_json({"type": "welcome", "seq": seqs[table]})
        async for message in ws:
            seqs[table] += 1
            update = json.encode({"type": "update", "seq": seqs[table], "id": decode(message.data).id})
            frame = Frame(Opcode.TEXT, update.ljust(update_bytes)).serialize(mask=False)
            for transport in tables[table]:
                transport.write(frame)
        return ws

    application = web.Application()
    application.router.add_get("/t/{table}/ws", attend)
    return application


if __name__ == "__main__":
    port, update_bytes = map(int, sys.argv[1:])
    web.run_app(
        app(update_bytes),
        host="127.0.0.1",
        port=port,
        backlog=1024,
        access_log=None,
        loop=uvloop.new_event_loop(),
    )
