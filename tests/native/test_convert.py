import itertools

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fsad_edge import ops
from fsad_edge.frame import Frame
from native import reference_color, reference_crop
from native.strategies import COLORS, FORMATS, LAYOUTS, Scene, noise, stored_shape

pytestmark = pytest.mark.usefixtures("isa")

# Every fifth level, and all that lie near the ends or the knee of the sRGB curve.
LEVELS = np.uint8(sorted({*range(0, 256, 5), *range(13), 253, 254}))
CUBE = np.stack(np.meshgrid(LEVELS, LEVELS, LEVELS), axis=-1).reshape(len(LEVELS), -1, 3)


@pytest.mark.parametrize("color", COLORS)
def test_the_colour_cube_matches_the_reference(color):
    assert_array_equal(ops.convert(CUBE, color), reference_color.convert(CUBE[..., ::-1], color))


@pytest.mark.parametrize(
    ("name", "tolerance"), {"RGB": 0, "GRAY": 1, "YCrCb": 1, "YUV": 1, "HSV": 1, "Luv": 2}.items()
)
def test_the_colour_cube_is_close_to_opencv(name, tolerance):
    expected = cv2.cvtColor(CUBE, getattr(cv2, f"COLOR_BGR2{name}"))
    assert_allclose(ops.convert(CUBE, name.lower()).astype(int), expected, atol=tolerance)


@pytest.mark.parametrize("format", FORMATS)
def test_each_packing_matches_the_reference(format):
    cases = [(width, color, "contiguous") for width in (30, 32, 33, 66) for color in COLORS]
    cases += [(66, "rgb", layout) for layout in LAYOUTS]
    for width, color, layout in cases:
        scene = Scene(LAYOUTS[layout](noise(stored_shape(format, width, 6))), format)
        size = (scene.width, scene.height)
        expected = reference_crop.crop(scene, (0, 0, *size), size, color)
        assert_array_equal(ops.convert(scene.frame, color), expected, f"{width} {color} {layout}")


@pytest.mark.parametrize("format", FORMATS)
def test_whole_pixel_boxes_and_rotations_are_slices_of_the_frame(format):
    array = noise(stored_shape(format, 70, 42))
    whole = ops.convert(Frame(array, format), "rgb")
    mirrored = LAYOUTS["mirrored"](array)
    for stored, turns in itertools.product(
        [array, mirrored, LAYOUTS["transposed"](array)], range(4)
    ):
        frame, upright = Frame(stored, format, rotation=90 * turns), np.rot90(whole, -turns)
        assert_array_equal(ops.convert(frame, "rgb"), upright)
        for x, y, width in itertools.product((2, 3), (2, 3), (34, 35)):
            assert_array_equal(ops.crop(frame, (x, y, width, 9)), upright[y : y + 9, x : x + width])


@pytest.mark.parametrize("format", reference_crop.YUV_FORMATS)
def test_yuv_formats_are_close_to_opencv(format):
    array = noise(stored_shape(format, 130, 66))
    expected = cv2.cvtColor(array, getattr(cv2, f"COLOR_YUV2RGB_{format.upper()}"))
    assert_allclose(ops.convert(Frame(array, format), "rgb").astype(int), expected, atol=1)


@pytest.mark.parametrize(
    ("color_range", "matrix", "yuv"),
    [
        ("limited", "bt601", (123, 81, 183)),
        ("limited", "bt709", (116, 88, 181)),
        ("full", "bt601", (124, 75, 191)),
        ("full", "bt709", (117, 82, 188)),
    ],
)
def test_each_range_and_matrix_gives_the_same_orange(color_range, matrix, yuv):
    array = np.uint8([[yuv[0]] * 2, [yuv[0]] * 2, yuv[1:]])
    frame = Frame(array, "nv12", color_range=color_range, matrix=matrix)
    assert_allclose(ops.convert(frame, "rgb")[0, 0].astype(int), (212, 97, 31), atol=2)
