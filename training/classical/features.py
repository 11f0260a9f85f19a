"""The graphs that turn a face's views into a vector."""

import zlib
from dataclasses import dataclass

import onnx

from fsad_edge.export.graphs import Graph
from fsad_edge.frame import Box, Frame
from fsad_edge.model_file import FEATURES
from fsad_edge.runtime import Network
from fsad_edge.training.arrays import Floats
from fsad_edge.training.data.faces import Measure
from fsad_edge.training.run import Recipe, Run
from fsad_edge.views import Lbp, View, blank_face

CONTEXT = 1.0
LBP_SIZE, VGG_SIZE, PAPER_VGG_SIZE = 128, 96, 224
DENOISING = 10.0


@dataclass(frozen=True)
class Features:
    views: tuple[View, ...]
    graph: onnx.ModelProto

    def measure(self) -> Measure:
        """It runs the very graph that the model will hold."""
        data = self.graph.SerializeToString()
        network = Network(data, "the features")

        def take(frame: Frame, face: Box) -> Floats:
            return network.run({view.name: view.sample(frame, face)[None] for view in self.views})

        return Measure(f"{zlib.crc32(data, zlib.crc32(repr(self.views).encode())):08x}", take)


def features_for(recipe: Recipe, run: Run) -> Features:
    if recipe.model == "lbp":
        denoise = DENOISING if recipe.denoise or recipe.paper else None
        size = recipe.size or LBP_SIZE
        views: tuple[View, ...] = (View("lbp", CONTEXT, size, "ycrcb", None, Lbp(), denoise),)
        shares, graph = views[0].sample(*blank_face()), Graph()
        vector, width = (
            graph.add("Flatten", graph.input("lbp", ["batch", *shares.shape])),
            shares.size,
        )
    else:
        from fsad_edge.training.classical.vgg import WIDTH, vgg_graph

        size = recipe.size or (PAPER_VGG_SIZE if recipe.paper else VGG_SIZE)
        views = tuple(View(color, CONTEXT, size, color) for color in recipe.model.split("-")[1:])
        graph, vector = Graph(vgg_graph(views, run, "pooled")), "pooled"
        width = WIDTH * len(views)
    if recipe.paper:  # its gamma of 0.5 means nothing until the vectors have a scale
        length = graph.add("Max", graph.add("ReduceL2", vector, axes=[1]), 1e-6)
        graph.add("Div", vector, length, name=FEATURES)
    else:  # roots even out the spread of small and large shares
        graph.add("Sqrt", vector, name=FEATURES)
    return Features(views, graph.model(FEATURES, ["batch", width]))
