"""`fsad train --model finder`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch

from fsad_edge import model_file
from fsad_edge.export.onnx_file import write_model
from fsad_edge.finders import cascade
from fsad_edge.training.data.sets import list_pictures
from fsad_edge.training.finder import examples, networks
from fsad_edge.training.finder.labels import CERTAIN, SCORE, label_faces
from fsad_edge.training.finder.scenes import Material
from fsad_edge.training.fitting import Schedule, fit, leave_to_first_process
from fsad_edge.training.run import Run
from fsad_edge.training.to_onnx import trace

PROPOSER_THRESHOLD = 0.2
REFINER_THRESHOLD = 0.5


def train_finder(
    data: Sequence[str], backgrounds: Sequence[str], labeller: Path, out: Path, steps: int, run: Run
) -> None:
    """Write the finder's two model files into the folder `out`."""
    sources = []
    for source in data:
        labelled = label_faces(list_pictures(source), labeller, run.work)
        with_face = [item for item in labelled.items() if (item[1][:, SCORE] >= CERTAIN).any()]
        if not with_face:
            raise ValueError(f"expected faces in {source}, and the labeller found none")
        sources.append(with_face)
    material = Material(sources, [path for source in backgrounds for path in list_pictures(source)])
    provenance = {
        "pictures": sum(map(len, sources)),
        "labels": f"model-labelled by {labeller.name}",
        "steps": steps,
        "seed": run.seed,
    }

    torch.manual_seed(run.seed)
    proposer, refiner = networks.proposer(), networks.refiner()
    fit(
        proposer,
        networks.proposer_losses,
        partial(examples.proposer_examples, material),
        run,
        Schedule(steps, 48, 5e-3),
        name="proposer",
        recipe=material,
    )
    proposing = trace(proposer, {"image": examples.TILE}, "cells", any_size=True)
    fit(
        refiner,
        networks.refiner_losses,
        partial(examples.refiner_examples, material, proposing.SerializeToString()),
        run,
        Schedule(steps, 64, 3e-3),
        name="refiner",
        recipe=material,
    )
    leave_to_first_process()
    refining = trace(refiner, {"image": cascade.REFINER_SIZE}, "face")
    for graph, kind, threshold, name in (
        (proposing, model_file.PROPOSER, PROPOSER_THRESHOLD, cascade.PROPOSER_FILE),
        (refining, model_file.REFINER, REFINER_THRESHOLD, cascade.REFINER_FILE),
    ):
        description = model_file.Description(kind, "finder", threshold, provenance=provenance)
        write_model(graph, description, out / name)
