"""The settings of a study file."""

from littlefox.config.missingness import MissingnessStudy
from littlefox.config.noise import NoiseStudy

Study = NoiseStudy | MissingnessStudy

__all__ = ["MissingnessStudy", "NoiseStudy", "Study"]
