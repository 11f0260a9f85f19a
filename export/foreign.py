"""Wrapping other people's ONNX classifiers, one or several, as a model file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import compose, version_converter

from fsad_edge import model_file
from fsad_edge.export.graphs import Graph
from fsad_edge.export.onnx_file import IR_VERSION, OPSET, write_model
from fsad_edge.files import real_path
from fsad_edge.runtime import ModelError, Network
from fsad_edge.views import View, blank_face

RESHAPING = {"Cast", "Constant", "Flatten", "Identity", "Reshape", "Squeeze", "Unsqueeze"}


@dataclass(frozen=True)
class Classifier:
    """A graph that takes `(levels - mean) / std` as NCHW, and gives a number for each class."""

    path: Path
    context: float
    color: str
    live_class: int
    logits: bool
    size: int | None = None
    mean: Sequence[float] = (0,)
    std: Sequence[float] = (1,)
    taps: int | None = None


def silent_face(path: Path) -> Classifier:
    """Either MiniFASNet. V1SE, which looks wider, is the one with squeeze-and-excite gates."""
    is_v1se = any(node.op_type == "Sigmoid" for node in _load(path).graph.node)
    return Classifier(path, 4.0 if is_v1se else 2.7, "bgr", 1, logits=True, size=80, taps=1)


def import_classifiers(classifiers: Sequence[Classifier], threshold: float, out: Path) -> None:
    """The model's score is the mean of the classifiers' probabilities of their live class."""
    if real_path(out) in [real_path(classifier.path) for classifier in classifiers]:
        raise ValueError(f"{out} is a file to import: choose another name for the model")
    graph = Graph()
    views = [_add(graph, classifier, f"view{i}") for i, classifier in enumerate(classifiers)]
    graph.add("Mean", *(f"{view.name}.score" for view in views), name="live_score")
    description = model_file.Description(
        model_file.LIVENESS,
        "imported",
        threshold,
        tuple(views),
        provenance={"files": [classifier.path.name for classifier in classifiers]},
    )
    write_model(graph.model("live_score", [1, 1]), description, out)


def _load(path: Path) -> onnx.ModelProto:
    try:
        model = onnx.load(path, format="protobuf")
        model = version_converter.convert_version(model, OPSET)
        foreign = {node.domain for node in model.graph.node} - {"", "ai.onnx"}
    except Exception as error:  # onnx's errors share no narrower base
        raise ModelError(
            f"expected an ONNX model that converts to opset {OPSET} in {path}: {error}"
        ) from error
    if foreign:
        raise ModelError(f"expected standard ONNX operators in {path}, got some of {foreign}")
    model.ir_version = IR_VERSION
    weights = {weight.name for weight in model.graph.initializer}
    inputs = [entry for entry in model.graph.input if entry.name not in weights]
    if len(inputs) != 1 or len(model.graph.output) != 1:
        raise ModelError(
            f"expected one input and one output in {path}, "
            f"got {len(inputs)} and {len(model.graph.output)}"
        )
    return model


def _add(graph: Graph, classifier: Classifier, name: str) -> View:
    """Extend `graph` with the input `name`, and the nodes that make `name`.score from it."""
    model = compose.add_prefix(_load(classifier.path), f"{name}/")
    network = Network(model.SerializeToString(), str(classifier.path))
    ((image, shape),) = network.inputs.items()
    size = classifier.size or (shape[-1] if shape else None)
    if not isinstance(size, int):
        raise ValueError(f"{classifier.path} takes any size, {shape}: give the one to use")
    view = View(name, classifier.context, size, classifier.color, classifier.taps)
    probe = view.sample(*blank_face())[None]
    mean, std = (np.array(v, np.float32)[:, None, None] for v in (classifier.mean, classifier.std))
    fits = {len(mean), len(std)} <= {1, probe.shape[1]}
    if not (fits and std.all() and np.isfinite(mean + std).all()):
        raise ValueError(
            f"expected 1 or {probe.shape[1]} finite means and non-zero deviations, "
            f"got {classifier.mean} and {classifier.std}"
        )
    classes = _count_classes(network.run({image: (probe - mean) / std}), model.graph, classifier)

    graph.add("Div", graph.add("Sub", graph.input(name, probe.shape), mean), std, name=image)
    graph.proto.node.extend(model.graph.node)
    graph.proto.initializer.extend(model.graph.initializer)
    row, score = graph.add("Reshape", model.graph.output[0].name, [1, -1]), f"{name}.score"
    if classifier.logits:
        row = graph.add("Softmax" if classes > 1 else "Sigmoid", row)
    if classes > 1:
        graph.add("Gather", row, [classifier.live_class], axis=1, name=score)
    elif classifier.live_class == 1:
        graph.add("Identity", row, name=score)
    else:
        graph.add("Sub", 1.0, row, name=score)
    return view


def _count_classes(output: Any, graph: onnx.GraphProto, classifier: Classifier) -> int:
    """A single number is the score of class 1 against class 0."""
    classes = int(output.size)
    if not 0 <= classifier.live_class < max(classes, 2):
        raise ValueError(
            f"expected a live class from 0 to {max(classes, 2) - 1} for {classifier.path}, "
            f"got {classifier.live_class}"
        )
    in_range = bool(((output >= 0) & (output <= 1)).all())
    sums_to_one = classes > 1 and abs(output.sum() - 1) < 1e-3
    operators = [node.op_type for node in graph.node if node.op_type not in RESHAPING]
    is_squashed = sums_to_one or (classes == 1 and operators[-1:] == ["Sigmoid"])
    if not np.isfinite(output).all():
        raise ValueError(f"expected finite numbers from {classifier.path}, got {output}")
    if classifier.logits and in_range and is_squashed:
        raise ValueError(f"expected logits from {classifier.path}, got probabilities: {output}")
    if not classifier.logits and not in_range:
        raise ValueError(f"expected probabilities from {classifier.path}, got {output}")
    return classes
