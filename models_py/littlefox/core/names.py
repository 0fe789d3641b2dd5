"""Normalising the names of settings, tables and columns."""

import re
import unicodedata


def normalize_name(name: str) -> str:
    """`Person ID`, `PERSON_ID` and `person-id` all become `person_id`."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", name).casefold()).strip("_")
