"""Following faces from frame to frame, without searching each one whole."""

import numpy as np

from fsad_edge import boxes, ops
from fsad_edge.finders.faces import Face, FaceFinder, is_among, largest_first
from fsad_edge.frame import Frame
from fsad_edge.runtime import Tensor

SEARCH_EVERY = 10  # frames
# No verdict of live hangs on a newcomer beside faces that fail, so that search can wait a little.
RELAXED_EVERY = 3
GRID = 32
CHANGED = 16.0  # levels


class Follower:
    """Searches when a face is lost, when something moves beside the faces, and now and then."""

    def __init__(self, finder: FaceFinder) -> None:
        self._finder = finder
        self._faces: list[Face] = []
        self._searched = np.zeros((GRID, GRID), np.float32)
        self._unsearched_frames = 0
        self._at_least = 0.0

    def find(self, frame: Frame, at_least: float, is_wary: bool) -> list[Face]:
        """As `FaceFinder.find` does. Be wary while any face passes."""
        scene = ops.crop_tensor(frame, None, (GRID, GRID), "gray", taps=2)[0]
        self._unsearched_frames += 1
        is_due = self._unsearched_frames >= SEARCH_EVERY or at_least < self._at_least
        if not is_due and (is_wary or self._unsearched_frames >= RELAXED_EVERY):
            is_due = self._may_show_newcomer(frame, scene)
        faces = [] if is_due else self._followed(frame)
        if not faces:
            faces = self._finder.find(frame, at_least)
            self._searched, self._unsearched_frames, self._at_least = scene, 0, at_least
        self._faces = faces
        return faces

    def _followed(self, frame: Frame) -> list[Face]:
        """All of the faces, or none."""
        faces: list[Face] = []
        for last in self._faces:
            face = self._finder.refine(frame, last.box)
            if not face or is_among(face.box, faces):
                return []
            faces.append(face)
        return largest_first(faces)

    def _may_show_newcomer(self, frame: Frame, scene: Tensor) -> bool:
        """A photo held up beside a live face must not wait for the next search."""
        changed = np.abs(scene - self._searched) > CHANGED
        across, down = GRID / frame.width, GRID / frame.height
        least = 0.0
        for face in self._faces:
            x, y, width, height = boxes.visible_pixels(face.box, frame)
            rows = slice(int(y * down), int((y + height) * down) + 1)
            changed[rows, int(x * across) : int((x + width) * across) + 1] = False
            # The smallest rival has half the first face's area, and may change only half of that.
            least = max(least, width * across * height * down / 4)
        return int(np.count_nonzero(changed)) >= least
