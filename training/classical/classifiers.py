"""Fitting the second paper's classifiers and their ensembles."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from fsad_edge.odds import scores_of
from fsad_edge.training.arrays import Floats

MEMBERS = ("svm", "knn", "tree")
NEIGHBORS, DEPTH = 3, 10
SVM, PAPER_SVM = {"C": 10, "gamma": 1.0}, {"C": 1000, "gamma": 0.5}
SVM_SLOPE = 3.0  # the margin is then at scores of 0.05 and 0.95


@dataclass(frozen=True)
class Labelled:
    features: Floats
    live: NDArray[np.bool_]


class Classifier:
    """`name` is one of `MEMBERS`, "vote" or "weighted"."""

    def __init__(
        self, name: str, train: Labelled, validation: Labelled, paper: bool, seed: int
    ) -> None:
        self.name = name
        self.center = train.features.mean(0)
        spread = train.features.std(0)
        # Unit length on average. A feature that hardly varies is not blown up to match the rest.
        scale = 1 / (spread + 0.1 * spread.mean() + 1e-12) / np.sqrt(len(spread))
        self.scale = (np.ones_like(scale) if paper else scale).astype(np.float32)
        self.train = Labelled(self._scaled(train.features), train.live)
        estimators = {
            "svm": SVC(**PAPER_SVM) if paper else SVC(**SVM, class_weight="balanced"),
            "knn": KNeighborsClassifier(min(NEIGHBORS, len(train.live))),
            "tree": DecisionTreeClassifier(max_depth=DEPTH, random_state=seed),
        }
        self.members: dict[str, Any] = {
            member: estimator.fit(self.train.features, train.live)
            for member, estimator in estimators.items()
            if name == member or name not in MEMBERS
        }
        weights = np.ones(len(self.members))
        if name == "weighted":
            is_right = (self._opinions(validation.features) > 0.5) == validation.live[:, None]
            weights = is_right.mean(0) + 1e-9
        self.weights = weights / weights.sum()

    def scores(self, features: Floats) -> Floats:
        opinions = self._opinions(features)
        scores: Floats = (opinions > 0.5 if self.name == "vote" else opinions) @ self.weights
        return scores.clip(0, 1)

    def _scaled(self, features: Floats) -> Floats:
        scaled: Floats = (features - self.center) * self.scale
        return scaled

    def _opinions(self, features: Floats) -> Floats:
        scaled = self._scaled(features)
        return np.column_stack(
            [
                scores_of(SVM_SLOPE * estimator.decision_function(scaled))
                if member == "svm"
                else estimator.predict_proba(scaled)[:, 1]
                for member, estimator in self.members.items()
            ]
        )
