"""What every face finder takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from fsad_edge import boxes
from fsad_edge.arguments import is_between
from fsad_edge.frame import Box, Frame

SMALLEST_FACE, DEFAULT_FACE = 0.01, 0.1  # as shares of the frame's long side
SAME_FACE = 0.3  # boxes that overlap more than this show one face
MAX_FACES = 256
SECOND_LOOK = 2.5  # the side of the region in which a followed face is sought, in face sides

Point = tuple[float, float]
Points = tuple[Point, ...]


@dataclass(frozen=True)
class Face:
    """`points` are the eyes, the nose tip and the mouth corners, pairs from the frame's left."""

    box: Box
    points: Points | None
    score: float


class FaceFinder(ABC):
    """Finds faces from `min_face` of the frame's long side. Any number of threads may share one."""

    def __init__(self, min_face: float) -> None:
        if not is_between(min_face, SMALLEST_FACE, 1):
            raise ValueError(
                f"expected min_face as a share of the frame's long side, from {SMALLEST_FACE} "
                f"to 1, got {min_face!r}"
            )
        self._min_face = float(min_face)

    @abstractmethod
    def find(self, frame: Frame, at_least: float = 0.0) -> list[Face]:
        """Faces, largest first. Those under `at_least` times the largest may be left out."""

    @abstractmethod
    def refine(self, frame: Frame, rough: Box) -> Face | None:
        """The face at about `rough`, if there is one."""


class ThumbnailFinder(FaceFinder):
    """A finder that scans one thumbnail, in which it sees faces from `least_pixels` wide."""

    least_pixels: int

    @abstractmethod
    def detect(self, frame: Frame, region: Box, size: tuple[int, int]) -> Iterable[Face]:
        """The faces in `region` resized to `size`, in those pixels, surest first."""

    def find(self, frame: Frame, at_least: float = 0.0) -> list[Face]:
        scale = self.least_pixels / self._min_face / max(frame.width, frame.height)
        return largest_first(self._search(frame, (0, 0, frame.width, frame.height), scale))

    def refine(self, frame: Frame, rough: Box) -> Face | None:
        region = boxes.visible_pixels(boxes.squared(rough, SECOND_LOOK), frame)
        faces = self._search(frame, region, 2 * self.least_pixels / max(boxes.side(rough), 1))
        return next((face for face in faces if is_among(rough, [face])), None)

    def _search(self, frame: Frame, region: Box, scale: float) -> list[Face]:
        left, top, width, height = region
        size = max(1, round(width * scale)), max(1, round(height * scale))
        across, down = width / size[0], height / size[1]

        def placed() -> Iterator[Face]:
            for face in self.detect(frame, region, size):
                x, y, w, h = face.box
                points = face.points and tuple(
                    (left + px * across, top + py * down) for px, py in face.points
                )
                box = left + x * across, top + y * down, w * across, h * down
                yield Face(box, points, face.score)

        faces: list[Face] = []
        for face in placed():
            if shows(frame, face.box) and not is_among(face.box, faces):
                add_face(faces, face)
        return faces


def add_face(faces: list[Face], face: Face) -> None:
    if len(faces) == MAX_FACES:
        raise ValueError(f"expected at most {MAX_FACES} faces in a frame, got more: raise min_face")
    faces.append(face)


def largest_first(faces: list[Face]) -> list[Face]:
    return sorted(faces, key=lambda face: boxes.side(face.box), reverse=True)


def is_among(box: Box, faces: list[Face]) -> bool:
    return any(boxes.overlap(box, face.box) > SAME_FACE for face in faces)


def shows(frame: Frame, box: Box) -> bool:
    return boxes.shared_area(box, (0, 0, frame.width, frame.height)) > 0
