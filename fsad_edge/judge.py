"""Judging the faces of one frame: gates first, then the model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fsad_edge import boxes, gates
from fsad_edge.finder import Face, Point
from fsad_edge.frame import Box, Frame
from fsad_edge.liveness import LivenessModel
from fsad_edge.result import Reason, Result, Verdict

RIVAL_WIDTH = 0.7  # a second face this wide beside the first could be the one a recogniser picks


@dataclass(frozen=True)
class Judge:
    model: LivenessModel
    threshold: float

    def __call__(self, frame: Frame, face: Box, points: tuple[Point, ...] | None) -> Result:
        box = boxes.visible_pixels(face, frame)
        if reasons := gates.refusals(frame, face, points):
            return Result(Verdict.INCONCLUSIVE, None, box, reasons, points)
        score = self.model.score(frame, box)
        verdict = Verdict.LIVE if score >= self.threshold else Verdict.SPOOF
        return Result(verdict, score, box, (), points)

    def foremost(self, frame: Frame, results: Iterator[Result]) -> Result:
        """The first result, unless it is live and one of the others is a reproduction."""
        first = next(results, Result(Verdict.NO_FACE))
        if first.is_live and any(self._is_reproduction(frame, rival) for rival in results):
            return first.withheld(Reason.SPOOF_NEARBY)
        return first

    def _is_reproduction(self, frame: Frame, rival: Result) -> bool:
        """No gate spares a rival, or a blurred photo would pass. A colourless one is a print."""
        if rival.live_score is not None or rival.box is None:
            return rival.verdict is Verdict.SPOOF
        return (
            Reason.COLORLESS in rival.reasons or self.model.score(frame, rival.box) < self.threshold
        )


def comparable(faces: Sequence[Face]) -> list[Face]:
    """The first face and its rivals."""
    return [face for face in faces if face.box[2] >= RIVAL_WIDTH * faces[0].box[2]]
