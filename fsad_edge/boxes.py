"""Geometry of (x, y, width, height) boxes."""

import math

from fsad_edge.frame import Box, Frame


def side(box: Box) -> float:
    """The side of the square of the same area: a face's size, whichever way the head is turned."""
    return math.sqrt(box[2] * box[3])


def centered(x: float, y: float, width: float, height: float) -> Box:
    return x - width / 2, y - height / 2, width, height


def center(box: Box) -> tuple[float, float]:
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def squared(box: Box, scale: float = 1.0) -> Box:
    """The square with the same centre and `scale` times the side."""
    length = scale * side(box)
    return centered(*center(box), length, length)


def shared_area(first: Box, second: Box) -> float:
    width = min(first[0] + first[2], second[0] + second[2]) - max(first[0], second[0])
    height = min(first[1] + first[3], second[1] + second[3]) - max(first[1], second[1])
    return width * height if width > 0 and height > 0 else 0.0


def overlap(first: Box, second: Box) -> float:
    """Intersection over union."""
    shared = shared_area(first, second)
    return shared / (first[2] * first[3] + second[2] * second[3] - shared)


def visible_pixels(box: Box, frame: Frame) -> tuple[int, int, int, int]:
    """The whole pixels of `box` inside the frame, at least one, ready to slice or draw with."""
    left = min(max(round(box[0]), 0), frame.width - 1)
    top = min(max(round(box[1]), 0), frame.height - 1)
    right = min(round(box[0] + box[2]), frame.width)
    bottom = min(round(box[1] + box[3]), frame.height)
    return left, top, max(right - left, 1), max(bottom - top, 1)
