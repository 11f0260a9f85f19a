"""A liveness model, run by its file's description alone."""

import os

from fsad_edge import model_file, ops
from fsad_edge.frame import Box, Frame
from fsad_edge.runtime import ModelError
from fsad_edge.views import blank_face

DEFAULT_MODEL = model_file.EMBEDDED / "liveness.onnx"


class LivenessModel:
    def __init__(self, path: str | os.PathLike[str], threads: int = 1, device: str = "cpu") -> None:
        self._network, self.description = model_file.load(
            path, model_file.LIVENESS, threads, device
        )
        names = [view.name for view in self.description.views]
        if not names or sorted(map(str, names)) != sorted(self._network.inputs):
            raise ModelError(
                f"expected a view for each input of {path} ({', '.join(self._network.inputs)}), "
                f"got views named {names}"
            )
        ops.instruction_set()  # a wrong FSAD_ISA is not the model's fault
        # A view that the kernels or the graph refuse should fail here, not at the first visitor.
        try:
            self.score(*blank_face())
        except ModelError:
            raise
        except (TypeError, ValueError) as error:
            raise ModelError(f"{path} describes a view that cannot be made: {error}") from error

    def score(self, frame: Frame, face: Box) -> float:
        views = {view.name: view.sample(frame, face)[None] for view in self.description.views}
        output = self._network.run(views)
        if output.size != 1 or not 0 <= (score := float(output.item())) <= 1:  # NaN fails too
            raise ModelError(
                f"expected one score from 0 to 1 from {self._network.name}, got {output!r}"
            )
        return score
