"""The Tokenflip server: tables, keys, stores and the command line."""
