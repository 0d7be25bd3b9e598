"""The real server with one bug planted in it, to show that the checker can fail."""

import os
from itertools import count


def forget_ids():
    from tokenflip_server.campaign import Campaign

    Campaign.stored_as = lambda *_: None


def _now_and_then(careless):
    """Every fifth batch of play goes to `careless`, with the real `append`."""
    from tokenflip_server.stores.redis import RedisStore

    append, calls = RedisStore.append, count(1)

    async def planted(store, batch):
        playing = any(b'"op":"report_roll"' in line for one in batch for line in one.lines)
        if playing and next(calls) % 5 == 0:
            return [await careless(lambda: append(store, batch))] * len(batch)
        return await append(store, batch)

    RedisStore.append = planted


def tell_without_storing():
    async def pretend(_):
        return True

    _now_and_then(pretend)


def refuse_after_storing():
    from tokenflip_server.stores import StoreError

    async def deny(append):
        await append()
        return StoreError("Planted.")

    _now_and_then(deny)


def mint_tokens():
    from tokenflip_rules import payments

    pool = payments.Pool
    payments.Pool = lambda players, dm: pool(players, dm + (players < dm))


def ignore_replicas():
    from tokenflip_server.stores.redis_replicas import Replicas

    async def expect_none(*_):
        return 0

    Replicas.expect = expect_none


BUGS = {
    bug.__name__.replace("_", "-"): bug
    for bug in (forget_ids, tell_without_storing, refuse_after_storing, mint_tokens, ignore_replicas)
}

if __name__ == "__main__":
    from tokenflip_server import cli

    BUGS[os.environ["PLANTED"]]()
    cli.main()
