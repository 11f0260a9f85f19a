import cv2
import numpy as np
import pytest
from skimage import data

from fsad_edge import Frame, boxes
from fsad_edge.finders.cascade import Finder
from samples import FACE, head, side_by_side


@pytest.fixture(scope="module")
def finder():
    return Finder()


def test_points_lie_on_eyes_nose_and_mouth(finder, portrait):
    (face,) = finder.find(Frame(portrait))
    expected = [(204, 101), (247, 104), (224, 126), (202, 143), (244, 146)]
    assert np.abs(np.subtract(face.points, expected)).max() < 8


@pytest.mark.parametrize("width", [64, 90, 128, 180, 256, 360, 480, 640])
def test_finds_faces_from_a_tenth_of_the_frame_to_beyond_it(finder, portrait, width):
    scale, (x, y) = width / FACE[2], boxes.center(FACE)
    zoom = np.array([[scale, 0, 320 - x * scale], [0, scale, 240 - y * scale]])
    (face,) = finder.find(Frame(cv2.warpAffine(portrait, zoom, (640, 480))))
    assert boxes.overlap(face.box, boxes.centered(320, 240, width, FACE[3] * scale)) > 0.6


def test_several_faces_come_largest_first(finder):
    faces = finder.find(Frame(side_by_side(head(0.75), head(1.25), head(1))))
    assert [round(face.box[0] / 200) for face in faces] == [1, 2, 0]


def test_a_small_photo_does_not_hide_the_face_behind_it(finder):
    picture = head(3)
    (large,) = finder.find(Frame(picture))
    photo, (x, y) = head(1.2)[30:190, 55:185], map(round, large.box[:2])
    picture[y : y + photo.shape[0], x : x + photo.shape[1]] = photo
    faces = finder.find(Frame(picture))
    assert len(faces) == 2
    assert boxes.overlap(faces[0].box, large.box) > 0.6


def test_option_finds_smaller_faces(finder):
    frame = Frame(side_by_side(head(0.5), size=(1080, 1920)))
    assert finder.find(frame) == []
    assert len(Finder(min_face=0.02).find(frame)) == 1


def test_finds_a_face_in_dim_light(finder, portrait):
    assert boxes.overlap(finder.find(Frame(portrait // 8))[0].box, FACE) > 0.7


def test_box_is_steady_as_the_scene_moves(finder, portrait):
    found = [finder.find(Frame(np.roll(portrait, shift, (0, 1))))[0].box for shift in range(24)]
    centers = np.array([boxes.center(box) for box in found]) - np.arange(24)[:, None]
    assert centers.std(axis=0).max() < 0.02 * FACE[2]


@pytest.mark.parametrize("scene", [data.coffee, data.rocket, data.brick, data.text])
def test_things_are_not_faces(finder, scene):
    pixels = scene()
    assert finder.find(Frame(pixels, "rgb" if pixels.ndim == 3 else "gray")) == []
