"""Recording a person as PR-FSAD did: three angles by three distances, live and as attacks."""

import math
import os
import shutil
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from fsad_edge import annotate, boxes
from fsad_edge.captures import CLASS_FOLDERS, PARTS
from fsad_edge.files import write_atomically
from fsad_edge.frame import Box, Frame

KINDS = {
    "live": ("live", "Your own face"),
    "print": ("attack/print", "A print of your face"),
    "replay": ("attack/replay", "A video of you on a screen"),
}
ANGLES = {
    "top": "camera 30 degrees above the face, eyes ahead",
    "middle": "camera level with the face",
    "bottom": "camera 30 degrees below the face, eyes ahead",
}
# A face's side as a share of the frame's short side. Its box is smaller than the head.
DISTANCES = {"near": (0.55, math.inf), "halfway": (0.36, 0.6), "distant": (0.15, 0.4)}
HEAD_SHARES = {"near": 0.9, "halfway": 2 / 3, "distant": 1 / 3}
TAKE_NAMES = frozenset(map("-".join, product(ANGLES, DISTANCES)))
FRAMES, SPACING = 20, 0.1  # of a take; seconds
MAX_MISSES = 5


@dataclass(frozen=True)
class Pose:
    kind: str
    angle: str
    distance: str
    folder: Path

    def __str__(self) -> str:
        return f"{KINDS[self.kind][1]}, {self.distance}: {ANGLES[self.angle]}"

    def advice(self, frame: Frame, face: Box | None) -> str | None:
        """What is wrong with the framing, if anything."""
        if face is None:
            return "No face in view."
        (x, y), (least, most) = boxes.center(face), DISTANCES[self.distance]
        share = boxes.side(face) / min(frame.width, frame.height)
        if max(abs(x / frame.width - 0.5), abs(y / frame.height - 0.5)) > 1 / 6:
            return "Bring the face to the middle of the grid."
        return "Come closer." if share < least else "Move back." if share > most else None


def poses(out: Path, camera: str, subject: str, kinds: tuple[str, ...]) -> list[Pose]:
    for name in (camera, subject):
        if not name or name[0] == "." or not all(c.isalnum() or c in " ._-" for c in name):
            raise ValueError(f"expected a name of letters, digits, spaces, ._ and -, got {name!r}")
        if name.lower() in (*CLASS_FOLDERS, *PARTS):
            raise ValueError(
                f"expected a name that is not that of a class or a split, got {name!r}"
            )
    return [
        Pose(kind, angle, distance, out / camera / KINDS[kind][0] / subject / f"{angle}-{distance}")
        for kind, angle, distance in product(dict.fromkeys(kinds), ANGLES, DISTANCES)
    ]


class Take:
    """The frames of one pose. They reach the disk together, or not at all."""

    def __init__(self, pose: Pose, start: float) -> None:
        self.pose, self._due = pose, start
        self.pictures: list[bytes] = []
        self._misses = 0

    @property
    def has_failed(self) -> bool:
        return self._misses > MAX_MISSES

    def offer(self, frame: Frame, face: Box | None, time: float) -> None:
        if time >= self._due:
            self._due = time + SPACING
            if self.pose.advice(frame, face):
                self._misses += 1
            else:
                self.pictures.append(annotate.encoded(annotate.as_image(frame), ".jpg"))

    def save(self) -> None:
        draft = self.pose.folder.with_name(f".{os.urandom(8).hex()}.part")
        try:
            for index, picture in enumerate(self.pictures):
                write_atomically(draft / f"{index:02}.jpg", picture)
            draft.rename(self.pose.folder)  # which fails on a folder that holds anything
        finally:
            shutil.rmtree(draft, ignore_errors=True)
