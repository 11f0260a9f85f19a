"""How well scores tell live faces from attacks. Live is the positive class.

A face with no score (NaN) is an abstention, which no threshold accepts.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

FIXED_APCERS = (0.01, 0.05, 0.1)
RESAMPLES, CONFIDENCE = 1000, 0.95

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Curve:
    """Rates as the threshold falls through every score, from accepting none to accepting all."""

    far: Numbers
    frr: Numbers
    apcer: Numbers  # of the kind that passes most


class Trials:
    """`kinds` names each attack's kind; those of live faces are ignored."""

    def __init__(
        self, live: ArrayLike, scores: ArrayLike, kinds: Sequence[str] | None = None
    ) -> None:
        self.live, self.scores = np.asarray(live, bool), np.asarray(scores, float)
        if self.live.ndim != 1 or self.live.shape != self.scores.shape:
            raise ValueError(
                f"expected a score for each label, got {self.scores.shape} for {self.live.shape}"
            )
        names = np.array([""] * len(self.live) if kinds is None else kinds, str)
        self.kinds = {str(kind): ~self.live & (names == kind) for kind in set(names[~self.live])}
        self.abstains = np.isnan(self.scores)
        levels, self._ranks = np.unique(np.nan_to_num(-self.scores, nan=1), return_inverse=True)
        self._levels = -levels

    def rates(self, threshold: float, weights: Numbers | None = None) -> dict[str, float]:
        """What holds at one threshold. A rate with no trials to count is NaN."""
        weights = np.ones(len(self.live)) if weights is None else weights
        live, accepted = self.live, self.scores >= threshold

        def share(events: NDArray[np.bool_], among: NDArray[np.bool_]) -> float:
            total = float(weights[among].sum())
            return float(weights[events & among].sum()) / total if total else math.nan

        far, frr = share(accepted, ~live), share(~accepted, live)
        by_kind = {kind: share(accepted, self.kinds[kind]) for kind in sorted(self.kinds)}
        apcer = max((rate for rate in by_kind.values() if not math.isnan(rate)), default=math.nan)
        jaccard = share(live & accepted, live | accepted)
        return {
            "accuracy": share(accepted == live, live | ~live),
            "sensitivity": 1 - frr,
            "specificity": 1 - far,
            "precision": share(live, accepted),
            "f1": 2 * jaccard / (1 + jaccard),
            "far": far,
            "frr": frr,
            "hter": (far + frr) / 2,
            "apcer": apcer,
            **{f"apcer:{kind}": rate for kind, rate in by_kind.items() if kind},
            "bpcer": frr,
            "acer": (apcer + frr) / 2,
            "live_abstained": share(self.abstains, live),
            "attacks_abstained": share(self.abstains, ~live),
        }

    def confusion(self, threshold: float) -> dict[str, int]:
        """Abstentions count among the rejected, and again on their own."""
        accepted = self.scores >= threshold
        return {
            f"{name}_{outcome}": int(np.count_nonzero(among & events))
            for name, among in (("live", self.live), ("attacks", ~self.live))
            for outcome, events in (
                ("accepted", accepted),
                ("rejected", ~accepted),
                ("abstained", self.abstains),
            )
        }

    def curve(self, weights: Numbers | None = None) -> Curve | None:
        """None without both classes."""
        weights = np.ones(len(self.live)) if weights is None else weights

        def accepted(among: NDArray[np.bool_]) -> Numbers | None:
            counts = np.bincount(self._ranks[among] + 1, weights[among], len(self._levels) + 1)
            return counts.cumsum() / counts.sum() if counts.any() else None

        live, far = accepted(self.live), accepted(~self.live)
        if live is None or far is None:
            return None
        apcer = far
        for among in self.kinds.values() if len(self.kinds) > 1 else ():
            apcer = apcer if (own := accepted(among)) is None else np.maximum(apcer, own)
        return Curve(far, 1 - live, apcer)

    def measures(self, threshold: float, weights: Numbers | None = None) -> dict[str, float]:
        """The rates, and what holds over all thresholds."""
        names = ["auc", "eer", *(f"bpcer_at_apcer:{apcer:g}" for apcer in FIXED_APCERS)]
        values = [math.nan] * len(names)
        if curve := self.curve(weights):
            reachable = slice(None, -1 if self.abstains.any() else None)
            frr, apcer = curve.frr[reachable], curve.apcer[reachable]
            values = [
                float(np.diff(curve.far) @ (1 - (curve.frr[1:] + curve.frr[:-1]) / 2)),
                float(np.interp(0, curve.far - curve.frr, curve.far)),
                *(float(frr[apcer <= bound + 1e-12].min()) for bound in FIXED_APCERS),
            ]
        return {**self.rates(threshold, weights), **dict(zip(names, values, strict=True))}

    def intervals(self, threshold: float, groups: Sequence[str]) -> dict[str, tuple[float, float]]:
        """Percentile intervals of `measures`, from resampling whole groups, such as people."""
        names, members = np.unique(np.array(groups, str), return_inverse=True)
        if len(names) < 2:
            return {}
        random, tail = np.random.default_rng(0), (1 - CONFIDENCE) / 2
        draws = (random.integers(len(names), size=len(names)) for _ in range(RESAMPLES))
        weights = (np.bincount(draw, minlength=len(names))[members].astype(float) for draw in draws)
        resamples = [self.measures(threshold, each) for each in weights]
        intervals = {}
        for name in resamples[0]:
            if known := [r[name] for r in resamples if not math.isnan(r[name])]:
                low, high = np.quantile(known, [tail, 1 - tail]).tolist()
                intervals[name] = low, high
        return intervals

    def best_threshold(self) -> float:
        """The one with the least HTER, and of those that tie, the nearest to 0.5."""
        if (curve := self.curve()) is None:
            raise ValueError("expected both live faces and attacks to set a threshold on")
        bounds = np.concatenate([[1], self._levels.clip(0), [0]])
        upper, lower = bounds[:-1], bounds[1:]
        # Well inside each gap between scores, so that another CPU's last digits change nothing.
        margin = (upper - lower) / 4
        choices = np.clip(0.5, lower + margin, upper - margin)
        errors = np.where(margin > 0, (curve.far + curve.frr).round(12), np.inf)
        return float(choices[np.lexsort((abs(choices - 0.5), errors))[0]])
