"""The finders that the two papers used, each from its own package."""

import threading
from collections.abc import Iterable
from importlib import import_module
from typing import Any

from fsad_edge import ops
from fsad_edge.finders.faces import Face, ThumbnailFinder
from fsad_edge.frame import Box, Frame
from fsad_edge.odds import score_of

DLIB_MARGIN = 0.3  # at its own of 0, dlib takes a badge for a face
MTCNN_POINTS = "left_eye", "right_eye", "nose", "mouth_left", "mouth_right"


def _package(name: str, requirement: str) -> Any:
    try:
        return import_module(name)
    except ImportError as error:
        raise ValueError(
            f'finder="{name}" needs its extra ({error}): pip install "{requirement}"'
        ) from error


class Mtcnn(ThumbnailFinder):
    least_pixels = 32

    def __init__(self, min_face: float) -> None:
        super().__init__(min_face)
        self._cascade = _package("mtcnn", "mtcnn[tensorflow]").MTCNN()
        self._lock = threading.Lock()

    def detect(self, frame: Frame, region: Box, size: tuple[int, int]) -> Iterable[Face]:
        if min(size) < self.least_pixels:
            return []
        with self._lock:
            found = self._cascade.detect_faces(ops.crop(frame, region, size))
        return [
            Face(
                tuple(face["box"]),
                tuple(tuple(map(float, face["keypoints"][name])) for name in MTCNN_POINTS),  # type: ignore[misc]
                float(face["confidence"]),
            )
            for face in sorted(found, key=lambda face: face["confidence"], reverse=True)
        ]


class Dlib(ThumbnailFinder):
    """The frontal HOG detector. It gives no points, so the pose gate does not run."""

    least_pixels = 80

    def __init__(self, min_face: float) -> None:
        super().__init__(min_face)
        self._scanner = _package("dlib", "dlib").get_frontal_face_detector()
        self._lock = threading.Lock()  # the scanner keeps its picture

    def detect(self, frame: Frame, region: Box, size: tuple[int, int]) -> Iterable[Face]:
        with self._lock:
            found, margins, _ = self._scanner.run(ops.crop(frame, region, size), 0, DLIB_MARGIN)
        return [
            Face((box.left(), box.top(), box.width(), box.height()), None, score_of(margin))
            for box, margin in zip(found, margins, strict=True)
        ]
