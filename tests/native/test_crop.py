import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from fsad_edge import ops
from fsad_edge.frame import Frame
from native import reference_crop
from native.strategies import (
    COLORS,
    FORMATS,
    LAYOUTS,
    Scene,
    boxes,
    examples,
    noise,
    scenes,
    sides,
    stored_shape,
)

pytestmark = pytest.mark.usefixtures("isa")
PICTURE = noise((240, 320, 3))


def assert_matches_reference(scene, box, size, color="rgb", taps=None):
    expected = reference_crop.crop(scene, box, size, color, taps)
    assert_array_equal(ops.crop(scene.frame, box, size, color, taps=taps), expected, strict=True)
    planar = np.moveaxis(np.atleast_3d(expected), -1, 0).astype(np.float32)
    tensor = ops.crop_tensor(scene.frame, box, size, color, taps=taps)
    assert_array_equal(tensor, planar, strict=True)


@examples(200)
@given(scenes(), st.data(), sides, sides, st.sampled_from(COLORS), st.none() | st.integers(1, 5))
def test_any_crop_matches_the_reference(scene, data, width, height, color, taps):
    assert_matches_reference(scene, data.draw(boxes(scene)), (width, height), color, taps)


@pytest.mark.parametrize("format", FORMATS)
def test_each_layout_is_read_up_to_its_last_pixel(format):
    for layout in LAYOUTS.values():
        scene = Scene(layout(noise(stored_shape(format, 150, 10))), format)
        assert_matches_reference(scene, (0, 0, 150, 10), (33, 3))
        assert_matches_reference(scene, (0, 0, 150, 10), (5, 3), taps=2)
        assert_matches_reference(scene, (140, 7, 10, 3), (19, 5))


@pytest.mark.parametrize("side", [255, 256, 257, 700])
def test_one_pixel_from_very_many(side):
    assert_matches_reference(Scene(noise((side, side)), "gray"), (0, 0, side, side), (1, 1))


@pytest.mark.parametrize("box", [(-9e8, 0, 9e8 + 1, 1), (1, 1, 1e-300, 1e-9), (-4e8, 0, 8e8, 2)])
def test_extreme_boxes(box):
    assert_matches_reference(Scene(noise((4, 4, 3)), "bgr"), box, (3, 3))


@pytest.mark.parametrize("size", [(160, 120), (128, 97), (37, 41), (300, 239)])
def test_shrinking_is_close_to_inter_area(size):
    expected = cv2.resize(PICTURE, size, interpolation=cv2.INTER_AREA)
    assert_allclose(ops.crop(PICTURE, None, size, "bgr").astype(int), expected, atol=1)


def test_enlarging_is_close_to_inter_linear():
    result = ops.crop(PICTURE, None, (501, 333), "bgr").astype(int)
    assert_allclose(result, cv2.resize(PICTURE, (501, 333)), atol=2)


def test_defaults_are_the_whole_frame_in_rgb_at_the_size_of_the_box():
    assert_array_equal(ops.crop(PICTURE), PICTURE[..., ::-1])
    assert_array_equal(ops.crop(PICTURE, (5, 7, 40, 30)), PICTURE[7:37, 5:45, ::-1])
    assert ops.crop(PICTURE, (5, 7, 40.6, 0.2)).shape == (1, 41, 3)


def test_outside_the_frame_is_black_in_yuv_too():
    white = Frame(np.repeat(np.uint8([235, 235, 128]), 16).reshape(6, 8), "nv12")
    expected = np.pad(np.full((4, 8), 255), ((2, 2), (4, 4)))
    assert_array_equal(ops.crop(white, (-4, -2, 16, 8), color="gray"), expected)


def test_a_box_moves_by_fractions_of_a_pixel():
    ramp = np.tile(np.arange(0, 200, 20, dtype=np.uint8), (4, 1))
    assert ops.crop(ramp, (2.25, 1, 1, 1), color="gray").item() == 45


def test_out_is_filled_in_place():
    batch = np.zeros((2, 3, 20, 30), np.float32)
    out = batch[1]
    assert ops.crop_tensor(PICTURE, None, (30, 20), out=out) is out
    assert_array_equal(out, ops.crop_tensor(PICTURE, None, (30, 20)))
    assert not batch[0].any()
