"""What one client may ask of the server. What one table may hold is in `tokenflip_rules.limits`."""

FRAME_BYTES = 64 * 1024
BACKLOG_BYTES = 1024 * 1024  # Unread by one socket, before it is cut off.
HELLO_SECONDS = 10
IDLE_HTTP_SECONDS = 150  # Longer than a proxy keeps a spare connection, so that it hangs up first.
SOCKETS = 20_000
SOCKETS_BEFORE_HELLO = 1000
SOCKETS_A_SEAT = 250
KEYS_A_SEAT = 100
CONTROL_FRAMES_BEFORE_HELLO = 8
MISSED = 200
RESUME_REACH = 1000
LOOKBACKS_A_SEAT = 20  # Recaps and searches under way.
HISTORY_PAGE = 500
IMPORT_LINE_CHARACTERS = 64 * 1024 * 1024

# A seat's budgets: so much a second, and so much at once after a rest. `--rate-limit` scales them.
RATE = 100  # This many commands, and this many other requests.
BURST_SECONDS = 2
READ_RATE = 1024 * 1024
READ_BURST = 256 * 1024
WRITE_RATE = 8 * 1024 * 1024
WRITE_BURST = 32 * 1024 * 1024
STORE_RATE = 4 * 1024
STORE_BURST = 16 * 1024 * 1024
STORE_SHARES = 4  # All of a table's players together may store as much as this many seats.
WORK_RATE = 500  # Milliseconds.
WORK_BURST = 20
UNSENT_BYTES = 16 * 1024 * 1024  # Unread by all of a seat's sockets, beyond what the slowest has to read.
