"""`fsad train --model edge`."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import torch

from fsad_edge import boxes, model_file
from fsad_edge.captures import Capture
from fsad_edge.export import last_layer
from fsad_edge.export.onnx_file import write_model
from fsad_edge.files import write_atomically
from fsad_edge.frame import Box
from fsad_edge.liveness import LivenessModel
from fsad_edge.training.edge import calibration
from fsad_edge.training.edge.examples import FACE_PIXELS, Material, Sources
from fsad_edge.training.edge.network import BACKBONE, VIEWS, EdgeNetwork, Scorer, losses
from fsad_edge.training.edge.sheet import contact_sheet
from fsad_edge.training.face_cache import largest_faces
from fsad_edge.training.fitting import Run, fit
from fsad_edge.training.sources import hold_out, list_captures, list_pictures
from fsad_edge.training.to_onnx import trace

log = logging.getLogger(__name__)

CALIBRATION_BATCHES, ANCHOR_BATCHES = 80, 16


def train_edge(
    data: Sequence[str],
    out: Path,
    run: Run,
    *,
    faces: Sequence[str] = (),
    backgrounds: Sequence[str] = (),
    validate: Sequence[str] = (),
    teachers: Sequence[Path] = (),
    pretrained: str | None = None,
    finder: Path | None = None,
    terms: str | None = None,
    sheet: bool = False,
) -> None:
    """Fit the network, calibrate it on the `validate` cameras, and write the model file.

    With `sheet`, write a picture of the training examples instead.
    """
    if pretrained not in (None, "none") and not Path(str(pretrained)).is_file():
        raise FileNotFoundError(f"expected a file of weights or 'none', got {pretrained}")
    captures = [capture for source in data for capture in list_captures(source)]
    pictures = [list_pictures(source) for source in faces]
    rooms = [path for source in backgrounds for path in list_pictures(source)]
    # A mistyped camera or teacher should not wait for the face search.
    hold_out(captures, validate)
    for teacher in teachers:
        LivenessModel(teacher)
    found = largest_faces([*(c.path for c in captures), *chain(*pictures)], finder, run.work)
    fitted, held = hold_out([capture for capture in captures if capture.path in found], validate)
    people = [
        [(p, found[p]) for p in paths if p in found and boxes.side(found[p]) >= FACE_PIXELS[0]]
        for paths in pictures
    ]
    material = Material(*_by_camera(fitted, found), [p for p in people if p], rooms, teachers)
    if sheet:
        write_atomically(out, contact_sheet(material, run.seed))
        return
    held_out = Material(*_by_camera(held, found))

    torch.manual_seed(run.seed)
    network = EdgeNetwork(pretrained, len(teachers))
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
    scorer = Scorer(network)
    calibration.calibrate(scorer, held_out, min(CALIBRATION_BATCHES, run.steps), run.seed)
    live, attacks = (
        calibration.scores_by_camera(scorer, c) for c in (held_out.live, held_out.attacks)
    )
    threshold = calibration.choose_threshold(live)
    apcer, bpcer = (
        1 - calibration.rejected(attacks, threshold),
        calibration.rejected(live, threshold),
    )
    log.info(
        "on %d held-out frames: APCER %.1f%%, BPCER %.1f%%", len(held), 100 * apcer, 100 * bpcer
    )
    description = model_file.Description(
        model_file.LIVENESS,
        "edge",
        threshold,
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
            "teachers": [path.name for path in teachers],
            "cameras": len({capture.camera for capture in fitted}),
            "captures": len(fitted),
            "further_faces": sum(map(len, people)),
            "steps": run.steps,
            "seed": run.seed,
            "terms": terms or "not stated",
        },
    )
    graph = trace(scorer, {view.name: view.size for view in VIEWS}, "live_score")
    anchors, _ = calibration.sample_features(
        scorer, replace(material, teachers=()), min(ANCHOR_BATCHES, run.steps), run.seed
    )
    last_layer.add_anchors(graph, anchors.numpy())
    write_model(graph, description, out)


def _by_camera(captures: Sequence[Capture], found: dict[Path, Box]) -> tuple[Sources, Sources]:
    """The live faces, then the attacks."""
    classes: dict[bool, dict[str, list[tuple[Path, Box]]]] = defaultdict(lambda: defaultdict(list))
    for capture in captures:
        classes[capture.live][capture.camera].append((capture.path, found[capture.path]))
    return list(classes[True].values()), list(classes[False].values())
