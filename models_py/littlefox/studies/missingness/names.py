"""File names for tasks, whose own names are users' text."""

import re

from littlefox.core.hashing import hash_values


def format_slug(task: str) -> str:
    """A task's part of a file name."""
    return task if re.fullmatch(r"[a-z0-9_]{1,40}", task) else hash_values(task)[:8]
