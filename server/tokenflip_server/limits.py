"""What one client may ask of the server. What one table may hold is in `tokenflip_rules.limits`."""

FRAME_BYTES = 64 * 1024
BACKLOG_BYTES = 1024 * 1024  # Unread by one socket, before it is cut off.
HELLO_SECONDS = 10
IDLE_HTTP_SECONDS = 150  # Longer than a proxy keeps a spare connection, so that it hangs up first.
SOCKETS = 20_000
SOCKETS_BEFORE_HELLO = 1000
SOCKETS_A_SEAT = 250
KEYS_A_SEAT = 100
RATE = 100  # A second for each seat: this many commands, and this many other requests.
BURST_SECONDS = 2
MISSED = 200
HISTORY_PAGE = 500
IMPORT_LINE_CHARACTERS = 64 * 1024 * 1024
