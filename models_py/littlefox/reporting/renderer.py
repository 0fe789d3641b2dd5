"""Drawing specifications as SVG and PNG, and reusing what the previous report drew."""

import hashlib
import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import vl_convert

from littlefox.core.hashing import hash_values
from littlefox.core.managed_files import hash_file, list_managed_files, replace_managed_files
from littlefox.reporting.templating import strip_controls

_CACHE_FILE, _CACHE_GROUP = "figure-cache.json", "figure_cache"


class Renderer:
    def render_svg(self, specification: dict[str, Any]) -> str:
        # A control character in a label would abort the whole process.
        return vl_convert.vegalite_to_svg(strip_controls(specification), allowed_base_urls=[])

    def render_png(self, svg: str, scale: float) -> bytes:
        return vl_convert.svg_to_png(svg, scale=scale)


class CachingRenderer(Renderer):
    """By the hash of its input, the cache has each panel's SVG, and the checksum of each exported PNG."""

    def __init__(self, output_directory: Path):
        self._output_directory, self._version = output_directory, version("vl-convert-python")
        cache_files = list_managed_files(output_directory, _CACHE_GROUP)
        self._previous: dict[str, str] = json.loads(cache_files[0].read_bytes()) if cache_files else {}
        self._current: dict[str, str] = {}
        exports = list_managed_files(output_directory, "report")
        self._images = {hash_file(path): path.read_bytes() for path in exports if path.suffix == ".png"}

    def render_svg(self, specification: dict[str, Any]) -> str:
        key = hash_values(self._version, specification)
        self._current[key] = self._current.get(key) or self._previous.get(key) or super().render_svg(specification)
        return self._current[key]

    def render_png(self, svg: str, scale: float) -> bytes:
        key = hash_values(self._version, svg, scale)
        image = self._images.get(self._current.get(key) or self._previous.get(key, ""))
        image = image or super().render_png(svg, scale)
        self._current[key] = checksum = hashlib.sha256(image).hexdigest()
        self._images[checksum] = image
        return image

    def save_cache(self) -> None:
        """Keep only what this report drew, because an earlier figure may show counts that are now suppressed."""
        content = json.dumps(self._current, sort_keys=True).encode()
        replace_managed_files(self._output_directory, _CACHE_GROUP, {_CACHE_FILE: content})
