"""Noticing that a feed shows the same picture of a face again and again."""

import numpy as np

from fsad_edge import boxes, ops
from fsad_edge.frame import Box, Frame

MAX_REPEATS = 8  # slow cameras pad their frame rate with repeats
MEMORY = 32  # pictures, so that a feed that loops over its buffers is frozen too
SIZE = 16
# Levels by which a picture must differ to be new. A codec goes on changing a frozen one a little.
LEAST_CHANGE, LEAST_THAW = 1.0, 4.0


class FreezeWatch:
    def __init__(self, face: Box) -> None:
        self._place = face
        self._seen = np.empty((MEMORY, SIZE * SIZE), np.float32)
        self._count = self._repeats = 0

    @property
    def is_frozen(self) -> bool:
        return self._repeats >= MAX_REPEATS

    def is_new(self, frame: Frame, face: Box) -> bool:
        # Pixels are compared at one place, since the box wanders even on a frozen picture.
        if boxes.overlap(self._place, face) < 0.5:
            self._place, self._count = face, 0
        pixels = ops.crop_tensor(frame, self._place, (SIZE, SIZE), "gray", taps=1).ravel()
        least = (LEAST_THAW if self.is_frozen else LEAST_CHANGE) * pixels.size
        if self._count and np.abs(self._seen[: self._count] - pixels).sum(1).min() < least:
            self._repeats += 1
            return False
        self._seen[self._count % MEMORY] = pixels
        self._count, self._repeats = self._count + 1, 0
        return True
