"""A stream: the frames of one camera, judged together."""

import math
import time as clock
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fsad_edge import boxes, gates, ops
from fsad_edge.arguments import is_between
from fsad_edge.finders.faces import SAME_FACE, Face, FaceFinder
from fsad_edge.follower import Follower
from fsad_edge.frame import Box, Frame, TimedFrame
from fsad_edge.freeze import FreezeWatch
from fsad_edge.inputs import Picture, as_frame
from fsad_edge.judge import RIVAL_WIDTH, Judge, comparable
from fsad_edge.looks import are_alike, look_of
from fsad_edge.result import Reason, Result
from fsad_edge.runtime import Tensor
from fsad_edge.track import Track

MAX_GAP = 1.0  # seconds


@dataclass(frozen=True)
class BestFrame:
    """`image` is an upright BGR copy of the frame, and `result` that of the face in it."""

    image: NDArray[np.uint8]
    result: Result


@dataclass
class _Visitor:
    track: Track
    box: Box
    look: Tensor
    watch: FreezeWatch
    best: tuple[float, BestFrame] | None = None


class Stream:
    """Made by `Detector.stream`. Use one for each camera, from one thread at a time."""

    def __init__(self, finder: FaceFinder, judge: Judge) -> None:
        self._finder, self._judge = finder, judge
        self.reset()

    def reset(self) -> None:
        """Forget all faces, as after letting someone in."""
        self._follower = Follower(self._finder)
        self._visitors: list[_Visitor] = []
        self._best: BestFrame | None = None
        self._time, self._size = -math.inf, (0, 0)

    @property
    def best(self) -> BestFrame | None:
        """While the largest face is live: its largest, sharpest and most frontal frame."""
        return self._best

    def check(self, frame: Picture, time: float | None = None) -> Result:
        """Judge the largest face. `time` is the frame's, in seconds; by default, now."""
        frame = self._take(frame, time)
        faces = comparable(self._find(frame, RIVAL_WIDTH))
        results, sharpness = self._judged(frame, faces)
        results[:1] = [self._judge.foremost(frame, iter(results))]
        return (self._fuse(frame, faces, results, sharpness) or results)[0]

    def check_all(self, frame: Picture, time: float | None = None) -> list[Result]:
        """Judge every face on its own, largest first."""
        frame = self._take(frame, time)
        faces = self._find(frame, 0)
        return self._fuse(frame, faces, *self._judged(frame, faces))

    def _find(self, frame: Frame, at_least: float) -> list[Face]:
        is_wary = any(visitor.track.is_passing for visitor in self._visitors)
        return self._follower.find(frame, at_least, is_wary)

    def _judged(self, frame: Frame, faces: Sequence[Face]) -> tuple[list[Result], float]:
        """Each face's own result, and the sharpness of the first."""
        qualities = [ops.quality(frame, face.box) for face in faces]
        pairs = zip(faces, qualities, strict=True)
        results = [self._judge(frame, face.box, face.points, quality) for face, quality in pairs]
        return results, qualities[0].sharpness if faces else 0

    def _take(self, picture: Picture, time: float | None) -> Frame:
        self._best = None
        frame = as_frame(picture)
        if time is None:
            time = frame.time if isinstance(frame, TimedFrame) else clock.monotonic()
        if not is_between(time, -1e300, 1e300):
            raise ValueError(f"expected the frame's time in seconds, got {time!r}")
        size = frame.width, frame.height
        if not 0 <= time - self._time <= MAX_GAP or size != self._size:
            self.reset()
        self._time, self._size = time, size
        return frame

    def _fuse(
        self, frame: Frame, faces: Sequence[Face], results: Sequence[Result], sharpness: float
    ) -> list[Result]:
        """A face that is missing from one frame is forgotten."""
        known, self._visitors = self._visitors, []
        fused = []
        for face, result in zip(faces, results, strict=False):
            visitor = self._recognize(known, face.box, look_of(frame, face.box))
            self._visitors.append(visitor)
            is_new = visitor.watch.is_new(frame, face.box)
            if visitor.watch.is_frozen:
                result = result.withheld(Reason.FROZEN)
            fused.append(visitor.track.fuse(result, is_new))
            if not result.is_live:
                visitor.best = None
            elif len(fused) == 1:
                best = _keep_best(visitor, frame, face, result, sharpness)
                self._best = best if fused[0].is_live else None
        return fused

    def _recognize(self, known: list[_Visitor], box: Box, look: Tensor) -> _Visitor:
        for index, visitor in enumerate(known):
            if boxes.overlap(visitor.box, box) > SAME_FACE and are_alike(visitor.look, look):
                visitor.box, visitor.look = box, look
                return known.pop(index)
        return _Visitor(Track(self._judge.threshold), box, look, FreezeWatch(box))


def _keep_best(
    visitor: _Visitor, frame: Frame, face: Face, result: Result, sharpness: float
) -> BestFrame:
    worth = boxes.side(face.box) * sharpness / (1 + (gates.turn(face.points) if face.points else 0))
    # The caller may reuse its buffer, so this is a copy, and worth making only for a clear gain.
    if visitor.best is None or worth > 1.1 * visitor.best[0]:
        visitor.best = worth, BestFrame(ops.convert(frame, "bgr"), result)
    return visitor.best[1]
