"""Training any liveness model, and what its file says of that."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

import onnx

from fsad_edge import model_file, seen
from fsad_edge.export.onnx_file import write_model
from fsad_edge.metrics import Trials
from fsad_edge.training.data.faces import FaceSearch
from fsad_edge.training.data.protocols import Split
from fsad_edge.training.run import Recipe, Run
from fsad_edge.views import View

log = logging.getLogger(__name__)

# Imported on demand, since LBP needs no PyTorch.
TRAINERS = {
    **dict.fromkeys(("edge", "dinov2"), "edge.train"),
    **dict.fromkeys(("resnet18", "densenet121"), "plain_networks"),
    **dict.fromkeys(("lbp", "vgg16-hsv-yuv", "vgg16-ycrcb-luv"), "classical.train"),
}


@dataclass(frozen=True)
class Trained:
    graph: onnx.ModelProto
    views: Sequence[View]
    threshold: float
    validation: Trials
    provenance: dict[str, Any] = field(default_factory=dict)


def train(split: Split, recipe: Recipe, run: Run, out: Path) -> None:
    trainer = import_module(f"fsad_edge.training.{TRAINERS[recipe.model]}")
    search = FaceSearch(recipe.finder, run.work)
    search.left_out.update(dict.fromkeys(split.ignored, "not in the layout of its data set"))
    write(trainer.train(split, search, recipe, run), split, recipe, run, out)


def write(trained: Trained, split: Split, recipe: Recipe, run: Run, out: Path) -> None:
    rates, faces = trained.validation.rates(trained.threshold), len(trained.validation.live)
    log.info(
        "on %d validation faces: %.1f%% of attacks accepted, %.1f%% of live faces rejected",
        *(faces, 100 * rates["far"], 100 * rates["frr"]),
    )
    description = model_file.Description(
        model_file.LIVENESS,
        recipe.model,
        trained.threshold,
        tuple(trained.views),
        metrics={
            "held_out_cameras": sorted({capture.camera for capture in split.validation}),
            "held_out_frames": faces,
            "apcer": round(rates["far"], 4),
            "bpcer": round(rates["frr"], 4),
        },
        provenance={
            **trained.provenance,
            "protocols": sorted(set(split.names)),
            "cameras": len({capture.camera for capture in split.train}),
            "captures": len(split.train),
            "finder": Path(recipe.finder).name if recipe.finder else "embedded",
            "seed": run.seed,
            "terms": recipe.terms or "not stated",
        },
        seen=seen.packed(split.learnt),
    )
    write_model(trained.graph, description, out)
