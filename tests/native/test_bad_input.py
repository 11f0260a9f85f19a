"""Each error says what was expected and what came."""

import re

import numpy as np
import pytest

from fsad_edge import ops
from fsad_edge.frame import Frame, checked_box


def zeros(*shape, dtype=np.uint8):
    return np.broadcast_to(dtype(0), shape)


IMAGE = zeros(20, 30, 3)
NAN = float("nan")


@pytest.mark.parametrize("use", [Frame, ops.crop, ops.quality, ops.lbp, ops.lbp_histogram])
@pytest.mark.parametrize(
    ("array", "error", "message"),
    [
        (None, TypeError, "got None: a camera or file read probably failed"),
        ("face.jpg", TypeError, "NumPy array, but got 'face.jpg'"),
        ([[0] * 99], TypeError, "NumPy array, but got a value of type list"),
        (zeros(4, 4, 3, dtype=np.float32), TypeError, "uint8.*float32"),
        (zeros(4, 4, dtype=np.uint16), TypeError, "uint8.*uint16"),
        (zeros(4, 4, dtype=np.int8), TypeError, "uint8.*dtype int8"),
        (zeros(4, 4, dtype=np.bool_), TypeError, "uint8.*bool"),
        (zeros(0, 4, 3), ValueError, r"not empty.*\(0, 4, 3\)"),
        (zeros(4, 4, 0), ValueError, r"expected.*\(4, 4, 0\)"),
        (zeros(48), ValueError, r"height, width.*\(48,\)"),
        (zeros(1, 4, 4, 3), ValueError, r"height, width.*\(1, 4, 4, 3\)"),
        (zeros(3, 48, 64), ValueError, r"height, width.*\(3, 48, 64\)"),
        (zeros(2, 32769), ValueError, r"at most 32768.*\(2, 32769\)"),
        (zeros(2**33, 2), ValueError, "at most 32768"),
    ],
)
def test_bad_arrays(use, array, error, message):
    with pytest.raises(error, match=message):
        use(array)


@pytest.mark.parametrize(
    ("format", "shape"),
    [
        ("bgr", (4, 4)),
        ("rgba", (4, 4, 3)),
        ("gray", (4, 4, 3)),
        ("nv12", (6, 5)),
        ("nv21", (7, 4)),
        ("i420", (6, 4, 3)),
        ("yuyv", (4, 5, 2)),
        ("yuyv", (4, 8)),
    ],
)
def test_shapes_that_do_not_suit_the_format(format, shape):
    message = f"{format} format to have shape .*, but got shape {re.escape(str(shape))}"
    with pytest.raises(ValueError, match=message):
        Frame(zeros(*shape), format)


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        ([(5, 4), (2, 2), (2, 2)], r"Y plane.*even.*\(5, 4\)"),
        ([(4, 6), (2, 3), (2, 4)], r"U and V planes.*\(2, 3\).*\(2, 4\)"),
        ([(4, 6), (2, 3)], r"UV plane.*\(2, 3, 2\) or \(2, 6\).*\(2, 3\)"),
    ],
)
def test_bad_planes(shapes, message):
    with pytest.raises(ValueError, match=message):
        Frame.from_planes(*(zeros(*shape) for shape in shapes))


@pytest.mark.parametrize("use", [ops.crop, ops.quality, lambda a, box: checked_box(box, Frame(a))])
@pytest.mark.parametrize(
    ("box", "error", "message"),
    [
        ((0, NAN, 5, 5), ValueError, r"finite.*\(0, nan, 5, 5\)"),
        ((0, 0, float("inf"), 5), ValueError, "finite.*inf"),
        ((-1e30, 0, 2e30, 5), ValueError, "up to 1e9"),
        ((0, 0, 0, 5), ValueError, "positive"),
        ((9, 9, 5, -5), ValueError, "positive"),
        ((30, 0, 5, 5), ValueError, r"overlaps the 30x20 frame.*\(30, 0, 5, 5\)"),
        ((0, -5, 5, 5), ValueError, "overlaps"),
        ((0, 0, 5), ValueError, r"4 numbers.*\(0, 0, 5\)"),
        ((0, 0, "5", 5), TypeError, "4 numbers.*'5'"),
        (5, TypeError, "4 numbers.*5"),
        (b"1234", TypeError, "4 numbers"),
    ],
)
def test_bad_boxes(use, box, error, message):
    with pytest.raises(error, match=message):
        use(IMAGE, box)


@pytest.mark.parametrize(
    ("use", "options", "error", "message"),
    [
        (Frame, {"format": "yv12"}, ValueError, "bgr, rgb, .*yuyv, but got 'yv12'"),
        (Frame, {"format": 3}, TypeError, "format to be a name.*3"),
        (Frame, {"rotation": 45}, ValueError, "0, 90, 180, 270, but got 45"),
        (Frame, {"rotation": -90}, ValueError, "0, 90, 180, 270, but got -90"),
        (Frame, {"rotation": "90"}, TypeError, "180 or 270, but got '90'"),
        (Frame, {"color_range": "tv"}, ValueError, "limited, full, but got 'tv'"),
        (Frame, {"matrix": "bt2020"}, ValueError, "bt601, bt709, but got 'bt2020'"),
        (ops.convert, {"color": "lab"}, ValueError, "rgb, .*luv, but got 'lab'"),
        (ops.crop, {"size": (0, 4)}, ValueError, r"1 to 32768.*\(0, 4\)"),
        (ops.crop, {"size": (4, 10**30)}, ValueError, "out of range"),
        (ops.crop, {"size": (4.5, 4)}, TypeError, "2 integers.*4.5"),
        (ops.crop, {"size": 128}, TypeError, "2 integers.*128"),
        (ops.crop, {"box": (0, 0, 1e6, 4)}, ValueError, "1 to 32768"),
        (ops.crop, {"taps": 0}, ValueError, "at least 1, but got 0"),
        (ops.lbp, {"method": "var"}, ValueError, "default, .*square, but got 'var'"),
        (ops.lbp, {"points": 0}, ValueError, "1 to 32 points, but got 0"),
        (ops.lbp, {"points": 33}, ValueError, "1 to 32 points, but got 33"),
        (ops.lbp, {"radius": NAN}, ValueError, "above 0.*nan"),
        (ops.lbp, {"radius": 65}, ValueError, "at most 64.*65"),
        (ops.lbp, {"radius": 2, "method": "square"}, ValueError, "radius 1.*radius 2"),
        (ops.lbp_histogram, {"grid": (0, 1)}, ValueError, r"grid.*\(0, 1\)"),
        (ops.lbp_histogram, {"grid": (21, 1)}, ValueError, r"grid.*\(21, 1\)"),
        (ops.lbp_histogram, {"points": 24, "method": "ror"}, ValueError, "16777216 bins"),
    ],
)
def test_bad_options(use, options, error, message):
    with pytest.raises(error, match=message):
        use(IMAGE, **options)


@pytest.mark.parametrize(
    "out",
    [
        np.empty((3, 5, 4), np.float32),
        np.empty((3, 4, 5), np.float64),
        np.empty((3, 4, 10), np.float32)[..., ::2],
        np.frombuffer(bytes(240), np.float32).reshape(3, 4, 5),
        np.empty(241, np.uint8)[1:].view(np.float32).reshape(3, 4, 5),
        [],
    ],
)
def test_bad_out(out):
    with pytest.raises((TypeError, ValueError), match=r"float32 array of shape \(3, 4, 5\), but"):
        ops.crop_tensor(IMAGE, None, (5, 4), out=out)


def test_a_checked_box_is_not_optional():
    with pytest.raises(TypeError, match="got None"):
        checked_box(None, Frame(IMAGE))
