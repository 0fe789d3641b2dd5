"""littlefox tells a clinical data team how far the flaws in its data move its findings."""

from typing import TYPE_CHECKING, Any

from littlefox.core.errors import CheckError, InputError, LittlefoxError
from littlefox.core.version import __version__

if TYPE_CHECKING:
    from littlefox.api import Results, predict, results, run

__all__ = ["CheckError", "InputError", "LittlefoxError", "Results", "__version__", "predict", "results", "run"]


def __getattr__(name: str) -> Any:
    """Import the API on first use, so that the command line starts without pydantic and DuckDB."""
    if name not in __all__:
        raise AttributeError(f"module 'littlefox' has no attribute {name!r}")
    from littlefox import api

    return getattr(api, name)
