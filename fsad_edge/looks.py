"""Telling, roughly, whether two pictures show one face in one setting."""

import numpy as np

from fsad_edge import boxes, ops
from fsad_edge.frame import Box, Frame
from fsad_edge.runtime import Tensor

LOOK_SIZE = 12
MAX_CHANGE = 20.0  # levels by which one face's look differs from one frame to the next


def look_of(frame: Frame, face: Box) -> Tensor:
    """A tiny picture of a face and its rim. It follows the box, so moving changes it little."""
    return ops.crop_tensor(frame, boxes.squared(face, 1.3), (LOOK_SIZE, LOOK_SIZE), taps=4)


def are_alike(look: Tensor, other: Tensor) -> bool:
    return float(np.abs(look - other).sum()) <= MAX_CHANGE * look.size
