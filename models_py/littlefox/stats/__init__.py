"""Numerical methods on arrays, with no access to settings or storage."""
