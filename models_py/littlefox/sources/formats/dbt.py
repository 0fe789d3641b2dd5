"""Marts that the user's own dbt project has built. They are read where they are, so nothing is loaded."""

from littlefox.sources.source_format import SourceFormat

FORMAT = SourceFormat(name="dbt")
