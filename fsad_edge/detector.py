"""The detector: find faces, gate them, score them."""

import os
from collections.abc import Iterable

import numpy as np

from fsad_edge.arguments import is_between, is_count
from fsad_edge.finder import DEFAULT_FACE, Finder
from fsad_edge.frame import Box, checked_box
from fsad_edge.inputs import Picture, as_frame, is_encoded
from fsad_edge.judge import RIVAL_WIDTH, Judge, comparable
from fsad_edge.liveness import DEFAULT_MODEL, LivenessModel
from fsad_edge.model_file import Description
from fsad_edge.result import Reason, Result, Verdict
from fsad_edge.runtime import DEVICES
from fsad_edge.stream import Stream
from fsad_edge.summary import summarize


class Detector:
    """Tells a live face from a print or screen. One detector serves any number of threads.

    Args:
        model: A model file; the default is embedded.
        device: "cpu", "openvino", or "auto" to choose. The `device` attribute names the choice.
        threads: How many threads one check may use.
        threshold: The lowest `live_score` that is live; the default is the model's own.
        finder: A folder that `fsad train --model finder` wrote; the default is embedded.
        min_face: The smallest face to look for, as a share of the frame's long side.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        device: str = "cpu",
        threads: int = 1,
        threshold: float | None = None,
        finder: str | os.PathLike[str] | None = None,
        min_face: float = DEFAULT_FACE,
    ) -> None:
        if device not in (*DEVICES, "auto"):
            raise ValueError(f"expected device to be {', '.join(DEVICES)} or auto, got {device!r}")
        if not is_count(threads, 256):
            raise ValueError(
                f"expected threads to be a whole number from 1 to 256, got {threads!r}"
            )
        if threshold is not None and (not is_between(threshold, 0, 1) or threshold in (0, 1)):
            raise ValueError(f"expected a threshold above 0 and below 1, got {threshold!r}")
        self.device = DEVICES[0] if device == "auto" else device
        liveness = LivenessModel(
            DEFAULT_MODEL if model is None else model, int(threads), self.device
        )
        self._finder = Finder(finder, min_face=min_face, threads=int(threads))
        self._judge = Judge(liveness, float(threshold or liveness.description.threshold))

    @property
    def model(self) -> Description:
        """What the model's file says of it: name, views, threshold, metrics and provenance."""
        return self._judge.model.description

    @property
    def threshold(self) -> float:
        return self._judge.threshold

    def check(self, frame: Picture, box: Box | None = None) -> Result:
        """Judge the largest face, or the one in `box` (x, y, width, height in the upright frame).

        `frame` is a BGR or BGRA array, a Frame, a Pillow image, a path or an encoded file's bytes.
        """
        frame = as_frame(frame)
        if box is not None:
            return self._judge(frame, checked_box(box, frame), None)
        faces = comparable(self._finder.find(frame, at_least=RIVAL_WIDTH))
        return self._judge.foremost(frame, (self._judge(frame, f.box, f.points) for f in faces))

    def check_all(self, frame: Picture) -> list[Result]:
        """Judge every face on its own, largest first."""
        frame = as_frame(frame)
        return [self._judge(frame, face.box, face.points) for face in self._finder.find(frame)]

    def check_batch(self, frames: Iterable[Picture]) -> list[Result]:
        """`check` each frame. A file that cannot be read is inconclusive, with its `error`."""
        is_one_array = isinstance(frames, np.ndarray) and frames.ndim < 4
        if is_one_array or is_encoded(frames) or not isinstance(frames, Iterable):
            raise TypeError(
                f"expected a list of frames, got one {type(frames).__name__}: use check for that"
            )
        results = []
        for index, picture in enumerate(frames):
            try:
                frame = as_frame(picture)
            except (OSError, TypeError, ValueError) as error:
                if not is_encoded(picture):
                    raise type(error)(f"frame {index}: {error}") from error
                reasons = (Reason.UNREADABLE,)
                results.append(Result(Verdict.INCONCLUSIVE, reasons=reasons, error=str(error)))
            else:
                results.append(self.check(frame))
        return results

    def stream(self) -> Stream:
        """Judges one camera's frames together, over time."""
        return Stream(self._finder, self._judge)

    def check_video(self, path: str | os.PathLike[str]) -> Result:
        """One verdict on the largest face throughout a video file."""
        return summarize(self.stream(), path)[0]
