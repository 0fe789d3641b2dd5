"""The `history` schema: what each run found, and how two runs differ."""
