"""`fsad calibrate`: the threshold at which a site's attacks pass no more often than asked."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import onnx

from fsad_edge import Detector, seen
from fsad_edge.captures import Capture
from fsad_edge.export.last_layer import Numbers
from fsad_edge.export.onnx_file import write_model
from fsad_edge.export.site import binomial
from fsad_edge.export.site.faces import ScoredFace, scored_faces
from fsad_edge.looks import LOOK_SIZE, look_of
from fsad_edge.recording import TAKE_NAMES

RISK = 0.05  # that the true APCER is above the target
MAX_BPCER = 0.5
LEAST_CHANGE = 40.0  # levels between the looks of independent captures
MEMORY = 1000  # faces
HEADROOM = 1e-5  # another CPU's score for the same frame differs by less


@dataclass(frozen=True)
class Attempt:
    """One independent capture, with the scores of its frames."""

    live: bool
    scores: list[float]


def calibrate(
    captures: Sequence[Capture], model: Path, apcer: float, may_lower: bool, out: Path
) -> Iterator[str]:
    """Write `model` to `out` with its new threshold, and give the lines of a report."""
    if not 1e-6 <= apcer <= 0.5:
        raise ValueError(f"expected an APCER from 0.000001 to 0.5, such as 0.01, got {apcer}")
    detector = Detector(model)
    attempts = _attempts(scored_faces(captures, detector))
    live = [np.array(attempt.scores) for attempt in attempts if attempt.live]
    # An attack succeeds if any of its frames passes.
    attacks = np.array([max(attempt.scores) for attempt in attempts if not attempt.live])
    if not live:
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
        yield f"{name:8}{value:<11.4f}{_rate(attacks >= value):36}{_rate(_rejected(live, value))}"
    bpcer = float(np.mean(_rejected(live, threshold)))
    if threshold >= 1 or bpcer > MAX_BPCER:
        raise ValueError("this would reject most live faces, so nothing is written: try fsad adapt")
    calibration = {
        "target_apcer": apcer,
        "attacks": len(attacks),
        "live": len(live),
        "apcer": float(np.mean(attacks >= threshold)),
        "bpcer": bpcer,
    }
    learnt = seen.with_files(detector.model.seen, (capture.path for capture in captures))
    description = replace(detector.model, threshold=threshold, metrics=calibration, seen=learnt)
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
    """A face joins the attempt of its video or take, or else of the face that it most resembles."""
    attempts: list[Attempt] = []
    by_recording: dict[Path, Attempt] = {}
    looks = np.full((2, MEMORY, 3, LOOK_SIZE, LOOK_SIZE), np.inf, np.float32)
    owners: dict[int, Attempt] = {}
    for index, face in enumerate(faces):
        look, path, live = look_of(face.frame, face.box), face.capture.path, face.capture.live
        recording = path.parent if path.parent.name in TAKE_NAMES else path
        if (attempt := by_recording.get(recording)) is None:
            changes = np.abs(looks[int(live), : index + 1] - look).mean(axis=(1, 2, 3))
            is_alike = changes.min() < LEAST_CHANGE
            attempt = owners[int(changes.argmin())] if is_alike else Attempt(live, [])
        if not attempt.scores:
            attempts.append(attempt)
        attempt.scores.append(face.score)
        by_recording[recording] = owners[index % MEMORY] = attempt
        looks[:, index % MEMORY] = np.inf
        looks[int(live), index % MEMORY] = look
    return attempts


def _rejected(live: Sequence[Numbers], threshold: float) -> list[float]:
    return [float(np.mean(scores < threshold)) for scores in live]


def _rate(shares: Iterable[float]) -> str:
    trials = len(shares := list(shares))
    low, high = binomial.interval(round(sum(shares)), trials)
    return f"{sum(shares) / trials:.1%} of {trials} ({low:.1%} to {high:.1%})"
