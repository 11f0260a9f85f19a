"""The figures of a report, as plain values."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from fsad_edge import Detector, Verdict, __version__
from fsad_edge.captures import Capture
from fsad_edge.training.data.protocols import SCENARIOS
from fsad_edge.training.evaluation.scoring import Scored, Scores, trials_of

TAGS: dict[str, Callable[[Capture], str]] = {
    "device": lambda capture: capture.camera,
    "kind": lambda capture: capture.kind,
    "angle": lambda capture: capture.angle,
    "distance": lambda capture: capture.distance,
    "session": lambda capture: capture.session,
    "subject": lambda capture: capture.subject,
}


def summarize(
    scores: Scores, detector: Detector, data: str, notes: Sequence[str]
) -> dict[str, Any]:
    frames, threshold = scores.frames, detector.threshold
    trials = trials_of(frames)
    unit, groups = _independent_units(frames)
    intervals = trials.intervals(threshold, groups)
    scenarios = {name: [f for f in frames if fits(f.capture)] for name, fits in SCENARIOS.items()}
    breakdowns = {tag: _grouped(frames, of) for tag, of in TAGS.items()}
    breakdowns["scenario"] = {
        name: chosen
        for name, chosen in scenarios.items()
        if any(not f.capture.live for f in chosen)
    }
    return {
        "fsad_edge": __version__,
        "data": data,
        "model": {"name": detector.model.name, "provenance": detector.model.provenance},
        "threshold": threshold,
        "notes": list(notes),
        "frames": len(frames),
        "confusion": trials.confusion(threshold),
        "abstentions": Counter(
            "+".join(frame.result.reasons or [frame.result.verdict])
            for frame in frames
            if frame.result.live_score is None
        ),
        "resampled": {"unit": unit, "count": len(set(groups))},
        "metrics": {
            name: {"value": _plain(value), "interval": intervals.get(name)}
            for name, value in trials.measures(threshold).items()
        },
        "breakdowns": {
            tag: {name: _row(chosen, threshold) for name, chosen in parts.items()}
            for tag, parts in breakdowns.items()
            if len(parts) > 1
            and (tag != "scenario" or any(len(p) < len(frames) for p in parts.values()))
        },
        "unreadable": {str(path): error for path, error in scores.unreadable.items()},
        "no_face": sorted(
            {str(frame.capture.path) for frame in frames if frame.result.verdict is Verdict.NO_FACE}
        ),
    }


def _independent_units(frames: Sequence[Scored]) -> tuple[str, list[str]]:
    """One person's frames fail together, so resampling frames would claim far too much."""
    for tag in ("subject", "device"):
        groups = [TAGS[tag](frame.capture) for frame in frames]
        if all(groups) and (tag == "subject" or len(set(groups)) > 1):
            return tag, groups
    return "file", [str(frame.capture.path) for frame in frames]


def _grouped(frames: Sequence[Scored], of: Callable[[Capture], str]) -> dict[str, list[Scored]]:
    groups = defaultdict(list)
    for frame in frames:
        if name := of(frame.capture):
            groups[name].append(frame)
    return dict(sorted(groups.items(), key=lambda item: item[0].zfill(8 * item[0].isdigit())))


def _row(frames: Sequence[Scored], threshold: float) -> dict[str, Any]:
    trials = trials_of(frames)
    rates = trials.rates(threshold)
    return {
        "live": int(trials.live.sum()),
        "attacks": int((~trials.live).sum()),
        "abstained": int(trials.abstains.sum()),
        **{name: _plain(rates[name]) for name in ("far", "frr", "hter")},
    }


def _plain(value: float) -> float | None:
    return None if math.isnan(value) else value
