"""Real parts for tests and benchmarks: Redis, server processes, and a bare websocket client."""
