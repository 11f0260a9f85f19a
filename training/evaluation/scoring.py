"""Checking every frame of some captures, exactly as an app would."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tqdm import tqdm

from fsad_edge import Detector, ModelError, Result
from fsad_edge.captures import Capture
from fsad_edge.metrics import Trials
from fsad_edge.training.data.frames import frames_of


@dataclass(frozen=True)
class Scored:
    capture: Capture
    place: int
    result: Result


@dataclass
class Scores:
    frames: list[Scored] = field(default_factory=list)
    unreadable: dict[Path, str] = field(default_factory=dict)


def score(captures: Sequence[Capture], detector: Detector) -> Scores:
    scores = Scores()
    for capture in tqdm(captures, desc="checking", disable=None, leave=False):
        try:
            scores.frames += [
                Scored(capture, place, replace(detector.check(frame), points=None))
                for place, frame in frames_of(capture)
            ]
        except ModelError:
            raise
        except (OSError, ValueError) as error:
            scores.unreadable[capture.path] = str(error)
    if not scores.frames:
        raise ValueError(f"none of the files can be read: {next(iter(scores.unreadable.values()))}")
    return scores


def trials_of(frames: Sequence[Scored]) -> Trials:
    has_kinds = any(frame.capture.kind for frame in frames)
    return Trials(
        [frame.capture.live for frame in frames],
        [frame.result.live_score for frame in frames],  # type: ignore[arg-type]  # None is NaN
        [frame.capture.kind or "other" * has_kinds for frame in frames],
    )
