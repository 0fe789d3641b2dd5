"""What is known about a rate between 0 and 1, as validation studies report it."""

import re
from dataclasses import dataclass
from typing import Literal, Self

from littlefox.core.value_parsers import AmbiguousValue, parse_number

FORMS = (
    "a share (0.8 or 80%), counts (40/50), a range (0.7-0.9), an estimate with its 95% interval (0.8 (0.7-0.9)), "
    "or one of beta(a, b), uniform(min, max), triangular(min, mode, max) and trapezoidal(min, mode, mode, max)"
)
_RANGE = r"(.*?\d%?)\s*(?:[-\u2010-\u2014;]|to|\.\.|,\s|,(?=\d*\.))\s*(\.?\d.*)"
_CORNER_INDEXES = {"uniform": [0, 0, 1, 1], "triangular": [0, 1, 1, 2], "trapezoidal": [0, 1, 2, 3]}
_INTERVAL_WIDTH = 3.92  # Of a 95% interval, in standard deviations.
NEUTRAL_PRIOR = 1 / 3
"""A beta prior with both parameters at this value has the observed share as its posterior median."""


@dataclass(frozen=True)
class RateDistribution:
    """A beta distribution, or a trapezoid given by its four corners, of which a range and a point are special cases."""

    family: Literal["beta", "trapezoidal"]
    parameters: tuple[float, ...]

    @classmethod
    def from_range(cls, low: float, high: float) -> Self:
        if low > high:
            raise ValueError("has a lower limit above its upper limit")
        return cls("trapezoidal", (low, low, high, high))

    @classmethod
    def from_mode(cls, mode: float, low: float, high: float) -> Self:
        if not low <= mode <= high:
            raise ValueError("is outside its limits")
        return cls("trapezoidal", (low, mode, mode, high))

    @classmethod
    def from_counts(cls, successes: float, total: float) -> Self:
        if not 0 < successes <= total:
            raise ValueError("needs a numerator from 1 up to its denominator")
        return cls("beta", (successes + NEUTRAL_PRIOR, total - successes + NEUTRAL_PRIOR))

    @classmethod
    def from_interval(cls, estimate: float, low: float, high: float) -> Self:
        """The counts whose 95% interval is as wide as this one."""
        if not low <= estimate <= high or low == high:
            raise ValueError("is outside its interval")
        middle = (low + high) / 2
        total = middle * (1 - middle) * (_INTERVAL_WIDTH / (high - low)) ** 2
        return cls.from_counts(estimate * total, total)

    @property
    def is_point(self) -> bool:
        return self.family == "trapezoidal" and self.parameters[0] == self.parameters[-1]

    @property
    def centre(self) -> float:
        """Approximately the median."""
        if self.family == "trapezoidal":
            return round(sum(self.parameters) / 4, 12)
        offset = NEUTRAL_PRIOR if min(self.parameters) >= NEUTRAL_PRIOR and max(self.parameters) > 1 else 0
        return round((self.parameters[0] - offset) / (sum(self.parameters) - 2 * offset), 12)

    def __str__(self) -> str:
        return f"{self.family}({', '.join(map(repr, self.parameters))})"


def parse_rate(text: str) -> RateDistribution:
    """Parse any of FORMS. The message of the ValueError continues a sentence whose subject is the rate."""
    text = text.strip().lower()
    if match := re.fullmatch(r"([a-z]+)\s*\((.*)\)", text):
        return _parse_named(match[1], re.split(";" if ";" in match[2] else ",", match[2]))
    if match := re.fullmatch(r"(\d+)\s*(?:/|of)\s*(\d+)", text):
        return RateDistribution.from_counts(int(match[1]), int(match[2]))
    if match := re.fullmatch(rf"(.+?)\s*[(\[](?:95\s*%\s*ci[:,]?\s*)?{_RANGE}[)\]]", text):
        return RateDistribution.from_interval(*_parse_shares(match.groups()))
    if not re.search(r"\de-", text) and (match := re.fullmatch(_RANGE, text)):
        return RateDistribution.from_range(*_parse_shares(match.groups()))
    return RateDistribution.from_range(*_parse_shares([text, text]))


def _parse_named(name: str, arguments: list[str]) -> RateDistribution:
    if name == "beta" and len(arguments) == 2:
        return RateDistribution("beta", tuple(_parse_positive(argument) for argument in arguments))
    indexes = _CORNER_INDEXES.get(name)
    if not indexes or len(arguments) != indexes[-1] + 1:
        raise ValueError(f"is not {FORMS}")
    shares = _parse_shares(arguments)
    if shares != sorted(shares):
        raise ValueError(f"needs the arguments of {name} in ascending order")
    return RateDistribution("trapezoidal", tuple(shares[index] for index in indexes))


def _parse_shares(texts: list[str] | tuple[str, ...]) -> list[float]:
    """A percent sign on one of the numbers applies to all of them, as in 70-90%."""
    scale = 100 if any(text.strip().endswith("%") for text in texts) else 1
    return [round(_parse_positive(text.strip().removesuffix("%"), scale) / scale, 12) for text in texts]


def _parse_positive(text: str, maximum: float = float("inf")) -> float:
    parsed = parse_number(text.strip())
    for number in parsed if isinstance(parsed, AmbiguousValue) else [parsed]:
        if number is not None and 0 < number <= maximum:
            return number
    raise ValueError(f"is not above 0 and up to 1, written as {FORMS}")
