"""Examples for the edge network: real and simulated, balanced by class and camera."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fsad_edge import boxes
from fsad_edge.frame import Box, Frame
from fsad_edge.training.arrays import Image, Random, log_uniform, read_bgr
from fsad_edge.training.edge.network import VIEWS
from fsad_edge.training.fitting import Example
from fsad_edge.training.sampling import draw, shuffled
from fsad_edge.training.simulation import camera, recapture
from fsad_edge.training.simulation.shot import Shot

FACE_PIXELS = 48, 150
POOL_SIZE = 1024

Sources = Sequence[Sequence[tuple[Path, Box]]]


@dataclass(frozen=True)
class Material:
    """Faces by source: cameras' live frames, their attacks, and pictures of further people."""

    live: Sources
    attacks: Sources
    people: Sources = ()
    backgrounds: Sequence[Path] = ()

    def examples(self, random: Random) -> Iterator[Example]:
        return shuffled(self._rounds(random), POOL_SIZE, random)

    def _rounds(self, random: Random) -> Iterator[list[Example]]:
        room = None
        while True:
            visitors = [_read(self.live, random) for _ in range(2)]
            others = [_read(self.people or self.live, random) for _ in range(3)]
            attacks = [_read(self.attacks, random) for _ in range(3)]
            if room is None or random.random() < 0.7:
                use_room = self.backgrounds and random.random() < 0.7
                room = read_bgr(draw([self.backgrounds], random)) if use_room else visitors[1].image
            for _ in range(2):  # decoding costs as much as all the rest
                yield _round(visitors, others, attacks, room, random)
                visitors, others = visitors[::-1], others[::-1]


def _round(
    visitors: list[Shot], others: list[Shot], attacks: list[Shot], room: Image, random: Random
) -> list[Example]:
    """Five live and five attacks. The simulated two show people who are also live here."""
    live = [_reframed(shot, random) for shot in visitors + others]
    if random.random() < 0.5:
        moved = random.integers(len(live))
        live[moved] = recapture.moved_into(room, live[moved], random)
    spoofs = [_reframed(shot, random) for shot in attacks] + [
        recapture.recapture(victim, stage, _side(victim, random), random)
        for victim, stage in (
            (others[0], visitors[0].image),
            (others[1] if random.random() < 0.6 else visitors[0], room),
        )
    ]
    return [
        _example(camera.photograph(shot, random), is_live, random)
        for shots, is_live in ((live, True), (spoofs, False))
        for shot in shots
    ]


def _read(sources: Sources, random: Random) -> Shot:
    path, face = draw(sources, random)
    return Shot(read_bgr(path), face)


def _side(shot: Shot, random: Random) -> float:
    """Larger sizes are likelier, and no face is enlarged."""
    return min(shot.side, max(log_uniform(random, *FACE_PIXELS) for _ in range(2)))


def _reframed(shot: Shot, random: Random) -> Shot:
    """Sometimes so tight that no bezel shows, as when a screen fills the frame."""
    reach = random.uniform(0.55, 1.3, 4) if random.random() < 0.2 else random.uniform(1.4, 1.7, 4)
    return shot.framed(reach, _side(shot, random)).varied(random)


def _example(shot: Shot, live: bool, random: Random) -> Example:
    # Other finders' boxes, given as `box=`, sit differently from ours.
    dx, dy, growth = (random.normal(size=3).clip(-2, 2) * (0.05, 0.05, 0.1)).tolist()
    (x, y), side = boxes.center(shot.face), shot.side * (1 + growth)
    frame, face = Frame(shot.image), boxes.centered(x + dx * side, y + dy * side, side, side)
    views = {view.name: view.sample(frame, face) for view in VIEWS}
    return {**views, "live": np.array(live, np.float32)}
