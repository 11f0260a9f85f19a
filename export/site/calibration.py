"""`fsad calibrate`: the threshold at which a site's attacks pass no more often than asked."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import onnx

from fsad_edge import Detector
from fsad_edge.captures import Capture
from fsad_edge.export.onnx_file import write_model
from fsad_edge.export.site import binomial
from fsad_edge.export.site.faces import ScoredFace, scored_faces
from fsad_edge.files import is_video
from fsad_edge.looks import are_alike, look_of
from fsad_edge.runtime import Tensor

RISK = 0.05  # that the true APCER is above the target
MAX_BPCER = 0.5
HEADROOM = 1e-5  # another CPU's score for the same frame differs by less


@dataclass(frozen=True)
class Attempt:
    """One independent capture: an attack succeeds if any frame passes, a visit if most do."""

    live: bool
    scores: list[float]

    @property
    def score(self) -> float:
        return float(np.median(self.scores)) if self.live else max(self.scores)


def calibrate(
    captures: Sequence[Capture], model: Path, apcer: float, may_lower: bool, out: Path
) -> Iterator[str]:
    """Write `model` to `out` with its new threshold, and give the lines of a report."""
    detector = Detector(model)
    attempts = _attempts(scored_faces(captures, detector))
    live = np.array([attempt.score for attempt in attempts if attempt.live])
    attacks = np.array([attempt.score for attempt in attempts if not attempt.live])
    if not len(live):
        raise ValueError("expected live faces too, to show what a threshold costs, and got none")
    threshold = needed = threshold_for(attacks, apcer)
    if needed < detector.threshold and not may_lower:
        threshold = detector.threshold
        yield (
            f"{needed:.4f} would do for these attacks, but might admit other kinds: "
            "pass --allow-lower to use it"
        )
    yield f"{'':8}{'threshold':11}{'attacks accepted':36}live rejected"
    for name, value in (("before", detector.threshold), ("after", threshold)):
        yield f"{name:8}{value:<11.4f}{_rate(attacks >= value):36}{_rate(live < value)}"
    if threshold >= 1 or np.mean(live < threshold) > MAX_BPCER:
        raise ValueError("this would reject most live faces, so nothing is written: try fsad adapt")
    calibration = {
        "target_apcer": apcer,
        "attacks": len(attacks),
        "live": len(live),
        "apcer": float(np.mean(attacks >= threshold)),
        "bpcer": float(np.mean(live < threshold)),
    }
    description = replace(detector.model, threshold=threshold, metrics=calibration)
    write_model(onnx.load_from_string(model.read_bytes()), description, out)


def threshold_for(attacks: Iterable[float], apcer: float) -> float:
    scores = sorted(attacks, reverse=True)
    needed = math.ceil(math.log(RISK) / math.log1p(-apcer))
    if len(scores) < needed:
        raise ValueError(
            f"an APCER of {100 * apcer:g}% needs {needed} independent attack captures, got "
            f"{len(scores)}. A video counts as one, and so do pictures that look alike"
        )
    passing = 0
    while binomial.chance_of_at_most(passing + 1, len(scores), apcer) <= RISK:
        passing += 1
    return float(scores[passing]) + HEADROOM


def _attempts(faces: Iterable[ScoredFace]) -> list[Attempt]:
    """A face joins the attempt of its video, or of the latest face that it looks like."""
    attempts: list[Attempt] = []
    seen: list[tuple[Tensor, Attempt]] = []  # each attempt's first face
    last: tuple[Path, Tensor, Attempt] | None = None
    for face in faces:
        look, (path, live) = look_of(face.frame, face.box), (face.capture.path, face.capture.live)
        if last and is_video(path) and path == last[0]:
            attempt = last[2]
        else:
            earlier = reversed([*seen, last[1:]] if last else [])
            alike = (a for other, a in earlier if a.live == live and are_alike(look, other))
            attempt = next(alike, Attempt(live, []))
        if not attempt.scores:
            attempts.append(attempt)
            seen.append((look, attempt))
        attempt.scores.append(face.score)
        last = path, look, attempt
    return attempts


def _rate(events: Iterable[bool]) -> str:
    outcomes = list(events)
    count, trials = sum(outcomes), len(outcomes)
    low, high = binomial.interval(count, trials)
    return f"{count}/{trials} = {count / trials:.1%} ({low:.1%} to {high:.1%})"
