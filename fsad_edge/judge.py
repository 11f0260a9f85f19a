"""Judging the faces of one frame: gates first, then the model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from fsad_edge import boxes, gates, ops
from fsad_edge.finders.faces import Face, Points
from fsad_edge.frame import Box, Frame
from fsad_edge.liveness import LivenessModel, Views
from fsad_edge.result import Reason, Result, Verdict

RIVAL_WIDTH = 0.7  # a second face this wide beside the first could be the one a recogniser picks


@dataclass(frozen=True)
class Judge:
    model: LivenessModel
    threshold: float

    def __call__(
        self, frame: Frame, face: Box, points: Points | None, quality: ops.Quality | None = None
    ) -> Result:
        result, views = self.gated(frame, face, points, quality)
        return result if views is None else self.scored(result, self.model.scores([views])[0])

    def gated(
        self, frame: Frame, face: Box, points: Points | None, quality: ops.Quality | None = None
    ) -> tuple[Result, Views | None]:
        """An inconclusive result, and unless a gate refuses the face, the views to score."""
        box = boxes.visible_pixels(face, frame)
        reasons = gates.refusals(frame, face, points, quality)
        result = Result(Verdict.INCONCLUSIVE, None, box, reasons, points)
        return result, None if reasons else self.model.views(frame, box)

    def scored(self, gated: Result, score: float) -> Result:
        verdict = Verdict.LIVE if score >= self.threshold else Verdict.SPOOF
        return Result(verdict, score, gated.box, (), gated.points)

    def foremost(self, frame: Frame, results: Iterator[Result]) -> Result:
        """The first result, unless it is live and one of the others is a reproduction."""
        first = next(results, Result(Verdict.NO_FACE))
        if first.is_live and self.has_reproduction(frame, results):
            return first.withheld(Reason.SPOOF_NEARBY)
        return first

    def has_reproduction(self, frame: Frame, rivals: Iterable[Result]) -> bool:
        return any(self._is_reproduction(frame, rival) for rival in rivals)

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
