"""A liveness model, run by its file's description alone."""

import os
import timeit
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from fsad_edge import model_file, ops
from fsad_edge.backends import DEVICES, back_end
from fsad_edge.frame import Box, Frame
from fsad_edge.runtime import DeviceError, ModelError, Tensor
from fsad_edge.views import blank_face

DEFAULT_MODEL = model_file.EMBEDDED / "liveness.onnx"
CLEAR_GAIN = 0.8  # "auto" leaves the CPU only for a device that takes this share of its time

Views = dict[str, Tensor]


class LivenessModel:
    """`device` is one of `DEVICES`, or "auto" for the fastest of those that work here."""

    def __init__(self, path: str | os.PathLike[str], threads: int = 1, device: str = "cpu") -> None:
        graph = model_file.read(path)
        self.network, self.description = model_file.parse(graph, path, model_file.LIVENESS, threads)
        self.device = "cpu"
        names = [view.name for view in self.description.views]
        if not names or sorted(names) != sorted(self.network.inputs):
            raise ModelError(
                f"expected a view for each input of {path} ({', '.join(self.network.inputs)}), "
                f"got views named {names}"
            )
        ops.instruction_set()  # a wrong FSAD_ISA is not the model's fault
        # A view that the kernels or the graph refuse should fail here, not at the first visitor.
        # On the CPU first, where the graph's memory is limited.
        try:
            blank = self.views(*blank_face())
        except (OverflowError, TypeError, ValueError) as error:
            raise ModelError(f"{path} describes a view that cannot be made: {error}") from error
        self.scores([blank])
        if device == "auto":
            self._move_to_fastest(graph, threads, blank)
        elif device != "cpu":
            self.network, self.device = back_end(device)(graph, str(path), threads), device
            self.scores([blank])

    def views(self, frame: Frame, face: Box) -> Views:
        """The graph's inputs, each a batch of one."""
        return {view.name: view.sample(frame, face)[None] for view in self.description.views}

    def score(self, frame: Frame, face: Box) -> float:
        return self.scores([self.views(frame, face)])[0]

    def scores(self, faces: Sequence[Views]) -> list[float]:
        if len(faces) == 1:
            output = self.network.run(faces[0])
        else:
            batch = {name: np.concatenate([face[name] for face in faces]) for name in faces[0]}
            output = self.network.run_rows(batch)
        is_shaped = isinstance(output, np.ndarray) and output.size == len(faces)
        if is_shaped and output.dtype.kind == "f":
            scores: list[float] = output.ravel().tolist()
            if all(0 <= score <= 1 for score in scores):  # NaN fails too
                return scores
        raise ModelError(f"expected one score from 0 to 1 from {self.network.name}, got {output!r}")

    def _move_to_fastest(self, graph: bytes, threads: int, blank: Views) -> None:
        def seconds() -> float:
            return min(timeit.repeat(lambda: self.scores([blank]), number=1, repeat=5))

        timed = [(CLEAR_GAIN * seconds(), self.device, self.network)]
        for device in DEVICES[1:]:
            with suppress(DeviceError, ModelError):
                self.network = back_end(device)(graph, self.network.name, threads)
                timed.append((seconds(), device, self.network))
        _, self.device, self.network = min(timed)
