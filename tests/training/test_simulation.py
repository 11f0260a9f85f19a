import numpy as np
import pytest

from fsad_edge import Frame, boxes
from fsad_edge.finders.cascade import Finder
from fsad_edge.training.simulation import camera, recapture
from fsad_edge.training.simulation.shot import Shot
from samples import FACE


def attack(portrait, seed):
    random = np.random.default_rng(seed)
    victim = Shot(portrait, FACE)
    if seed % 4 == 0:
        staged = recapture.masked(victim, victim, random)
    else:
        staging = recapture.filling_frame if seed % 4 == 1 else recapture.held_up
        staged = staging(victim, portrait[250:], 90, random)
    return camera.photograph(staged, random)


def test_the_box_follows_the_face(portrait):
    finder, overlaps = Finder(), []
    for seed in range(60):
        shot = attack(portrait, seed)
        faces = finder.find(Frame(shot.image))
        overlaps.append(max((boxes.overlap(f.box, shot.face) for f in faces), default=0))
    assert np.percentile(overlaps, 15) > 0.65


def test_a_seed_decides_the_picture(portrait):
    assert np.array_equal(attack(portrait, 1).image, attack(portrait, 1).image)
    assert not np.array_equal(attack(portrait, 1).image, attack(portrait, 2).image)


def test_the_source_picture_is_left_alone(portrait):
    before = portrait.copy()
    for seed in range(30):
        attack(portrait, seed)
    assert np.array_equal(portrait, before)


def test_framing_stops_at_the_picture_edge(portrait):
    shot = Shot(portrait, (100, 20, 100, 100)).framed(np.full(4, 1.0), 50)
    assert shot.size == (100, 85)
    assert shot.face == pytest.approx((25, 10, 50, 50))
