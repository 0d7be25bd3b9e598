"""A Redis primary, its replicas and their sentinels, and the three ways in which a primary is replaced."""

from contextlib import ExitStack, suppress

from redis import Redis as RedisClient
from redis import RedisError

from tests.hosting.tools import REDIS_USER
from tests.support.processes import Process, Redis, eventually, free_port

PASSWORD = "owlbear-42"
SERVICE = "tables"
PATIENCE = 120
# Replicas and sentinels sign in as "peer", so a node can be cut off from them and not from Tokenflip.
NODE = f"""
requirepass {PASSWORD}
user club on >{PASSWORD} {REDIS_USER}
user peer on >{PASSWORD} ~* &* +@all
masteruser peer
masterauth {PASSWORD}
repl-diskless-sync-delay 0
"""
SENTINEL = f"""
bind 127.0.0.1
requirepass watch-{PASSWORD}
sentinel monitor {SERVICE} 127.0.0.1 {{primary}} {{quorum}}
sentinel auth-user {SERVICE} peer
sentinel auth-pass {SERVICE} {PASSWORD}
sentinel down-after-milliseconds {SERVICE} 2000
sentinel failover-timeout {SERVICE} 4000
"""


class Sentinels(ExitStack):
    def __init__(self, folder, *, replicas=2, sentinels=3):
        super().__init__()
        self._folder, self._replicas, self._sentinels = folder, replicas, sentinels
        self.nodes, self.sentinels = [], []

    def __enter__(self):
        with ExitStack() as unless_whole:
            unless_whole.push(self)
            for number in range(1 + self._replicas):
                self.nodes.append(self._start_node(self._folder / f"node-{number}"))
            eventually(lambda: self._online(self.nodes[0]) == self._replicas)
            for number in range(self._sentinels):
                self.sentinels.append(self._start_sentinel(self._folder / f"sentinel-{number}"))
            self.wait_until_whole()
            unless_whole.pop_all()
        hosts = ",".join(f"127.0.0.1:{sentinel.port}" for sentinel in self.sentinels)
        self.url = f"redis+sentinel://club:{PASSWORD}@{hosts}/{SERVICE}/3?sentinel_password=watch-{PASSWORD}"
        self.flags = ["--redis", self.url]
        return self

    def _start_node(self, folder):
        node, follows = Redis(folder), f"replicaof 127.0.0.1 {self.nodes[0].port}" if self.nodes else ""
        (settings := folder / "redis.conf").write_text(NODE + follows)
        node.command.insert(1, str(settings))
        node.client = self.enter_context(RedisClient("127.0.0.1", node.port, db=3, password=PASSWORD))
        return self.enter_context(node)

    def _start_sentinel(self, folder):
        folder.mkdir()
        port, settings = free_port(), folder / "sentinel.conf"
        settings.write_text(SENTINEL.format(primary=self.nodes[0].port, quorum=self._sentinels // 2 + 1))
        command = ["redis-server", settings, "--sentinel", "--port", port, "--dir", folder]
        sentinel = self.enter_context(Process(command, port, folder / "sentinel.log"))
        sentinel.client = self.enter_context(
            RedisClient("127.0.0.1", port, password=f"watch-{PASSWORD}", protocol=2)
        )
        # They look round more often than usual, or an old primary would take ten seconds to rejoin.
        sentinel.client.execute_command("SENTINEL DEBUG", "info-period", 1000, "publish-period", 500)
        return sentinel

    @property
    def primary(self):
        port = self.sentinels[0].client.sentinel_master(SERVICE)["port"]
        return next(node for node in self.nodes if node.port == port)

    @property
    def replicas(self):
        primary = self.primary
        return [node for node in self.nodes if node is not primary]

    def fail_over(self):
        """As planned, with `SENTINEL FAILOVER`."""
        old = self.primary
        self.sentinels[0].client.sentinel_failover(SERVICE)
        self._wait_until_replaced(old)

    def kill_primary(self):
        (old := self.primary).kill()
        self._wait_until_replaced(old)
        return old

    def cut_off_primary(self):
        self.lock_out_peers(old := self.primary)
        self._wait_until_replaced(old)
        return old

    def lock_out_peers(self, node):
        node.client.execute_command("ACL SETUSER", "peer", "off")
        node.client.client_kill_filter(user="peer")

    def reconnect(self, node):
        node.client.execute_command("ACL SETUSER", "peer", "on")
        node.client.client_kill_filter(user="default")  # Those who failed to sign in try again.

    def wait_until_whole(self):
        eventually(self._is_whole, PATIENCE)

    def _wait_until_replaced(self, old):
        eventually(lambda: self.primary is not old, PATIENCE)

    def _is_whole(self):
        with suppress(RedisError):
            primary = self.primary
            return self._online(primary) == self._replicas and all(
                self._sees_all(sentinel.client, primary) for sentinel in self.sentinels
            )

    def _sees_all(self, sentinel, primary):
        named, replicas = sentinel.sentinel_master(SERVICE), sentinel.sentinel_slaves(SERVICE)
        return (named["port"], named["flags"], named["num-other-sentinels"]) == (
            primary.port,
            "master",
            self._sentinels - 1,
        ) and [(one["flags"], one["master-link-status"]) for one in replicas] == [
            ("slave", "ok")
        ] * self._replicas

    def _online(self, node):
        report = node.client.info("replication").values()
        return sum(isinstance(value, dict) and value.get("state") == "online" for value in report)
