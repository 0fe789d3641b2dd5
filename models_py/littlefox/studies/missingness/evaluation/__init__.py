"""Intervals, curves and indicator reliance of fitted models."""
