"""Synthetic longitudinal records with 36 correlated chronic conditions, of which six change the outcome's hazard."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

HAZARD_RATIOS = np.r_[0.7, 0.7, 1.5, 1.5, 2, 2, np.ones(30)]
BLOCK_IDS = [f"condition_{number:02}" for number in range(len(HAZARD_RATIOS))]
_CODES = np.array([f"M{number:02}" for number in range(40, 40 + len(HAZARD_RATIOS))])
_OUTCOME_CODE = "G30.9"
_LETHAL_BLOCKS = slice(6, 10)
_START = np.datetime64("2005-01-01")
_YEARS = 15
_MONTH = 1 / 12


@dataclass(frozen=True)
class Scenario:
    people: int
    outcome_hazard: float
    """Per year, at the age of 70 and with no condition."""
    recording_probability: float = 1
    """That a visit records a condition, or detects the outcome. Below 1, visit rates are informative too."""
    lethal_hazard_ratio: float = 1
    """Of death, for each of four conditions that do not change the outcome's hazard."""
    outcome_sensitivity: float = 1
    outcome_ppv: float = 1


SCENARIOS = {
    "no_error": Scenario(40_000, 0.00245),
    "informative_presence": Scenario(160_000, 0.0034, recording_probability=0.15),
    "common_outcome": Scenario(40_000, 0.019, lethal_hazard_ratio=2),
    "outcome_errors": Scenario(80_000, 0.0032, outcome_sensitivity=0.6, outcome_ppv=0.8),
}


def write_records(directory: Path, scenario: Scenario, seed: int) -> None:
    """Write the `flat` tables, and features.csv. Times are in years since the start of the records."""
    random, count = np.random.default_rng(seed), scenario.people
    age, entry = random.integers(55, 80, count), random.uniform(0, 3, count)
    onset = _draw_onsets(random, count)
    lethal = np.full(4, np.log(scenario.lethal_hazard_ratio))
    death = _draw_event(random, entry, age, 0.018, onset[:, _LETHAL_BLOCKS], lethal)
    end = np.minimum(np.minimum(death, entry + 0.5 + random.exponential(40, count)), _YEARS)
    is_informative = scenario.recording_probability < 1

    def draw_outcome(times: np.ndarray) -> np.ndarray:
        return _draw_event(random, entry, age, scenario.outcome_hazard, times[:, :6], np.log(HAZARD_RATIOS[:6]))

    if is_informative:
        outcome = draw_outcome(onset)
        visits = _draw_visits(random, entry, end, _get_informative_rates(random, onset, outcome))
        recorded = _draw_first_record(random, visits, onset, scenario.recording_probability)
        detected = _draw_first_record(random, visits, outcome[:, None], scenario.recording_probability)[:, 0]
    else:
        # A condition begins at the visit that records it, so the records have no error at all.
        visits = _draw_visits(random, entry, end, np.ones((count, _YEARS), np.float32))
        recorded = _draw_first_record(random, visits, onset, 1)
        detected = _add_outcome_errors(random, scenario, draw_outcome(recorded), entry, end, age)

    times = np.column_stack([recorded, detected])
    people, columns = np.nonzero(times <= end[:, None])
    tables = {
        "people": {"person_id": np.arange(count), "birth_year": 2005 - age, "sex": random.choice(["F", "M"], count)},
        "observation_periods": {
            "person_id": np.arange(count),
            "start_date": _to_date(entry),
            "end_date": _to_date(end),
        },
        "visits": {"person_id": visits[0], "date": _to_date(visits[1])},
        "diagnoses": {
            "person_id": people,
            "date": _to_date(times[people, columns]),
            "code": np.r_[_CODES, [_OUTCOME_CODE]][columns],
            "code_system": "ICD10CM",
        },
    }
    (directory / "data").mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        pd.DataFrame(table).to_parquet(directory / "data" / f"{name}.parquet")
    features = pd.DataFrame({"block_id": BLOCK_IDS, "code_system": "ICD10CM", "code": _CODES})
    features.to_csv(directory / "features.csv", index=False)


def _draw_onsets(random: np.random.Generator, count: int) -> np.ndarray:
    """Conditions are correlated through one general and four specific frailties. A third begin before the records."""
    incidence = np.resize([0.004, 0.012, 0.006, 0.016, 0.009, 0.005, 0.02], len(HAZARD_RATIOS))
    frailties = random.standard_normal((count, 5), np.float32)
    log_hazard = 0.4 * frailties[:, :1] + 0.5 * frailties[:, 1 + np.arange(len(incidence)) % 4]
    return random.exponential(1, log_hazard.shape) / (incidence * np.exp(log_hazard)) - _YEARS / 2


def _draw_event(
    random: np.random.Generator,
    entry: np.ndarray,
    age: np.ndarray,
    hazard: float,
    onset: np.ndarray,
    effects: np.ndarray,
) -> np.ndarray:
    """The time of an event whose hazard grows by 8% a year of age, and by `effects` after each onset; inf for none."""
    remaining, event = random.exponential(1, len(entry)), np.full(len(entry), np.inf)
    for time in np.arange(0, _YEARS, _MONTH):
        rate = (time >= entry) * hazard * np.exp(0.08 * (age + time - 70) + (onset <= time) @ effects)
        occurs = (remaining < rate * _MONTH) & (remaining >= 0)
        event[occurs] = time + remaining[occurs] / rate[occurs]
        remaining -= rate * _MONTH
    return event


def _get_informative_rates(random: np.random.Generator, onset: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    """Visits per year: lognormal between people, 10% more per condition, and 50% more from 2 years before onset."""
    years = np.arange(_YEARS) + 0.5
    condition_counts = np.column_stack([(onset <= year).sum(axis=1) for year in years])
    propensity = 2 * random.lognormal(0, 0.8, (len(onset), 1))
    return propensity * (1 + 0.1 * condition_counts) * np.where(years >= outcome[:, None] - 2, 1.5, 1)


def _draw_visits(
    random: np.random.Generator, entry: np.ndarray, end: np.ndarray, rates: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each visit's person and time, in that order. Everyone has a visit at entry."""
    cells = np.repeat(np.arange(rates.size), random.poisson(rates).ravel())
    people, times = cells // _YEARS, cells % _YEARS + random.random(len(cells))
    is_observed = (times > entry[people]) & (times <= end[people])
    people, times = np.r_[np.arange(len(entry)), people[is_observed]], np.r_[entry, times[is_observed]]
    order = np.argsort(people * (_YEARS + 1) + times)
    return people[order], times[order]


def _draw_first_record(
    random: np.random.Generator, visits: tuple[np.ndarray, np.ndarray], onset: np.ndarray, probability: float
) -> np.ndarray:
    """The time of the first visit after each onset that records it; inf for none."""
    people, times = visits
    person = np.arange(len(onset))[:, None]
    following = np.searchsorted(people * (_YEARS + 1) + times, person * (_YEARS + 1) + onset.clip(0, _YEARS + 0.5))
    index = (following + random.geometric(probability, onset.shape) - 1).clip(max=len(people))
    return np.where(np.r_[people, -1][index] == person, np.r_[times, np.inf][index], np.inf)


def _add_outcome_errors(
    random: np.random.Generator,
    scenario: Scenario,
    outcome: np.ndarray,
    entry: np.ndarray,
    end: np.ndarray,
    age: np.ndarray,
) -> np.ndarray:
    """Miss true outcomes at random, and add false ones whose hazard depends on age alone."""
    detected = np.where(random.random(len(outcome)) < scenario.outcome_sensitivity, outcome, np.inf)
    candidates = _draw_event(random, entry, age, scenario.outcome_hazard, np.empty((len(entry), 0)), np.empty(0))
    eligible = np.flatnonzero(candidates < np.minimum(outcome, end))
    false_count = round((detected <= end).sum() * (1 / scenario.outcome_ppv - 1))
    chosen = random.choice(eligible, false_count, replace=False)
    detected[chosen] = candidates[chosen]
    return detected


def _to_date(times: np.ndarray) -> np.ndarray:
    return _START + (times * 365.25).astype("timedelta64[D]")
