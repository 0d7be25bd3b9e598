import asyncio

import pytest

from tokenflip_server.stores.deadline import Deadline


async def test_each_overlong_call_times_out_and_spares_the_code_after_it():
    deadline = Deadline(0.02)
    for _ in range(2):
        with deadline:
            pass
        with pytest.raises(TimeoutError), deadline:
            await asyncio.Event().wait()
        with deadline:
            pass
        await asyncio.sleep(0.05)
        assert not asyncio.current_task().cancelling()


async def test_a_cancellation_from_outside_stays_one():
    async def wait():
        with Deadline(60):
            await asyncio.Event().wait()

    task = asyncio.create_task(wait())
    await asyncio.sleep(0)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
