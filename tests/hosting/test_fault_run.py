"""A short fault run, and proof that its checker can fail. `scripts/faults` is the long one."""

import copy

import pytest

from tests.hosting.faults.checker import check
from tests.hosting.faults.run import FAILOVERS, FAULTS, fault_run


def kinds(tables):
    return {kind for table in tables for kind, _ in check(table)}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return fault_run(tmp_path_factory.mktemp("faults"), FAULTS, commands=3000, faults=10, seed=1)


def test_nothing_is_lost_doubled_or_reordered(report):
    assert [finding for table in report.tables for finding in check(table)] == []
    seats = [seat for table in report.tables for seat in table.seats]
    assert sum(len(seat.acknowledged) for seat in seats) >= 3000
    assert any(seat.tally["acknowledged as duplicates"] for seat in seats)
    assert all(seat.heard for seat in seats)
    assert set(report.faults) == set(FAULTS)
    assert "Traceback" not in report.logs


@pytest.mark.parametrize(
    ("bug", "finding"),
    [
        ("forget-ids", "applied twice"),
        ("tell-without-storing", "lost"),
        ("refuse-after-storing", "refused but stored"),
        ("mint-tokens", "not conserved"),
    ],
)
def test_the_checker_catches_a_planted_bug(bug, finding, tmp_path):
    assert finding in kinds(fault_run(tmp_path, FAULTS, commands=1200, faults=0, seed=1, plant=bug).tables)


def test_no_failover_loses_an_acknowledged_command(tmp_path):
    report = fault_run(tmp_path, FAILOVERS, commands=0, faults=3, seed=1)
    assert [finding for table in report.tables for finding in check(table)] == []
    assert set(report.faults) == set(FAILOVERS)
    assert "Traceback" not in report.logs


def test_a_planned_failover_does_lose_commands_if_replicas_are_not_waited_for(tmp_path):
    report = fault_run(tmp_path, FAILOVERS[:1], commands=0, faults=1, seed=1, plant="ignore-replicas")
    assert "lost" in kinds(report.tables)


def test_the_checker_catches_a_seat_that_was_misled(report):
    table = copy.copy(report.tables[0])
    seat, *_ = table.seats = [copy.copy(table.seats[0])]
    (due, seq, first), (next_due, next_seq, second), *rest = seat.heard
    seat.heard = [(due, seq, second), (next_due, next_seq, first), *rest]
    seat.refused = {first}
    seat.view = seat.view | {"name": "Another"}
    assert kinds([table]) == {"out of order", "refused but stored", "view adrift"}
