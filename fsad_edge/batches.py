"""Checking many frames, with several faces in each run of the model."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from fsad_edge.finders.faces import FaceFinder
from fsad_edge.inputs import Picture, as_frame, is_encoded
from fsad_edge.judge import RIVAL_WIDTH, Judge, comparable
from fsad_edge.liveness import Views
from fsad_edge.result import Reason, Result, Verdict
from fsad_edge.runtime import MAX_BATCH


@dataclass(frozen=True)
class _Waiting:
    """All that is needed of a frame, whose buffer the caller may use again for the next."""

    result: Result
    views: Views | None = None
    is_near_spoof: bool = False


def check_batch(frames: Iterable[Picture], finder: FaceFinder, judge: Judge) -> list[Result]:
    is_one_array = isinstance(frames, np.ndarray) and frames.ndim < 4
    if is_one_array or is_encoded(frames) or not isinstance(frames, Iterable):
        raise TypeError(
            f"expected a list of frames, got one {type(frames).__name__}: use check for that"
        )
    waiting = (_prepared(index, picture, finder, judge) for index, picture in enumerate(frames))
    results = []
    while batch := list(islice(waiting, MAX_BATCH)):
        faces = [item.views for item in batch if item.views]
        scores = iter(judge.model.scores(faces) if faces else ())
        for item in batch:
            result = judge.scored(item.result, next(scores)) if item.views else item.result
            is_vouching = result.is_live and item.is_near_spoof
            results.append(result.withheld(Reason.SPOOF_NEARBY) if is_vouching else result)
    return results


def _prepared(index: int, picture: Picture, finder: FaceFinder, judge: Judge) -> _Waiting:
    try:
        frame = as_frame(picture)
    except (OSError, TypeError, ValueError) as error:
        if not is_encoded(picture):
            raise type(error)(f"frame {index}: {error}") from error
        reasons = (Reason.UNREADABLE,)
        return _Waiting(Result(Verdict.INCONCLUSIVE, reasons=reasons, error=str(error)))
    if not (faces := comparable(finder.find(frame, RIVAL_WIDTH))):
        return _Waiting(Result(Verdict.NO_FACE))
    rivals = (judge(frame, face.box, face.points) for face in faces[1:])
    result, views = judge.gated(frame, faces[0].box, faces[0].points)
    return _Waiting(result, views, views is not None and judge.has_reproduction(frame, rivals))
