"""Examples for the edge network: real and simulated, balanced by class and camera."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from pathlib import Path

import numpy as np

from fsad_edge import boxes, ops
from fsad_edge.frame import Frame
from fsad_edge.training.arrays import Example, Image, Random, log_uniform, read_bgr
from fsad_edge.training.data.faces import Sample
from fsad_edge.training.sampling import draw, evened, jittered
from fsad_edge.training.simulation import camera, recapture
from fsad_edge.training.simulation.shot import Shot
from fsad_edge.views import View

FACE_PIXELS = 48, 190
ROUNDS_PER_READ = 2  # decoding costs as much as all the rest
FRAMINGS = 1.3, 1.6, 2.0, 2.45  # bounds on a shot's shorter side, in face sides

Sources = Sequence[Sequence[Sample]]


class Kind(IntEnum):
    """What a shot shows: a live face, a captured attack, or a simulated one."""

    LIVE = 0
    CAPTURED = 1
    STAGED = 2  # held up, worn, or no face at all
    EDGELESS = 3


@dataclass(frozen=True)
class Material:
    """Faces by source: cameras' live frames, their attacks, and pictures of further people."""

    live: Sources
    attacks: Sources
    people: Sources = ()
    backgrounds: Sequence[Path] = ()
    # In the names of stored examples and checkpoints: raise it when old ones must not be reused.
    edition: int = 2

    def examples(self, views: Sequence[View], random: Random) -> Iterator[Example]:
        """In rounds, so that neighbours share pictures."""
        shots = evenly_framed(chain.from_iterable(self.rounds(random)), random)
        return (_example(shot, kind, views, random) for shot, kind in shots)

    def rounds(self, random: Random) -> Iterator[list[tuple[Shot, Kind]]]:
        """Shots as some camera might have taken them."""
        room = None
        while True:
            visitors = [_read(self.live, random) for _ in range(3)]
            others = [_read(self.people or self.live, random, wide) for wide in (False, True, True)]
            attacks = [_read(self.attacks, random) for _ in range(3)]
            if room is None or random.random() < 0.7:
                use_room = self.backgrounds and random.random() < 0.7
                room = read_bgr(draw([self.backgrounds], random)) if use_room else visitors[1].image
            for _ in range(ROUNDS_PER_READ):
                shots = _round(visitors, others, attacks, room, random)
                yield [(camera.photograph(shot, random), kind) for shot, kind in shots]
                visitors, others = visitors[1:] + visitors[:1], others[1:] + others[:1]


def evenly_framed(
    shots: Iterable[tuple[Shot, Kind]], random: Random
) -> Iterator[tuple[Shot, Kind]]:
    """Attacks are mostly staged wide and web photos are close-ups: coming closer must not pay."""
    cued = (((shot, kind), _surroundings(shot), kind is Kind.LIVE) for shot, kind in shots)
    return evened(cued, FRAMINGS, random)


def _example(shot: Shot, kind: Kind, views: Sequence[View], random: Random) -> Example:
    frame, face = Frame(shot.image), jittered(shot.face, random)
    sampled = {view.name: view.sample(frame, face) for view in views}
    return {**sampled, "live": np.array(kind is Kind.LIVE, np.float32), "kind": np.array(kind)}


def _round(
    visitors: list[Shot], others: list[Shot], attacks: list[Shot], room: Image, random: Random
) -> list[tuple[Shot, Kind]]:
    """Six live and six attacks. The simulated three show people who are also live here."""
    live = [_reframed(shot, random) for shot in visitors + others]
    for moved in random.permutation(len(live))[: random.integers(4)]:
        live[moved] = recapture.moved_into(room, live[moved], random)
    spoofs = [(_reframed(shot, random), Kind.CAPTURED) for shot in attacks]

    def held_up(victim: Shot, stage: Image) -> tuple[Shot, Kind]:
        shot = recapture.held_up(victim, stage, _side(victim, random), random)
        if random.random() < 0.35:
            shot = shot.framed(random.uniform(0.65, 1.3, 4), shot.side)
        return shot, Kind.STAGED

    def edgeless() -> tuple[Shot, Kind]:
        """Framed as a live shot is, so that only the reproduction tells the two apart."""
        victim = live[random.integers(6)]
        return recapture.filling_frame(victim, room, victim.side, random), Kind.EDGELESS

    # A close-up has too little around the face to fill a phone or a sheet.
    closest, middle, widest = sorted(others, key=_surroundings)
    spoofs += [held_up(widest, visitors[1].image), edgeless()]
    if (chance := random.random()) < 0.2:
        spoofs.append(held_up((visitors[0], live[0], middle)[random.integers(3)], room))
    elif chance < 0.55:
        spoofs.append(edgeless())
    else:
        victim = (closest, middle, visitors[2])[random.integers(3)]
        wearer = max((live[index] for index in random.integers(6, size=2)), key=_surroundings)
        spoofs.append((recapture.masked(victim, wearer, random), Kind.STAGED))
    if random.random() < 0.2:
        scene = Shot(room, (0, 0, 0, 0)) if random.random() < 0.6 else widest
        spoofs[random.integers(6)] = _faceless(scene, random), Kind.STAGED
    return [(shot, Kind.LIVE) for shot in live] + spoofs


def _faceless(scene: Shot, random: Random) -> Shot:
    """A box on no face, as from a finder's mistake, must not be live either."""
    side = min(scene.size) * random.uniform(0.25, 0.7)
    corners = random.uniform(0, np.subtract(scene.size, side), (8, 2)).tolist()
    box = min(((x, y, side, side) for x, y in corners), key=lambda b: boxes.overlap(b, scene.face))
    is_clear = boxes.overlap(box, scene.face) < 0.1
    return _reframed(Shot(scene.image if is_clear else scene.image[::-1], box), random)


def _surroundings(shot: Shot) -> float:
    return min(shot.size) / shot.side


def _read(sources: Sources, random: Random, wide: bool = True) -> Shot:
    sample = draw(sources, random)
    shot = Shot(ops.convert(sample.frame(), "bgr"), sample.box)
    # Tight crops come from many cameras, but teach nothing of the surroundings.
    is_passed_over = wide and _surroundings(shot) < 1.4 and random.random() < 0.5
    return _read(sources, random) if is_passed_over else shot


def _side(shot: Shot, random: Random) -> float:
    """Larger sizes are likelier, and no face is enlarged."""
    return min(shot.side, max(log_uniform(random, *FACE_PIXELS) for _ in range(2)))


def _reframed(shot: Shot, random: Random) -> Shot:
    """Sometimes so tight that no bezel shows, as when a screen fills the frame."""
    reach = random.uniform(0.55, 1.3, 4) if random.random() < 0.33 else random.uniform(1.5, 1.9, 4)
    return shot.framed(reach, _side(shot, random)).varied(random)
