"""What a study contributes to its history."""

from dataclasses import dataclass


@dataclass(frozen=True)
class HistoryQueries:
    measures: str
    """A query with the columns measure, name, site, people, value, standard_error and scale. See history.drift."""
    findings: str
    """A query with the columns name, verdict, estimate, ci_low and ci_high."""
