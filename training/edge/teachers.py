"""Teachers: model files whose scores and features the network learns to predict."""

from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from fsad_edge.export.last_layer import LastLayer
from fsad_edge.liveness import LivenessModel
from fsad_edge.odds import scores_of
from fsad_edge.runtime import ModelError, Network
from fsad_edge.training.arrays import Example, Floats

LEAST_DOUBT = 0.002  # bounds the logits: how sure a teacher is beyond this is not worth learning
HINTS = 128


class Teacher:
    """One from `fsad train` also gives hints: the principal components of its features.

    `views` are named apart from those of the student and of other teachers.
    """

    def __init__(self, path: Path, name: str) -> None:
        self._own_views = LivenessModel(path).description.views
        self.views = [replace(view, name=f"{name}.{view.name}") for view in self._own_views]
        self._layer, graph = None, path.read_bytes()
        with suppress(ModelError):
            self._layer = LastLayer(path)
            self._center, self._axes = principal_axes(self._layer.anchors[:, :-1])
            graph = self._layer.trunk
        self._network = _fastest(graph, str(path))

    def teach(self, batch: Example) -> tuple[Floats, Floats]:
        """A column of logits, and rows of hints."""
        names = zip(self._own_views, self.views, strict=True)
        output = self._network.run_rows({own.name: batch[view.name] for own, view in names})
        scores: Floats = output
        hints: Floats = output[:, :0]
        if self._layer:
            logits = output @ self._layer.weights[:-1, None] + self._layer.weights[-1]
            scores, hints = scores_of(logits), (output - self._center) @ self._axes
        return np.log((scores + LEAST_DOUBT) / (1 - scores + LEAST_DOUBT)), hints


def principal_axes(features: Floats) -> tuple[Floats, Floats]:
    """The mean, and axes scaled halfway to whitening: minor ones count, but for less."""
    center = features.mean(0)
    _, lengths, axes = np.linalg.svd(features - center, full_matrices=False)
    spreads = lengths[:HINTS] / np.sqrt(len(features)) + 1e-3
    return center, axes[:HINTS].T / np.sqrt(spreads * spreads.mean())


def _fastest(graph: bytes, name: str) -> Network:
    """Teachers take most of the time, and their last digits do not matter."""
    if not find_spec("openvino"):
        return Network(graph, name)
    from fsad_edge.backends.openvino import OpenVinoNetwork

    return OpenVinoNetwork(graph, name, exact=False)
