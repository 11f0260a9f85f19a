import numpy as np
import pytest

from fsad_edge import Frame, boxes
from fsad_edge.finders.cascade import Finder
from fsad_edge.training.simulation import camera, media, recapture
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


def test_the_camera_seldom_blows_out_a_face_lit_from_one_side(portrait):
    side_lit = portrait.copy()
    side_lit[:, :225] //= 4
    shot, random = Shot(side_lit, FACE), np.random.default_rng(0)
    highlights = [camera.photograph(shot, random).highlights() for _ in range(200)]
    assert shot.highlights() < 0.98
    assert np.mean(np.equal(highlights, 1)) < 0.05
    assert min(highlights) < 0.4


def test_a_phone_flattens_highlights_and_steepens_the_rest():
    ramp = np.tile(np.arange(256, dtype=np.uint8)[None, :, None], (16, 1, 3))
    shown = [media.on_phone(ramp, ramp * 0, np.random.default_rng(seed)) for seed in range(20)]
    curve = np.median(shown, axis=(0, 1, 3))
    assert curve[255] - curve[205] < 25 < 60 < curve[130] - curve[80]
