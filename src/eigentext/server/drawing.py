"""Where the marks of a chart go. Templates draw them as SVG, in which each mark is a link."""

from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from eigentext.explore.graphs import Graph

WIDTH, HEIGHT = 860, 600
_MARGIN = np.array([85, 40])
_LABEL = np.array([150, 52])  # the room that a node and its name take


class Slot(NamedTuple):
    """A period's place along an axis from 0 to 100, and its first and last dates for a filter."""

    period: str
    x: float
    width: float
    first: str
    last: str


def slots(periods: list[str]) -> list[Slot]:
    """Periods with no documents leave gaps."""
    starts = [date.fromisoformat(f"{period}-01-01"[:10]) for period in periods]
    length = {4: 365, 7: 30}.get(len(periods[0]), 1)
    if length == 1 and len(starts) > 2 and not any(start.weekday() for start in starts):
        length = 7
    # A few stray dates must not squeeze all the others, so long gaps are shortened.
    steps = [min(round((b - a).days / length), 4) for a, b in pairwise(starts)]
    places, width = np.cumsum([0, *steps]).tolist(), 100 / (sum(steps) + 1)
    lasts = [str(start + timedelta(6)) for start in starts] if length == 7 else periods
    return [
        Slot(period, round(place * width, 3), round(width, 3), period, last)
        for period, place, last in zip(periods, places, lasts, strict=True)
    ]


def labelled(axis: list[Slot]) -> list[Slot]:
    """The first, the last, and those between whose names have room."""
    chosen = axis[:1]
    for slot in axis[1:-1]:
        if chosen[-1].x + 26 <= slot.x <= min(axis[-1].x - 26, 52):
            chosen.append(slot)
    return chosen + axis[1:][-1:]


def node_places(graph: Graph) -> list[list[int]]:
    """The query in the middle, linked nodes together, and no name over another."""
    count = len(graph.nodes)
    wanted = np.full((count, count), 2.0)
    for link in graph.links:
        near = 0.6 if link.source else 1.3 - link.similarity / 2
        wanted[link.source, link.target] = wanted[link.target, link.source] = near
    weights = (1 - np.eye(count)) / wanted**2
    angles = np.arange(count) * 2.4
    places = np.column_stack([np.cos(angles), np.sin(angles)])
    for _ in range(200 * (count > 1)):  # stress majorisation
        offsets = places[:, None] - places
        lengths = np.linalg.norm(offsets, axis=2) + 1e-9
        targets = places + offsets * (wanted / lengths)[..., None]
        places = (weights[..., None] * targets).sum(axis=1) / weights.sum(axis=1)[:, None]
        places[0] = 0
    low, high = places.min(axis=0), places.max(axis=0)
    size = np.array([WIDTH, HEIGHT])
    places = size / 2 + (places - (low + high) / 2) / np.maximum(high - low, 2) * (
        size - 2 * _MARGIN
    )
    for _ in range(100):
        offsets = (places[:, None] - places) / _LABEL
        lengths = np.linalg.norm(offsets, axis=2, keepdims=True) + 1e-9
        pushes = (offsets / lengths * np.maximum(1 - lengths, 0)).sum(axis=1)
        places = np.clip(places + pushes * _LABEL / 3, _MARGIN, size - _MARGIN)
    rows: list[list[int]] = places.round().astype(int).tolist()
    return rows
