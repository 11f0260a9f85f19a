"""Drawing and shuffling examples in constant memory."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from fsad_edge import boxes
from fsad_edge.frame import Box
from fsad_edge.training.arrays import Random

T = TypeVar("T")


def draw(sources: Sequence[Sequence[T]], random: Random) -> T:
    """A source weighs the root of its size: a large one leads, and a small one is still seen."""
    bounds = np.sqrt([len(source) for source in sources]).cumsum()
    source = sources[int(bounds.searchsorted(random.random() * bounds[-1], "right"))]
    return source[int(random.integers(len(source)))]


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
