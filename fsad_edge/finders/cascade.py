"""The embedded finder: one network proposes faces on a thumbnail, a second looks at each."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from fsad_edge import boxes, model_file, ops
from fsad_edge.finders.faces import (
    DEFAULT_FACE,
    SAME_FACE,
    Face,
    FaceFinder,
    add_face,
    is_among,
    largest_first,
    shows,
)
from fsad_edge.frame import Box, Frame
from fsad_edge.odds import logit_of, score_of
from fsad_edge.runtime import Network, Tensor

DEFAULT_FINDER = model_file.EMBEDDED / "finder"
PROPOSER_FILE, REFINER_FILE = "proposer.onnx", "refiner.onnx"

# The proposer sees a pyramid of thumbnails, and in each only faces of about 10 to 50 pixels.
STRIDE = 8
ANCHOR = 24.0
PROPOSED_PIXELS = 16  # the width that `min_face` has in the first thumbnail
PYRAMID_STEP = 3
# A first glance at smaller thumbnails finds a near face, and its rivals down to GLANCE_REACH.
GLANCE_FACE, GLANCE_REACH = 1 / 6, 0.13
LAST_LEVEL_SIDE = 48
PROPOSER_TAPS = 2

REFINER_SIZE = 48
REFINER_CONTEXT = 1.6
REFINER_TAPS = 3

SETTLED = 0.6  # a face whose square overlaps its proposal less than this is looked at again
# Small faces in dim light are proposed faintly. They are looked at while no face has been found.
FAINT, MAX_FAINT_LOOKS = 0.1, 4  # as a share of the proposer's threshold
# What the two networks' odds must multiply to: for the first face; for a further or glanced one.
ALONE_ODDS, FURTHER_ODDS = 6.0, 50.0
# Head and shoulders look like one large face in the smallest thumbnail. A proposal that is not
# sure, and encloses this share of a face already found, is not worth a look.
SURE, ENCLOSED = 0.8, 0.8
MAX_PROPOSALS = 1024


class Finder(FaceFinder):
    """Finds faces up to larger than the frame.

    Halving `min_face` quadruples the cost of the search. `model` is a folder that
    `fsad train --model finder` wrote; the default is embedded.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        min_face: float = DEFAULT_FACE,
        threads: int = 1,
    ) -> None:
        super().__init__(min_face)
        folder = DEFAULT_FINDER if model is None else Path(model)
        self._proposer, proposing = model_file.load(
            folder / PROPOSER_FILE, model_file.PROPOSER, threads
        )
        self._refiner, self.description = model_file.load(
            folder / REFINER_FILE, model_file.REFINER, threads
        )
        self._least_proposal = proposing.threshold

    def find(self, frame: Frame, at_least: float = 0.0) -> list[Face]:
        faces: list[Face] = []
        long_side, least = max(frame.width, frame.height), self._least_proposal
        if self._min_face < GLANCE_FACE:
            glimpsed = propose(self._proposer, frame, least, GLANCE_FACE)
            large = (found for found in glimpsed if found[1][2] >= GLANCE_REACH * long_side)
            self._examine(frame, large, faces, at_least, FURTHER_ODDS)
        if not any(at_least * face.box[2] >= GLANCE_REACH * long_side for face in faces):
            proposals = propose(self._proposer, frame, FAINT * least, self._min_face)
            self._examine(frame, proposals, faces, at_least, ALONE_ODDS)
        return largest_first(faces)

    def _examine(
        self,
        frame: Frame,
        proposals: Iterator[tuple[float, Box]],
        faces: list[Face],
        at_least: float,
        first_odds: float,
    ) -> None:
        """Add to `faces` the proposals that the refiner confirms."""
        faint_looks = 0
        for score, proposal in proposals:
            is_faint = score < self._least_proposal
            if is_faint and (faces or faint_looks == MAX_FAINT_LOOKS):
                break
            faint_looks += is_faint
            # A proposal's size is rough, so leave room for one that is much too small.
            is_minor = any(proposal[2] < 0.6 * at_least * face.box[2] for face in faces)
            if is_minor or is_among(proposal, faces) or _is_bust(score, proposal, faces):
                continue
            face = self.refine(frame, proposal)
            # A false face that is larger than the true one would be judged in its place.
            odds = FURTHER_ODDS if faces else first_odds
            if face and _convinces(score, face.score, odds) and not is_among(face.box, faces):
                add_face(faces, face)

    def refine(self, frame: Frame, rough: Box) -> Face | None:
        threshold = self.description.threshold
        face = self._look(frame, rough)
        if face.score >= threshold / 4 and _is_unsettled(face, rough) and shows(frame, face.box):
            face = self._look(frame, face.box)
        return face if face.score >= threshold and shows(frame, face.box) else None

    def _look(self, frame: Frame, rough: Box) -> Face:
        output = self._refiner.run({"image": refiner_input(frame, rough)[None]})
        logit, dx, dy, log_width, log_height, *points = output[0].tolist()
        (x, y), side = boxes.center(rough), boxes.side(rough)
        width, height = side * _growth(log_width), side * _growth(log_height)
        return Face(
            boxes.centered(x + dx * side, y + dy * side, width, height),
            tuple((x + points[i] * side, y + points[i + 1] * side) for i in range(0, 10, 2)),
            score_of(logit),
        )


def refiner_input(frame: Frame, rough: Box) -> Tensor:
    region = boxes.squared(rough, REFINER_CONTEXT)
    return ops.crop_tensor(frame, region, (REFINER_SIZE, REFINER_SIZE), taps=REFINER_TAPS)


def propose(
    proposer: Network, frame: Frame, threshold: float, min_face: float
) -> Iterator[tuple[float, Box]]:
    """Squares that may hold a face, each after its score, likeliest first."""
    least_logit = logit_of(threshold)
    scale = PROPOSED_PIXELS / min_face / max(frame.width, frame.height)
    cells: list[tuple[float, Box]] = []
    while True:
        size = max(1, round(frame.width * scale)), max(1, round(frame.height * scale))
        thumbnail = ops.crop_tensor(frame, None, size, taps=PROPOSER_TAPS)
        grid = proposer.run({"image": thumbnail[None]})[0]
        rows, columns = np.nonzero(grid[0] > least_logit)
        for row, column, (logit, dx, dy, log_side) in zip(
            rows.tolist(), columns.tolist(), grid[:, rows, columns].T.tolist(), strict=True
        ):
            x = min(max((column + dx) * STRIDE / size[0], 0), 1) * frame.width
            y = min(max((row + dy) * STRIDE / size[1], 0), 1) * frame.height
            side = ANCHOR * _growth(log_side) / scale
            cells.append((logit, boxes.centered(x, y, side, side)))
        if min(size) <= LAST_LEVEL_SIDE:
            break
        scale /= PYRAMID_STEP
    kept: list[Box] = []
    for logit, box in sorted(cells, reverse=True):
        if all(boxes.overlap(box, other) <= SAME_FACE for other in kept):
            kept.append(box)
            yield score_of(logit), box
            if len(kept) == MAX_PROPOSALS:
                return


def _is_bust(score: float, proposal: Box, faces: list[Face]) -> bool:
    return score < SURE and any(
        boxes.shared_area(proposal, face.box) > ENCLOSED * face.box[2] * face.box[3]
        for face in faces
    )


def _convinces(proposed: float, refined: float, odds: float) -> bool:
    return proposed * refined >= odds * (1 - proposed) * (1 - refined)


def _growth(log_ratio: float) -> float:
    return math.exp(min(max(log_ratio, -2.0), 2.0))


def _is_unsettled(face: Face, rough: Box) -> bool:
    return boxes.overlap(boxes.squared(face.box), boxes.squared(rough)) < SETTLED
