"""Checking numbers from callers, who may pass NumPy's as well as Python's."""

from numbers import Integral, Real


def is_between(value: object, low: float, high: float) -> bool:
    """Both ends count, and NaN does not."""
    return isinstance(value, Real) and low <= float(value) <= high


def is_count(value: object, most: int) -> bool:
    return isinstance(value, Integral) and 1 <= int(value) <= most
