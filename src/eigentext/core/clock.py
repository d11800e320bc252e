"""The time that records are stamped with."""

from datetime import UTC, datetime


def now(precision: str = "seconds") -> str:
    """UTC in ISO 8601, which sorts as text."""
    return datetime.now(UTC).isoformat(timespec=precision)
