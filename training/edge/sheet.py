"""A contact sheet, to judge the simulated attacks beside real ones by eye."""

from itertools import islice

import cv2
import numpy as np

from fsad_edge import ops
from fsad_edge.frame import Frame
from fsad_edge.training.arrays import Image
from fsad_edge.training.data.faces import FaceSearch
from fsad_edge.training.data.protocols import Split
from fsad_edge.training.edge.examples import ROUNDS_PER_READ, Kind
from fsad_edge.training.edge.network import VIEW
from fsad_edge.training.edge.train import materials
from fsad_edge.training.run import Recipe, Run
from fsad_edge.training.simulation.shot import Shot

ROWS, TILE = 10, 128


def contact_sheet(split: Split, recipe: Recipe, run: Run) -> bytes:
    """A PNG. Each row has six live faces, three real attacks and three simulated ones."""
    material, _ = materials(split, FaceSearch(recipe.finder, run.work), recipe)
    stream = material.rounds(np.random.default_rng(run.seed))
    rounds = islice(stream, 0, ROUNDS_PER_READ * ROWS, ROUNDS_PER_READ)
    rows = [np.hstack([_tile(*item) for item in shots]) for shots in rounds]
    return cv2.imencode(".png", np.vstack(rows))[1].tobytes()


def _tile(shot: Shot, kind: Kind) -> Image:
    frame = Frame(shot.image)
    tile = ops.crop(frame, VIEW.region(frame, shot.face), (TILE, TILE), "bgr")
    tile[-4:] = (0, 170, 0) if kind is Kind.LIVE else (0, 0, 220)
    return tile
