"""Running a fitted network on faces, and turning it into a graph."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

import numpy as np
import onnx
import torch
from torch import Tensor
from torch.utils.data import default_collate

from fsad_edge.export import last_layer
from fsad_edge.frame import Box, Frame
from fsad_edge.training.arrays import Example, Floats
from fsad_edge.training.data.faces import Sample
from fsad_edge.training.data.frames import frames_of
from fsad_edge.training.layers import Scorer
from fsad_edge.training.to_onnx import trace
from fsad_edge.views import View

BATCH_SIZE = 16


def example_of(frame: Frame, face: Box, live: bool, views: Sequence[View]) -> Example:
    sampled = {view.name: view.sample(frame, face).astype(np.uint8) for view in views}
    return {**sampled, "live": np.array(live, np.float32)}


def framed(samples: Iterable[Sample]) -> Iterator[tuple[Sample, Frame]]:
    """A video is decoded once for all of its samples that come in a row."""
    for capture, group in groupby(samples, lambda sample: sample.capture):
        wanted = {sample.place: sample for sample in group}
        yield from ((wanted[place], f) for place, f in frames_of(capture) if place in wanted)


def plain_examples(samples: Iterable[Sample], views: Sequence[View]) -> Iterator[Example]:
    """The faces as they are."""
    return (example_of(frame, s.box, s.capture.live, views) for s, frame in framed(samples))


def batches(examples: Iterable[Example]) -> Iterator[dict[str, Tensor]]:
    stream = iter(examples)
    while chosen := list(islice(stream, BATCH_SIZE)):
        yield default_collate(chosen)


@torch.no_grad()
def features_of(scorer: Scorer, examples: Iterable[Example]) -> Iterator[tuple[Tensor, Tensor]]:
    """Batches of features, each with whether the faces are live."""
    for batch in batches(examples):
        yield scorer.features(*(batch[view.name].float() for view in scorer.views)), batch["live"]


@torch.no_grad()
def face_scores(scorer: Scorer, samples: Sequence[Sample]) -> Floats:
    found = features_of(scorer, plain_examples(samples, scorer.views))
    return torch.cat([scorer.last(features).sigmoid()[:, 0] for features, _ in found]).numpy()


def graph_of(scorer: Scorer, anchors: Iterable[Example]) -> onnx.ModelProto:
    graph = trace(scorer, {view.name: view.size for view in scorer.views}, "live_score")
    features = torch.cat([features for features, _ in features_of(scorer, anchors)])
    last_layer.add_anchors(graph, features.numpy())
    return graph
