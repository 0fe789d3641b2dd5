"""Generated tables in a page of docs/. Each stands between `<!-- its_name -->` and `<!-- end -->`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def format_markdown_table(rows: Iterable[dict[str, Any]]) -> str:
    table = list(rows)
    lines = [table[0], ["---"] * len(table[0]), *(row.values() for row in table)]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def rewrite_tables(page: Path, tables: dict[str, str]) -> None:
    text = page.read_text(encoding="utf-8")
    for name, table in tables.items():
        text = re.sub(f"(?s)<!-- {name} -->.*?<!-- end -->", f"<!-- {name} -->\n{table}\n<!-- end -->", text)
    page.write_text(text, encoding="utf-8")
