"""Drawing, balancing and shuffling examples in constant memory."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from fsad_edge import boxes
from fsad_edge.frame import Box
from fsad_edge.training.arrays import Random

T = TypeVar("T")
LEAST_KEPT = 0.25  # the data may have only one class between some bounds


def draw(sources: Sequence[Sequence[T]], random: Random) -> T:
    """A source weighs the root of its size: a large one leads, and a small one is still seen."""
    bounds = np.sqrt([len(source) for source in sources]).cumsum()
    source = sources[int(bounds.searchsorted(random.random() * bounds[-1], "right"))]
    return source[int(random.integers(len(source)))]


def evened(
    items: Iterable[tuple[T, float, bool]], bounds: Sequence[float], random: Random
) -> Iterator[T]:
    """Thin the class that leads between each two `bounds` of a cue, so that it gives no label.

    Each item comes with its cue and whether it is live.
    """
    seen = np.ones((len(bounds) + 1, 2))
    for item, cue, live in items:
        counts = seen[bisect(bounds, cue)]
        counts[int(live)] += 1
        if random.random() < max(counts.min() / counts[int(live)], LEAST_KEPT):
            yield item


def jittered(face: Box, random: Random) -> Box:
    """Other finders' boxes, given as `box=`, sit differently from ours."""
    dx, dy, growth = (random.normal(size=3).clip(-2, 2) * (0.05, 0.05, 0.1)).tolist()
    (x, y), side = boxes.center(face), boxes.side(face) * (1 + growth)
    return boxes.centered(x + dx * side, y + dy * side, side, side)


def shuffled(groups: Iterable[list[T]], pool_size: int, random: Random) -> Iterator[T]:
    """Several examples are cut from one picture to repay its decoding; this parts them again."""
    pool: list[T] = []
    for group in groups:
        pool += group
        while len(pool) > pool_size:
            yield pool.pop(random.integers(len(pool)))
