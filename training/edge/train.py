"""`fsad train --model edge`."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from fsad_edge import boxes, model_file
from fsad_edge.export.onnx_file import write_model
from fsad_edge.frame import Box, Frame
from fsad_edge.training.arrays import read_bgr
from fsad_edge.training.edge.calibration import calibrate
from fsad_edge.training.edge.examples import FACE_PIXELS, Material, Sources
from fsad_edge.training.edge.network import BACKBONE, VIEWS, EdgeNetwork, losses
from fsad_edge.training.face_cache import largest_faces
from fsad_edge.training.fitting import Run, fit
from fsad_edge.training.sources import Capture, hold_out, list_captures, list_pictures
from fsad_edge.training.to_onnx import trace

log = logging.getLogger(__name__)

THRESHOLD = 0.5
CALIBRATION_BATCHES = 80


def train_edge(
    data: Sequence[str],
    out: Path,
    run: Run,
    *,
    faces: Sequence[str] = (),
    backgrounds: Sequence[str] = (),
    validate: Sequence[str] = (),
    pretrained: str | None = None,
    finder: Path | None = None,
    terms: str | None = None,
) -> None:
    """Fit the network, calibrate it on the `validate` cameras, and write the model file."""
    if pretrained not in (None, "none") and not Path(str(pretrained)).is_file():
        raise FileNotFoundError(f"expected a file of weights or 'none', got {pretrained}")
    captures = [capture for source in data for capture in list_captures(source)]
    pictures = [list_pictures(source) for source in faces]
    rooms = [path for source in backgrounds for path in list_pictures(source)]
    hold_out(captures, validate)  # a mistyped camera should not wait for the face search
    found = largest_faces([*(c.path for c in captures), *chain(*pictures)], finder, run.work)
    fitted, held = hold_out([capture for capture in captures if capture.path in found], validate)
    people = [
        [(p, found[p]) for p in paths if p in found and boxes.side(found[p]) >= FACE_PIXELS[0]]
        for paths in pictures
    ]
    material = Material(*_by_camera(fitted, found), [p for p in people if p], rooms)
    held_out = Material(*_by_camera(held, found))

    torch.manual_seed(run.seed)
    network = EdgeNetwork(pretrained)
    fit(
        network,
        losses,
        material.examples,
        run,
        name="edge",
        batch_size=32,
        learning_rate=1e-3,
        recipe=(material, pretrained),
    )
    calibrate(network, held_out, min(CALIBRATION_BATCHES, run.steps), run.seed)
    apcer, bpcer = (_error_rate(network, held_out, live) for live in (False, True))
    log.info(
        "on %d held-out frames: APCER %.1f%%, BPCER %.1f%%", len(held), 100 * apcer, 100 * bpcer
    )
    description = model_file.Description(
        model_file.LIVENESS,
        "edge",
        THRESHOLD,
        VIEWS,
        metrics={
            "held_out_cameras": sorted({capture.camera for capture in held}),
            "held_out_frames": len(held),
            "apcer": round(apcer, 4),
            "bpcer": round(bpcer, 4),
        },
        provenance={
            "backbone": BACKBONE,
            "pretrained": pretrained != "none",
            "cameras": len({capture.camera for capture in fitted}),
            "captures": len(fitted),
            "further_faces": sum(map(len, people)),
            "steps": run.steps,
            "seed": run.seed,
            "terms": terms or "not stated",
        },
    )
    write_model(trace(network, {v.name: v.size for v in VIEWS}, "live_score"), description, out)


def _by_camera(captures: Sequence[Capture], found: dict[Path, Box]) -> tuple[Sources, Sources]:
    """The live faces, then the attacks."""
    classes: dict[bool, dict[str, list[tuple[Path, Box]]]] = defaultdict(lambda: defaultdict(list))
    for capture in captures:
        classes[capture.live][capture.camera].append((capture.path, found[capture.path]))
    return list(classes[True].values()), list(classes[False].values())


@torch.no_grad()
def _error_rate(network: EdgeNetwork, material: Material, live: bool) -> float:
    """On the frames as they are, with each camera weighing the same."""

    def is_wrong(path: Path, face: Box) -> bool:
        frame = Frame(read_bgr(path))
        score = network(*(torch.from_numpy(view.sample(frame, face)[None]) for view in VIEWS))
        return bool(score >= THRESHOLD) != live

    cameras = material.live if live else material.attacks
    return float(np.mean([np.mean([is_wrong(*item) for item in camera]) for camera in cameras]))
