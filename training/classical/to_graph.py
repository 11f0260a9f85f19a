"""A fitted classifier in standard ONNX operators, which every back end runs."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto

from fsad_edge.export.graphs import Graph
from fsad_edge.model_file import FEATURES
from fsad_edge.training.arrays import Floats
from fsad_edge.training.classical.classifiers import SVM_SLOPE, Classifier


def with_classifier(features: onnx.ModelProto, classifier: Classifier) -> onnx.ModelProto:
    graph, members, train = Graph(features), classifier.members, classifier.train
    vector = graph.add("Mul", graph.add("Sub", FEATURES, classifier.center), classifier.scale)
    opinions = []
    if "svm" in members or "knn" in members:
        # Support vectors are training rows, so one product serves both.
        rows = np.arange(len(train.live)) if "knn" in members else members["svm"].support_
        distances = _squared_distances(graph, vector, train.features[rows])
    if svm := members.get("svm"):
        near = (
            graph.add("Gather", distances, svm.support_, axis=1) if "knn" in members else distances
        )
        # In float32, the paper's C of 1000 gives sums that cancel down to their fourth digit.
        exponents = graph.add("Cast", graph.add("Mul", near, -svm.gamma), to=TensorProto.DOUBLE)
        line = (graph.constant(SVM_SLOPE * part) for part in (svm.dual_coef_.T, svm.intercept_))
        margin = graph.add("Gemm", graph.add("Exp", exponents), *line)
        opinions.append(graph.add("Sigmoid", graph.add("Cast", margin, to=TensorProto.FLOAT)))
    if knn := members.get("knn"):
        _, nearest = graph.add_many("TopK", [distances, [knn.n_neighbors]], ["", ""], largest=0)
        opinions.append(graph.add("ReduceMean", graph.add("Gather", train.live, nearest), axes=[1]))
    if tree := members.get("tree"):
        opinions.append(_tree(graph, vector, tree.tree_))
    row = graph.add("Concat", *opinions, axis=1)
    if classifier.name == "vote":
        row = graph.add("Cast", graph.add("Greater", row, 0.5), to=TensorProto.FLOAT)
    mean = graph.add("MatMul", row, classifier.weights[:, None])
    return graph.model(graph.add("Clip", mean, 0.0, 1.0, name="live_score"), ["batch", 1])


def _squared_distances(graph: Graph, vector: str, rows: Floats) -> str:
    products = graph.add("Gemm", vector, -2 * rows.T, np.square(rows, dtype=float).sum(1))
    return graph.add("Add", products, graph.add("ReduceSumSquare", vector, axes=[1]))


def _tree(graph: Graph, vector: str, tree: Any) -> str:
    """All questions are asked at once, and a leaf is reached if every answer on its way agrees."""
    ways = np.zeros((tree.node_count, tree.node_count))  # question, node: 1 for left, -1 for right
    is_leaf = tree.children_left < 0
    for node in np.flatnonzero(~is_leaf):  # a parent comes before its children
        for child, turn in ((tree.children_left[node], 1), (tree.children_right[node], -1)):
            ways[:, child] = ways[:, node]
            ways[node, child] = turn
    asked = np.flatnonzero(~is_leaf) if tree.node_count > 1 else np.zeros(1, int)
    ways, counts = ways[asked][:, is_leaf], tree.value[is_leaf, 0]
    # scikit-learn compares float32 features with float64 bounds, so those must round down.
    bounds = tree.threshold[asked].astype(np.float32)
    bounds = np.where(bounds > tree.threshold[asked], np.nextafter(bounds, -np.inf), bounds)
    values = graph.add("Gather", vector, tree.feature[asked].clip(0), axis=1)
    lefts = graph.add("Cast", graph.add("LessOrEqual", values, bounds), to=TensorProto.FLOAT)
    reached = graph.add("Relu", graph.add("Gemm", lefts, ways, 1.0 - (ways > 0).sum(0)))
    return graph.add("MatMul", reached, counts[:, 1:] / counts.sum(1, keepdims=True))
