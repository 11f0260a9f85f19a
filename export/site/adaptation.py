"""`fsad adapt`: refitting a model's last layer to a site."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from fsad_edge import Detector, boxes, ops, seen
from fsad_edge.captures import Capture
from fsad_edge.export.last_layer import LastLayer, Numbers
from fsad_edge.export.onnx_file import write_model
from fsad_edge.export.site.faces import ScoredFace, scored_faces, thinned
from fsad_edge.files import is_video
from fsad_edge.odds import logit_of, scores_of
from fsad_edge.views import View

MIN_FACES, MAX_FACES = 12, 300  # of each class; more would only cost time
VARIANTS = 5
BRIGHTNESS, MAX_GAIN = (40, 170), 2.5
ANCHORING = 0.1  # the weight of keeping other scores as they are, beside the site's labels
RIDGE = 0.003
LIVE_ENOUGH = 0.85  # where the threshold is 0.5
MAX_DRIFT = 0.05  # the share of the site's attacks, or of the anchors', that may come to pass


@dataclass(frozen=True)
class _Sample:
    live: bool
    take: Path
    features: Numbers  # of the face as it is, then of its variants


def adapt(captures: Sequence[Capture], model: Path, out: Path) -> Iterator[str]:
    """Write `model` to `out` with its last layer refitted, and give the lines of a report."""
    detector, layer, random = Detector(model), LastLayer(model), np.random.default_rng(0)
    samples = [
        _Sample(
            face.capture.live,
            face.capture.path if is_video(face.capture.path) else face.capture.path.parent,
            _features(face, detector.model.views, layer, random),
        )
        for face in scored_faces(_thinned(captures), detector)
    ]
    (live, held_live), (attacks, held_attacks) = (_split(samples, live) for live in (True, False))
    bar = logit_of(detector.threshold)
    weights = _refitted(layer, np.concatenate(live[:, 1:]), np.concatenate(attacks[:, 1:]), bar)

    def errors(weights: Numbers, columns: slice) -> tuple[float, float]:
        accepted = [
            np.mean(held[:, columns] @ weights >= bar) for held in (held_attacks, held_live)
        ]
        return float(accepted[0]), float(1 - accepted[1])

    yield f"Fitted to {len(live)} live faces and {len(attacks)} attacks."
    yield f"On the {len(held_live)} and {len(held_attacks)} that were left out:"
    yield f"{'':22}{'attacks accepted':20}live rejected"
    is_worse = False
    for name, columns in (("as captured", slice(1)), ("at any brightness", slice(1, None))):
        before, after = errors(layer.weights, columns), errors(weights, columns)
        changes = [f"{old:.1%} -> {new:.1%}" for old, new in zip(before, after, strict=True)]
        yield f"{name:22}{changes[0]:20}{changes[1]}"
        is_worse |= sum(after) > sum(before) or after[0] > before[0] + MAX_DRIFT
    caught = layer.anchors[layer.anchors @ layer.weights < bar]
    drift = np.count_nonzero(caught @ weights >= bar) / max(len(caught), 1)
    yield f"Of the training attacks that it caught, {drift:.1%} now pass."
    if is_worse or drift > MAX_DRIFT:
        raise ValueError("the adapted model is worse, so nothing is written: keep the original")
    layer.set_weights(weights)
    apcer, bpcer = errors(weights, slice(1))
    description = replace(
        detector.model,
        metrics={
            "held_out_frames": len(held_live) + len(held_attacks),
            "apcer": apcer,
            "bpcer": bpcer,
        },
        provenance={**detector.model.provenance, "adapted_to_faces": len(live) + len(attacks)},
        seen=seen.with_files(detector.model.seen, (capture.path for capture in captures)),
    )
    write_model(layer.model, description, out)


def _thinned(captures: Sequence[Capture]) -> Iterator[Capture]:
    for live in (True, False):
        yield from thinned([capture for capture in captures if capture.live == live], MAX_FACES)


def _features(
    face: ScoredFace, views: Sequence[View], layer: LastLayer, random: np.random.Generator
) -> Numbers:
    """Screens glow, so each variant gets a brightness that has nothing to do with its class."""
    batch = {view.name: [view.sample(face.frame, face.box)] for view in views}
    brightness = max(ops.quality(face.frame, face.box).brightness, 1)
    (x, y), side = boxes.center(face.box), boxes.side(face.box)
    for index in range(VARIANTS):
        dx, dy, growth = (side * random.uniform(-0.08, 0.08, 3)).tolist()
        box = boxes.centered(x + dx, y + dy, side + growth, side + growth)
        gain = min(random.uniform(*BRIGHTNESS) / brightness, MAX_GAIN) if index else 1
        for view in views:
            levels = np.minimum(view.sample(face.frame, box) * np.float32(gain), 255)
            batch[view.name].append(levels[..., ::-1] if index % 2 else levels)
    return layer.features({name: np.array(levels) for name, levels in batch.items()})


def _split(samples: Sequence[_Sample], live: bool) -> tuple[Numbers, Numbers]:
    """Leaves out every fourth take if that is about a quarter, or else the end of each."""
    by_take: dict[Path, list[Numbers]] = defaultdict(list)
    for sample in samples:
        if sample.live == live:
            by_take[sample.take].append(sample.features)
    if (count := sum(map(len, by_take.values()))) < MIN_FACES:
        kind = "live faces" if live else "attacks"
        raise ValueError(f"expected at least {MIN_FACES} {kind} to adapt to, got {count}")
    takes, fitted, held = list(by_take.values()), [], []
    are_even = 0.15 <= sum(map(len, takes[3::4])) / count <= 0.4
    for index, take in enumerate(takes):
        cut = math.ceil(0.75 * len(take) - 0.5)
        if are_even:
            cut = 0 if index % 4 == 3 else len(take)
        fitted += take[:cut]
        held += take[cut:]
    return np.array(fitted), np.array(held)


def _refitted(layer: LastLayer, live: Numbers, attacks: Numbers, bar: float) -> Numbers:
    """Logistic regression by Newton's method, with the anchors' old scores as their labels."""
    groups = live, attacks, layer.anchors
    features = np.vstack(groups)
    logits = features @ layer.weights - bar
    targets = scores_of(logits)
    # A live face need only pass with room to spare: pushing it further would lift attacks too.
    targets[: len(live)] = np.maximum(targets[: len(live)], LIVE_ENOUGH)
    targets[len(live) : len(live) + len(attacks)] = 0
    shares = np.concatenate(
        [np.full(len(g), w / len(g)) for g, w in zip(groups, (0.5, 0.5, ANCHORING), strict=True)]
    )
    spreads = features.var(axis=0)
    ridge = RIDGE * (spreads + 0.1 * spreads.mean())

    def loss(change: Numbers) -> float:
        moved = logits + features @ change
        return float(shares @ (np.logaddexp(0, moved) - targets * moved) + ridge @ change**2 / 2)

    change = np.zeros_like(layer.weights)
    for _ in range(8):
        scores = scores_of(logits + features @ change)
        slope = features.T @ (shares * (scores - targets)) + ridge * change
        curvature = (features.T * (shares * scores * (1 - scores))) @ features + np.diag(ridge)
        step = np.linalg.solve(curvature, slope)
        change = min((change - step / 2**halvings for halvings in range(6)), key=loss)
    return layer.weights + change
