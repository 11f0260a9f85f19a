"""The detector: find faces, gate them, score them."""

import os
import warnings
from collections.abc import Iterable
from functools import partial
from typing import Any

from fsad_edge.arguments import is_between, is_count
from fsad_edge.backends import DEVICES
from fsad_edge.batches import check_batch
from fsad_edge.finders import NAMED_FINDERS, open_finder
from fsad_edge.finders.faces import DEFAULT_FACE
from fsad_edge.frame import Box, checked_box
from fsad_edge.inputs import Picture, as_frame
from fsad_edge.judge import RIVAL_WIDTH, Judge, comparable
from fsad_edge.liveness import DEFAULT_MODEL, LivenessModel
from fsad_edge.model_file import Description
from fsad_edge.result import Result
from fsad_edge.stream import Stream
from fsad_edge.summary import summarize


class Detector:
    """Tells a live face from a print or screen. One detector serves any number of threads.

    Args:
        model: A model file; the default is embedded.
        device: "cpu", "openvino", "cuda", "tensorrt", or "auto" for the fastest that works. The
            `device` attribute names the choice. Faces are always found on the CPU.
        threads: How many threads one check may use.
        threshold: The lowest `live_score` that is live; the default is the model's own.
        finder: A folder that `fsad train --model finder` wrote, a YuNet file, "mtcnn" or "dlib".
            The default is embedded.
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
        self._finder = open_finder(finder, min_face, int(threads))
        liveness = LivenessModel(DEFAULT_MODEL if model is None else model, int(threads), device)
        self.device = liveness.device
        if (
            own := liveness.description.provenance.get("finder")
        ) in NAMED_FINDERS and own != finder:
            warnings.warn(f'{model} learnt from other boxes: pass finder="{own}"', stacklevel=2)
        self._remake = partial(
            type(self),
            model,
            device=self.device,
            threads=threads,
            threshold=threshold,
            finder=finder,
            min_face=min_face,
        )
        self._judge = Judge(liveness, float(threshold or liveness.description.threshold))

    def __reduce__(self) -> tuple[Any, ...]:
        """A spawned worker loads the same files again."""
        return self._remake, ()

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
        """`check` each frame, with up to 16 faces in one run of the model.

        A file that cannot be read is inconclusive, with its `error`.
        """
        return check_batch(frames, self._finder, self._judge)

    def stream(self) -> Stream:
        """Judges one camera's frames together, over time."""
        return Stream(self._finder, self._judge)

    def check_video(self, path: str | os.PathLike[str]) -> Result:
        """One verdict on the largest face throughout a video file."""
        return summarize(self.stream(), path)[0]
