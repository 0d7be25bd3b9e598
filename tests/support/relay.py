"""A TCP relay on loopback that can cut its connections, or hold what passes one way."""

import socket
import threading
from contextlib import suppress


class Relay:
    """Clear `upstream` or `downstream` to hold traffic that way. Set it again to let it through."""

    def __init__(self, target_port):
        self.target_port = target_port
        self.upstream, self.downstream = threading.Event(), threading.Event()
        self.upstream.set()
        self.downstream.set()
        self._ends = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                try:
                    far = socket.create_connection(("127.0.0.1", self.target_port))
                except OSError:
                    near.close()
                    continue
                for end in (near, far):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._ends += [near, far]
                for source, sink, gate in ((near, far, self.upstream), (far, near, self.downstream)):
                    threading.Thread(target=self._pump, args=(source, sink, gate), daemon=True).start()

    def _pump(self, source, sink, gate):
        with suppress(OSError):
            while data := source.recv(65536):
                gate.wait()
                sink.sendall(data)
        _hang_up(sink)

    def cut(self):
        """Drop every connection, and what was held. New ones pass freely."""
        ends, self._ends = self._ends, []
        for end in ends:
            _hang_up(end)
        self.upstream.set()
        self.downstream.set()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _hang_up(self._listener)
        self.cut()


def _hang_up(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
    end.close()
