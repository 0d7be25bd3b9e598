"""One process writes, and the other is not told."""

import shlex

import pytest

from tests.hosting.tools import NO_POLLING, REDIS_USER, ROOT, close_of, export, new_table, run
from tests.support.processes import eventually


@pytest.fixture
def mute(own_redis, redis_client, start_server):
    """A server whose Redis account may not publish, so that every one of its hints is lost."""
    redis_client.execute_command("ACL SETUSER", "mute", "on", ">secret", "~*", "&*", "+@all", "-publish")
    return start_server(store=["--redis", own_redis.url.replace("//", "//mute:secret@")])


def test_no_refusal_quote_offer_or_welcome_comes_from_a_stale_cache(mute, own_redis, start_tuned, wire):
    writer = wire(new_table(mute))
    writer.seat("Ana")
    writer.do("start_session", tokens=0)
    other = start_tuned(NO_POLLING, store=own_redis.flags)
    reader = wire(other.relink(writer.link))
    rope = {"item": "Rope", "npc": "Hob"}
    assert reader.attempt("plan", **rope)["code"] == "not_enough"

    writer.do("adjust_pool", dm=1)
    assert reader.ask("quote", command={"op": "plan", **rope})["cost"] == 1
    writer.do("adjust_pool", dm=1)
    assert reader.do("plan", magic=True, **rope)["entry"]["pool"] == {"players": 2, "dm": 0}
    writer.do("report_roll", roll="r", kind="check")
    assert reader.ask("offers", roll="r")["type"] == "offered"
    newcomer = wire(other.relink(writer.invite("ana")))
    assert newcomer.seq == writer.seq


def test_a_lost_last_hint_is_mended_by_polling(mute, own_redis, redis_client, start_server, wire):
    writer = wire(new_table(mute))
    reader = wire(start_server(store=own_redis.flags).relink(writer.link))
    eventually(lambda: len(redis_client.pubsub_shardchannels()) == 2)
    reader.refresh()
    assert reader.reach(writer.do("start_session")["seq"]) == writer.view


def test_a_resubscription_catches_up(mute, own_redis, redis_client, start_tuned, wire):
    writer = wire(new_table(mute))
    reader = wire(start_tuned(NO_POLLING, store=own_redis.flags).relink(writer.link))
    eventually(lambda: len(redis_client.pubsub_shardchannels()) == 2)
    reader.refresh()
    seq = writer.do("start_session")["seq"]
    redis_client.client_kill_filter(_type="pubsub")
    assert reader.reach(seq) == writer.view


def test_the_documented_redis_user_can_do_everything(own_redis, redis_client, start_tuned, wire):
    assert f"on '>PASSWORD' {shlex.join(REDIS_USER.split())}" in (ROOT / "docs/redis.md").read_text()
    redis_client.execute_command("ACL SETUSER", "club", "on", ">secret", *REDIS_USER.split())
    store = ["--redis", own_redis.url.replace("//", "//club:secret@")]
    writing, reading = (start_tuned(NO_POLLING, store=store) for _ in range(2))
    writer = wire(new_table(writing))
    reader = wire(reading.relink(writer.link))
    eventually(lambda: len(redis_client.pubsub_shardchannels()) == 2)
    saved, before = export(writer.link, store), reader.refresh()

    # With no polling, only the channels can carry each of these to the reader.
    assert reader.reach(writer.do("start_session")["seq"]) == writer.view
    run("table", "import", "-", "--replace", *store, input=saved)
    assert reader.receive()["view"] == before
    run("table", "delete", "The Sunless Road", *store)
    assert close_of(reader.socket).code == 4401
    assert {denied["object"] for denied in redis_client.acl_log()} == {"config|get"}
    assert "WARNING" not in writing.output() + reading.output()


def test_a_redis_user_without_the_channels_is_told_of_them(own_redis, redis_client, start_server, wire):
    redis_client.execute_command("ACL SETUSER", "club", "on", ">secret", "~tokenflip:*", "+@all")
    server = start_server(store=["--redis", own_redis.url.replace("//", "//club:secret@")])
    wire(new_table(server)).do("start_session")
    eventually(lambda: "allow the Redis user `&tokenflip:*`" in server.output())


def test_hints_alone_carry_updates_and_keep_to_their_database(own_redis, redis_client, start_tuned, wire):
    first, second = (["--redis", f"{own_redis.url}/{number}"] for number in (1, 2))
    writing, reading, elsewhere = (start_tuned(NO_POLLING, store=store) for store in (first, first, second))
    writer = wire(new_table(writing))
    run("table", "import", "-", *second, input=export(writer.link, first))
    reader, twin = wire(reading.relink(writer.link)), wire(elsewhere.relink(writer.link))
    eventually(lambda: len(redis_client.pubsub_shardchannels()) == 3)

    for op in ("start_session", "end_session") * 5:
        assert reader.reach(writer.do(op)["seq"]) == writer.view
    assert twin.refresh()["session"] == {"number": 0, "open": False}
    assert all(key.startswith(b"tokenflip:") for key in redis_client.pubsub_channels())


def test_a_process_is_sent_only_the_tables_that_it_holds(own_redis, redis_client, start_tuned, wire):
    writing, reading = (start_tuned(NO_POLLING, store=own_redis.flags) for _ in range(2))
    shared, alone = wire(new_table(writing)), wire(new_table(writing))
    reader = wire(reading.relink(shared.link))
    eventually(lambda: len(redis_client.pubsub_shardchannels()) == 3)

    def published():
        return redis_client.info("commandstats").get("cmdstat_publish", {}).get("calls", 0)

    alone.do("start_session")
    assert published() == 0
    assert reader.reach(shared.do("start_session")["seq"]) == shared.view
    assert published() == 1
