"""What `/metrics` reports. No label holds a table's id or anyone's text."""

from typing import get_args

from prometheus_client import Counter, Gauge, Histogram, Info

from tokenflip_rules import Code

ENTRIES = Counter("tokenflip_entries", "Ledger entries that this process stored.")
REFUSALS = Counter("tokenflip_refusals", "Requests refused.", ["code"])
CLOSES = Counter("tokenflip_closes", "Sockets that the server closed, by close code.", ["code"])
WRONG_HOST_KEYS = Counter("tokenflip_wrong_host_keys", "Attempts to create a table with a wrong host key.")
CONFLICTS = Counter("tokenflip_conflicts", "Appends that found the head moved, and were decided again.")
STORE_ERRORS = Counter("tokenflip_store_errors", "Reads and appends of a table that failed.")
SLOW_READERS = Counter("tokenflip_slow_readers", "Sockets cut off for not reading.")
PAUSES = Counter("tokenflip_pauses", "Times that a seat waited for its budget of work or of bytes written.")
SOCKETS = Gauge("tokenflip_sockets", "Open websockets.")
TABLES = Gauge("tokenflip_tables", "Tables in memory that a key has opened.")
APPEND_SECONDS = Histogram(
    "tokenflip_append_seconds", "Time to store one batch.", buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2.5)
)
BUILD = Info("tokenflip", "The version that is running.")

# A series that first appears at 1 shows no increase, so an alert would miss the first refusal.
for code in get_args(Code):
    REFUSALS.labels(code)
