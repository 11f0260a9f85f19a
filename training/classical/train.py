"""`fsad train --model lbp`, `vgg16-hsv-yuv` and `vgg16-ycrcb-luv`."""

import logging
from collections.abc import Sequence

import numpy as np

from fsad_edge.captures import Capture
from fsad_edge.metrics import Trials
from fsad_edge.training.classical.classifiers import Classifier, Labelled
from fsad_edge.training.classical.features import Features, features_for
from fsad_edge.training.classical.to_graph import with_classifier
from fsad_edge.training.data.faces import FaceSearch, Measure
from fsad_edge.training.data.frames import count_frames
from fsad_edge.training.data.protocols import Split, limited
from fsad_edge.training.models import Trained
from fsad_edge.training.run import Recipe, Run

log = logging.getLogger(__name__)

MAX_FACES = 10_000  # the SVM's time grows with their square, and the neighbours' file with each


def train(split: Split, search: FaceSearch, recipe: Recipe, run: Run) -> Trained:
    features = features_for(recipe, run)
    training, validation = measured_parts(split, search, features.measure())
    return fitted(features, training, validation, recipe, run)[0]


def measured_parts(split: Split, search: FaceSearch, measure: Measure) -> list[Labelled]:
    """The training faces, then the validation faces."""
    parts = search.parts(_thinned(split.train), _thinned(split.validation), measure)
    return [
        Labelled(np.array([row for _, row in part]), np.array([s.capture.live for s, _ in part]))
        for part in parts
    ]


def fitted(
    features: Features, train: Labelled, validation: Labelled, recipe: Recipe, run: Run
) -> tuple[Trained, Classifier]:
    classifier = Classifier(recipe.classifier, train, validation, recipe.paper, run.seed)
    trials = Trials(validation.live, classifier.scores(validation.features))
    provenance = {
        "classifier": recipe.classifier,
        "settings": "paper" if recipe.paper else "default",
        "weights": dict(zip(classifier.members, classifier.weights.round(4).tolist(), strict=True)),
        "faces": len(train.live),
    }
    threshold = 0.5 if recipe.classifier == "vote" else trials.best_threshold()
    graph = with_classifier(features.graph, classifier)
    return Trained(graph, features.views, threshold, trials, provenance), classifier


def _thinned(captures: Sequence[Capture]) -> Sequence[Capture]:
    if (faces := sum(map(count_frames, captures))) <= MAX_FACES:
        return captures
    log.info("using an even %d of up to %d faces", MAX_FACES, faces)
    return limited(captures, len(captures) * MAX_FACES // faces)
