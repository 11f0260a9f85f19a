"""Teachers: model files whose scores the network learns to predict beside the labels."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from fsad_edge.frame import Box, Frame
from fsad_edge.liveness import LivenessModel
from fsad_edge.training.arrays import Floats, Random

LEAST_DOUBT = 0.002  # bounds the logits: how sure a teacher is beyond this is not worth learning


class Teachers:
    def __init__(self, paths: Sequence[Path]) -> None:
        # Teachers are most of a step's time, and MiniFASNet is four times faster on OpenVINO.
        device = "openvino" if find_spec("openvino") else "cpu"
        self._models = [LivenessModel(path, device=device) for path in paths]

    def logits(self, frame: Frame, face: Box, random: Random) -> Floats:
        """One teacher's logit, and NaN for the rest: more teachers then cost no more time."""
        logits = np.full(len(self._models), np.nan, np.float32)
        if self._models:
            asked = random.integers(len(self._models))
            score = self._models[asked].score(frame, face)
            logits[asked] = np.log((score + LEAST_DOUBT) / (1 - score + LEAST_DOUBT))
        return logits
