"""The real server with one bug planted in it, to show that the checker can fail."""

import os
from itertools import count


def forget_ids():
    from tokenflip_server.campaign import Campaign

    Campaign.stored_as = lambda *_: None


def tell_without_storing():
    from tokenflip_server.stores.redis import RedisStore

    append, calls = RedisStore.append, count(1)

    async def careless_append(store, batch):
        playing = any(b'"op":"report_roll"' in line for one in batch for line in one.lines)
        return [True] * len(batch) if playing and next(calls) % 5 == 0 else await append(store, batch)

    RedisStore.append = careless_append


def mint_tokens():
    from tokenflip_rules import Pool, command

    def minting_flip(turn, to_the_dm):
        pool = turn.table.pool
        turn.change(pool=Pool(pool.players - to_the_dm, pool.dm + max(to_the_dm, 0)))

    command.flip = minting_flip


BUGS = {"forget-ids": forget_ids, "tell-without-storing": tell_without_storing, "mint-tokens": mint_tokens}

if __name__ == "__main__":
    from tokenflip_server import cli

    BUGS[os.environ["PLANTED"]]()
    cli.main()
