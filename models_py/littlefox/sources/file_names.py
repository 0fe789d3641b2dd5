"""Keeping ids out of file and column names. An export may have one file for each stay, named after its id."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

_PERIOD = re.compile(r"(19|20)\d\d((0[1-9]|1[0-2])([0-3]\d)?)?")
# From this many names that differ only in their numbers, even a short number may be an id.
_MIN_SERIES_LENGTH = 4


def mask_ids(name: str, min_digits: int = 4) -> str:
    """Replace with `*` each hash, and each word with a number of `min_digits` or more that is not a year or a date."""

    def mask_word(word: re.Match[str]) -> str:
        numbers = [number for number in re.findall(r"\d+", word[0]) if len(number) >= min_digits]
        is_id = not all(map(_PERIOD.fullmatch, numbers)) or re.fullmatch(r"(?=.*\d)[\da-fA-F]{12,}", word[0])
        return "*" if is_id else word[0]

    # The lookbehind spares suffixes such as .bz2.
    return re.sub(r"(?<!\.)\b[^\W_]+|(?<=_)[^\W_]+|(?<=\.)\d+", mask_word, name)


def mask_series(names: Sequence[str]) -> list[str]:
    patterns = [mask_ids(name, min_digits=1) for name in names]
    lengths = Counter(patterns)
    return [
        pattern if lengths[pattern] >= _MIN_SERIES_LENGTH else mask_ids(name)
        for name, pattern in zip(names, patterns, strict=True)
    ]


def mask_file_names(message: str, paths: Iterable[Path]) -> str:
    """Replace each of the files' names that may hold an id with a pattern and the file's rank among its matches."""
    paths = sorted(paths)
    groups = defaultdict(list)
    for path, pattern in zip(paths, mask_series([path.name for path in paths]), strict=True):
        groups[path.parent, pattern].append(path.name)
    for (_, pattern), names in groups.items():
        for rank, name in enumerate(names, 1):
            if name != pattern and name in message:
                replacement = pattern + (f" (file {rank} of {len(names)} by name)" if len(names) > 1 else "")
                message = re.sub(rf"(?<!\w){re.escape(name)}", replacement.replace("\\", r"\\"), message)
    return message
