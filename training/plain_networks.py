"""`fsad train --model resnet18` and `densenet121`: ImageNet networks, tuned as for PR-FSAD."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

import torch
from torch import Tensor, nn

from fsad_edge.metrics import Trials
from fsad_edge.training import scorers
from fsad_edge.training.arrays import Example, Random
from fsad_edge.training.data.faces import FaceSearch, Sample
from fsad_edge.training.data.protocols import Split, evenly
from fsad_edge.training.fitting import Batch, Schedule, Stopping, fit, leave_to_first_process
from fsad_edge.training.layers import Levels, Scorer, backbone, label_loss
from fsad_edge.training.models import Trained
from fsad_edge.training.run import Recipe, Run
from fsad_edge.training.sampling import jittered, shuffled
from fsad_edge.views import View

BACKBONES = {"resnet18": ("resnet18.a1_in1k", 224), "densenet121": ("densenet121.tv_in1k", 128)}
CONTEXT = 1.2
BATCH_SIZE, LEARNING_RATE, PATIENCE = 32, 0.01, 2
WATCHED_FACES, ANCHORS = 256, 256
POOL_SIZE = 512  # parts a video's frames


class PlainNetwork(Scorer):
    def __init__(self, model: str, size: int | None, pretrained: str | None) -> None:
        super().__init__()
        name, usual_size = BACKBONES[model]
        self.views = (View("face", CONTEXT, size or usual_size),)
        self.levels, self.backbone = Levels(), backbone(name, pretrained)
        self.last = nn.Linear(self.backbone.num_features, 1)

    def features(self, *views: Tensor) -> Tensor:
        features: Tensor = self.backbone(self.levels(views[0]))
        return features


def train(split: Split, search: FaceSearch, recipe: Recipe, run: Run) -> Trained:
    return fitted(split, search, recipe, run)[0]


def fitted(split: Split, search: FaceSearch, recipe: Recipe, run: Run) -> tuple[Trained, Scorer]:
    samples, held = ([s for s, _ in part] for part in search.parts(split.train, split.validation))
    torch.manual_seed(run.seed)
    network = PlainNetwork(recipe.model, recipe.size, run.pretrained)
    batch_size = min(BATCH_SIZE, len(samples))
    epoch = math.ceil(len(samples) / (batch_size * run.devices * run.nodes))
    watched = list(scorers.plain_examples(evenly(held, WATCHED_FACES), network.views))
    steps = fit(
        network,
        _losses,
        partial(_examples, samples, network.views),
        run,
        Schedule(recipe.epochs * epoch, batch_size, LEARNING_RATE, plain=True, is_dense=True),
        name=recipe.model,
        recipe=(samples, held, network.views, run.pretrained),
        stopping=Stopping(watched, epoch, PATIENCE),
    )
    leave_to_first_process()
    trials = Trials([sample.capture.live for sample in held], scorers.face_scores(network, held))
    anchors = scorers.plain_examples(evenly(samples, ANCHORS), network.views)
    provenance = {
        "backbone": BACKBONES[recipe.model][0],
        "pretrained": run.pretrained != "none",
        "epochs": steps // epoch,
        "faces": len(samples),
    }
    graph = scorers.graph_of(network, anchors)
    return Trained(graph, network.views, trials.best_threshold(), trials, provenance), network


def _losses(network: PlainNetwork, batch: Batch) -> dict[str, Tensor]:
    logits = network.last(network.features(batch["face"].float()))
    return {"label": label_loss(logits, batch["live"])}


def _examples(
    samples: Sequence[Sample], views: Sequence[View], random: Random
) -> Iterator[Example]:
    """Every file once in each round, mirrored half the time, with its box a little off."""
    files = [list(group) for _, group in groupby(samples, lambda sample: sample.capture)]

    def varied(file: list[Sample]) -> Iterator[Example]:
        for sample, frame in scorers.framed(file):
            box = jittered(sample.box, random)
            example = scorers.example_of(frame, box, sample.capture.live, views)
            yield {**example, "face": example["face"][..., :: random.choice((-1, 1))].copy()}

    def groups() -> Iterator[list[Example]]:
        while True:
            yield from (list(varied(files[index])) for index in random.permutation(len(files)))

    return shuffled(groups(), POOL_SIZE if len(files) < len(samples) else 0, random)
