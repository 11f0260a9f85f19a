"""The faces in a site's captures."""

import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from fsad_edge import Detector, Frame, ModelError, sample_frames
from fsad_edge.captures import Capture
from fsad_edge.files import is_video
from fsad_edge.frame import Box
from fsad_edge.inputs import as_frame
from fsad_edge.sampling import DEFAULT_COUNT


@dataclass(frozen=True)
class ScoredFace:
    capture: Capture
    frame: Frame
    box: Box
    score: float


def thinned(captures: Sequence[Capture], most: int) -> Sequence[Capture]:
    """An even choice that gives about `most` faces at most."""
    faces = sum(DEFAULT_COUNT if is_video(capture.path) else 1 for capture in captures)
    return captures[:: math.ceil(faces / most) or 1]


def scored_faces(captures: Iterable[Capture], detector: Detector) -> Iterator[ScoredFace]:
    """The largest face of each picture, and of 20 frames of each video. The rest are reported."""
    unscored = []
    for capture in captures:
        path, is_scored = capture.path, False
        try:
            for frame in sample_frames(path) if is_video(path) else [as_frame(path)]:
                result = detector.check(frame)
                if result.box and result.live_score is not None:
                    is_scored = True
                    yield ScoredFace(capture, frame, result.box, result.live_score)
        except ModelError:
            raise
        except (OSError, ValueError) as error:
            warnings.warn(f"left out: {error}", stacklevel=2)
            continue
        if not is_scored:
            unscored.append(str(path))
    if unscored:
        listed = "\n  ".join(unscored)
        warnings.warn(
            f"left out {len(unscored)} files with no face to judge:\n  {listed}", stacklevel=2
        )
