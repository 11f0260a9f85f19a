import math

import numpy as np
import pytest
from sklearn import metrics as reference

from fsad_edge.metrics import Trials

LIVE = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0]
SCORES = [0.9, 0.8, 0.4, math.nan, 0.7, 0.1, 0.2, 0.3, 0.1, math.nan]
KINDS = [""] * 4 + ["print"] * 2 + ["replay"] * 4


def test_a_worked_example():
    trials = Trials(LIVE, SCORES, KINDS)
    measures = trials.measures(0.5)
    expected = {
        "far": 1 / 6,
        "frr": 0.5,
        "hter": 1 / 3,
        "apcer": 0.5,
        "apcer:replay": 0,
        "acer": 0.5,
    }
    assert {name: measures[name] for name in expected} == pytest.approx(expected)
    assert (measures["live_abstained"], measures["bpcer_at_apcer:0.1"]) == (0.25, 0.5)
    assert measures["eer"] == pytest.approx(0.25)
    assert list(trials.confusion(0.5).values()) == [2, 2, 1, 1, 5, 1]


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_scikit_learn_under_ties_and_weights(seed):
    random = np.random.default_rng(seed)
    live, weights = random.random(200) < 0.4, random.integers(3, size=200) * 1.0
    scores = (0.3 * live + 0.7 * random.random(200)).round(1)
    measures = Trials(live, scores).measures(0.5, weights)
    for name, function, given in (
        ("auc", reference.roc_auc_score, scores),
        ("accuracy", reference.accuracy_score, scores >= 0.5),
        ("precision", reference.precision_score, scores >= 0.5),
        ("sensitivity", reference.recall_score, scores >= 0.5),
        ("f1", reference.f1_score, scores >= 0.5),
    ):
        assert measures[name] == pytest.approx(function(live, given, sample_weight=weights))


def test_one_class_gives_what_it_can():
    measures = Trials([1, 1], [0.2, 0.9]).measures(0.5)
    assert measures["bpcer"] == 0.5
    assert all(math.isnan(measures[name]) for name in ("apcer", "hter", "auc", "eer"))


def test_intervals_widen_when_errors_belong_to_one_person():
    trials = Trials([1] * 200, [0.1] * 20 + [0.9] * 180)
    by_person, by_frame = (
        trials.intervals(0.5, [str(index // size) for index in range(200)])["frr"]
        for size in (20, 1)
    )
    assert by_person[0] == 0 < by_frame[0] < 0.1 < by_frame[1] < by_person[1]
    assert trials.intervals(0.5, ["ann"] * 200) == {}


@pytest.mark.parametrize(
    ("scores", "threshold"),
    [([1, 1, 0, 0], 0.5), ([0.99, 0.9, 0.7, 0], 0.75), ([0.4, 0.2, 0, 0], 0.15), ([1] * 4, 0.5)],
)
def test_best_threshold_keeps_clear_of_every_score(scores, threshold):
    assert Trials([1, 1, 0, 0], scores).best_threshold() == pytest.approx(threshold)
