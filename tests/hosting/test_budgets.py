"""What one seat may cost: bytes read, written, stored and unsent, and work. The benchmark times the same."""

import asyncio
from contextlib import suppress

import psutil
import pytest

from tests.hosting.tools import GUARD, do_all, metric, new_table, send
from tests.support.processes import eventually
from tests.support.raw_socket import PING, RawSocket, text
from tokenflip_rules import DM, Refusal
from tokenflip_server import limits
from tokenflip_server.budget import Budget, Budgets

MIB = 2**20
SCROLL = {"op": "plan", "item": "Scroll", "npc": "Hob", "story": "🐉" * 4000}


def memory(server):
    return psutil.Process(server.process.pid).memory_info().rss


def with_scrolls(dm, number):
    dm.do("configure", settings={"prices": {"plan": 0}})
    dm.do("start_session")
    do_all(dm, [SCROLL] * number)
    return dm


def test_pings_are_no_hello(server, stack):
    stranger = stack.enter_context(RawSocket(f"{server.url}/t/any"))
    stranger.sendall(PING * 1000)
    heard = stranger.read_until(b"Only pings have come")
    assert heard.count(b"\x8a\x00") == limits.CONTROL_FRAMES_BEFORE_HELLO + 1


def test_a_flood_is_read_no_faster_than_its_budget(start_tuned, stack, wire):
    server = start_tuned({"limits.READ_RATE": 1, "limits.READ_BURST": 100_000})
    dm = wire(new_table(server))
    flooder = stack.enter_context(RawSocket(dm.invite()))
    flooder.hello()
    flooder.settimeout(1)
    with suppress(TimeoutError):
        flooder.sendall(text("x" * 10_000) * 50)
    eventually(lambda: metric(server, "refusals_total", code="invalid") >= 9)
    do_all(dm, [{"op": "start_session"}, {"op": "end_session"}] * 10)
    assert metric(server, "refusals_total", code="invalid") <= 10


@pytest.mark.parametrize("budget", ["WORK", "WRITE"])
def test_a_seat_past_its_work_or_its_bytes_written_waits_and_no_other_does(budget, start_tuned, stack, wire):
    server = start_tuned(
        {f"limits.{budget}_RATE": 1e-9, f"limits.{budget}_BURST": 1e-9, "budget.BILLED_BYTES": 0}
    )
    first, second = new_table(server), new_table(server)
    assert wire(first).welcome["type"] == "welcome"  # A budget can be overdrawn once.
    stack.enter_context(waiting := RawSocket(first)).hello(wait=False)
    eventually(lambda: metric(server, "pauses_total") == 1)
    assert wire(second).welcome["type"] == "welcome"
    waiting.setblocking(False)
    with pytest.raises(BlockingIOError):
        waiting.recv(1)


def test_a_seat_pays_for_its_large_updates_to_every_socket(start_tuned, wire):
    server = start_tuned({"limits.WRITE_RATE": 1, "limits.WRITE_BURST": 50_000})
    dm = with_scrolls(wire(new_table(server)), 0)
    viewers = [wire(dm.invite()) for _ in range(3)]
    do_all(dm, [GUARD] * 100)  # Small ones are free, though these come to more than the budget.
    dm.do(**SCROLL)
    assert metric(server, "pauses_total") == 0
    send(dm, GUARD)
    eventually(lambda: metric(server, "pauses_total") == 1)
    assert viewers[0].refresh() == dm.view


def test_a_seat_that_stores_too_much_is_refused_even_after_it_has_left(start_tuned, wire):
    tuned = {"limits.STORE_BURST": 100_000, "limits.STORE_RATE": 1, "gateway.HEARTBEAT_SECONDS": 0.5}
    server = start_tuned(tuned | {"scribe.POLL_SECONDS": 0.05, "scribe.IDLE_SECONDS": 0})
    dm = wire(new_table(server))
    dm.seat("Ana", "Ben")
    ana, bens_link = wire(dm.invite("ana")), dm.invite("ben")
    claim = {"op": "claim", "reason": "bond", "story": SCROLL["story"]}
    first = send(ana, claim)
    answers = [ana.answer(first["id"]), *(ana.attempt(**claim) for _ in range(9))]
    assert 2 <= [answer["type"] for answer in answers].index("refused") <= 7
    assert (answers[-1]["code"], "Try again in" in answers[-1]["message"]) == ("rate_limited", True)
    assert ana.ask(**first)["type"] == "duplicate"

    ana.close(), dm.close()
    eventually(lambda: metric(server, "tables") == 0)
    assert wire(ana.link).attempt(**claim)["code"] == "rate_limited"
    wire(bens_link).do(**claim)
    wire(dm.link).do("start_session")


def test_seating_new_players_wins_no_more_room_and_never_locks_the_dm_out():
    budgets = Budgets(limits.RATE)
    for player in range(limits.STORE_SHARES + 1):
        budgets.of("table", f"{player}").stored(limits.STORE_BURST)
    budgets.forget_rested()
    with pytest.raises(Refusal, match="Try again"):
        budgets.of("table", "new").check_stored()
    budgets.of("table", DM).check_stored()
    budgets.of("another", "new").check_stored()


@pytest.mark.parametrize(("rate", "bursts"), [(1, 1), (limits.RATE, 1), (3 * limits.RATE, 3)])
def test_a_higher_rate_limit_raises_the_other_budgets_and_zero_lifts_them(rate, bursts):
    budget, lifted = Budget(rate), Budget(0)
    budget.stored(int(limits.STORE_BURST * (bursts - 0.1)))
    budget.check_stored()
    budget.stored(limits.STORE_BURST)
    with pytest.raises(Refusal):
        budget.check_stored()
    lifted.stored(10**15)
    lifted.check_stored()


async def test_a_seats_downloads_take_turns():
    budget, order = Budget(limits.RATE), []

    async def chunks(name):
        for _ in range(2):
            await asyncio.sleep(0)
            yield name

    async def fetch(name):
        async for chunk in budget.download(chunks(name)):
            order.append(chunk)

    await asyncio.gather(fetch(b"a"), fetch(b"b"))
    assert order == [b"a", b"a", b"b", b"b"]


def test_sockets_that_read_nothing_share_one_welcome(start_server, stack, wire):
    server = start_server("--rate-limit", 0)
    dm = with_scrolls(wire(new_table(server)), 500)  # A view of 8 MB.
    viewing, before = dm.invite(), memory(server)
    for _ in range(40):
        stack.enter_context(RawSocket(viewing)).hello()
    assert memory(server) - before < 50 * MIB
    assert metric(server, "slow_readers_total") == 0

    for _ in range(20):  # Now each has a view of its own, and the slowest make way.
        dm.do("adjust_pool", dm=1)
        stack.enter_context(RawSocket(viewing)).hello()
    assert metric(server, "slow_readers_total") >= 40
    assert memory(server) - before < 100 * MIB
    assert wire(viewing).view == dm.view


def test_refusals_leave_nothing_in_memory_though_another_error_caused_them(unthrottled, wire):
    dm = wire(new_table(unthrottled))
    party = {"op": "seat_party", "text": "Ana, Robin, 999\n" + "x" * 29_000}

    def memory_after(refusals):
        for _ in range(refusals):
            assert dm.attempt(**party)["code"] == "invalid"
        return memory(unthrottled)

    warm = memory_after(50)
    assert memory_after(500) - warm < 5 * MIB  # They sent three times that.
