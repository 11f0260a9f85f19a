"""`fsad export`: a model at another precision, written only if it still agrees with itself."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx

from fsad_edge import Detector
from fsad_edge.captures import CLASS_FOLDERS, Capture, captures_in
from fsad_edge.export.onnx_file import model_bytes
from fsad_edge.export.precision import converted
from fsad_edge.export.site.faces import scored_faces, thinned
from fsad_edge.files import MEDIA_SUFFIXES, pictures_in, write_atomically
from fsad_edge.liveness import LivenessModel
from fsad_edge.metrics import Trials
from fsad_edge.runtime import Network

CALIBRATION_FACES, COMPARED_FACES, MIN_FACES = 50, 1000, 10
MAX_MEAN_CHANGE, MAX_HTER_RISE = 0.05, 0.005


def export(
    model: Path, precision: str, data: Path | None, max_flips: float, out: Path
) -> Iterator[str]:
    """Write `model` to `out` at `precision`, and give the lines of a report."""
    detector, original = Detector(model), LivenessModel(model)
    if detector.model.precision not in ("fp32", precision):
        raise ValueError(f"expected an fp32 model, and {model} is {detector.model.precision}")
    graph = onnx.load_from_string(model.read_bytes())
    description = replace(detector.model, precision=precision)
    if detector.model.precision == precision:
        write_atomically(out, model_bytes(graph, description))
        yield f"{model} is {precision} already, so its scores are unchanged."
        return
    if data is None:
        raise ValueError(f"expected --data with pictures of faces, to check {precision} on")
    captures, is_labelled = _captures(data)
    calibration = thinned(captures[::4], CALIBRATION_FACES) if precision == "int8" else []
    faces = [original.views(f.frame, f.box) for f in scored_faces(calibration, detector)]
    if precision == "int8" and not faces:
        raise ValueError(f"expected faces in {data} to calibrate on, found none")
    written = model_bytes(converted(graph, precision, faces), description)
    network, used = Network(written, f"the {precision} model"), set(calibration)
    others = thinned([capture for capture in captures if capture not in used], COMPARED_FACES)
    rows = [
        (f.capture.live, f.score, network.run(original.views(f.frame, f.box)).item())
        for f in scored_faces(others, detector)
    ]
    if len(rows) < MIN_FACES:
        raise ValueError(f"expected at least {MIN_FACES} faces to compare on, got {len(rows)}")
    live, before, after = np.array(rows).T
    threshold, changes = detector.threshold, np.abs(after - before)
    flips = float(np.mean((before >= threshold) != (after >= threshold)))
    yield f"On {len(rows)} faces{', others than the calibration used' * bool(faces)}:"
    yield f"  verdicts changed  {flips:.2%} (at most {max_flips:.2%})"
    yield f"  mean score change {changes.mean():.4f} (at most {MAX_MEAN_CHANGE})"
    yield f"  largest           {changes.max():.4f}"
    is_close = flips <= max_flips and changes.mean() <= MAX_MEAN_CHANGE  # NaN is not
    old, new = (Trials(live, scores).rates(threshold)["hter"] for scores in (before, after))
    if is_labelled and not math.isnan(old):
        yield f"  HTER              {old:.2%} -> {new:.2%} (at most {MAX_HTER_RISE:.1%} more)"
        is_close &= new - old <= MAX_HTER_RISE + 1e-9
    else:
        yield "  HTER              not checked: that needs live and attack folders"
    if not is_close:
        raise ValueError(f"the model is worse in {precision}, so nothing is written")
    write_atomically(out, written)


def _captures(data: Path) -> tuple[Sequence[Capture], bool]:
    """And whether they are labelled, which they need not be."""
    try:
        return captures_in(data, MEDIA_SUFFIXES), True
    except ValueError:
        paths = list(pictures_in(data, MEDIA_SUFFIXES))
        if any(CLASS_FOLDERS & set(map(str.lower, p.relative_to(data).parts)) for p in paths):
            raise  # one stray file must not switch the check of errors off
        return [Capture(path, True) for path in paths], False
