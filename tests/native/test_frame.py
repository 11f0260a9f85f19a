import gc
import weakref

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fsad_edge import ops
from fsad_edge.frame import Frame, checked_box
from native.strategies import FORMATS, noise, stored_shape

NV12 = noise((36, 70))
Y, UV = NV12[:24], NV12[24:]


@pytest.mark.parametrize(
    ("channels", "format"), [((), "gray"), ((1,), "gray"), ((3,), "bgr"), ((4,), "bgra")]
)
def test_the_shape_chooses_the_format(channels, format):
    assert Frame(noise((4, 6, *channels))).format == format


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("rotation", "size"), [(0, (6, 4)), (90, (4, 6)), (180, (6, 4)), (270, (4, 6))]
)
def test_the_size_is_that_of_the_upright_frame(format, rotation, size):
    frame = Frame(noise(stored_shape(format, 6, 4)), format, rotation=rotation)
    assert (frame.width, frame.height, frame.format, frame.rotation) == (*size, format, rotation)
    assert repr(frame) == f"Frame({size[0]}x{size[1]}, '{format}', rotation={rotation})"


def test_a_frame_is_a_view_that_keeps_its_array_alive():
    array = np.zeros((4, 4), np.uint8)
    frame, alive = Frame(array), weakref.ref(array)
    array[:] = 9
    del array
    gc.collect()
    assert (ops.convert(frame, "gray") == 9).all()
    del frame
    assert alive() is None


def android_plane(samples, row_stride, pixel_stride):
    """Like YUV_420_888, whose buffers end with their last sample."""
    height, width = samples.shape
    buffer = bytearray((height - 1) * row_stride + (width - 1) * pixel_stride + 1)
    plane = np.ndarray(samples.shape, np.uint8, buffer, strides=(row_stride, pixel_stride))
    plane[:] = samples
    return plane


@pytest.mark.parametrize(
    "chroma",
    [
        [UV.copy()],
        [UV.reshape(12, 35, 2)],
        [UV[:, 0::2], UV[:, 1::2]],
        [UV[:, 0::2].copy(), np.asfortranarray(UV[:, 1::2])],
        [android_plane(UV[:, i::2], 48, 1) for i in (0, 1)],
        [android_plane(UV[:, i::2], 96, 2) for i in (0, 1)],
    ],
)
@pytest.mark.parametrize("rotation", [0, 270])
@pytest.mark.usefixtures("isa")
def test_separate_planes_read_like_one_array(chroma, rotation):
    options = {"rotation": rotation, "color_range": "full", "matrix": "bt709"}
    frame = Frame.from_planes(android_plane(Y, 96, 1), *chroma, **options)
    assert isinstance(frame, Frame)
    for size in (None, (9, 7)):
        expected = ops.crop(Frame(NV12, "nv12", **options), size=size)
        assert_array_equal(ops.crop(frame, size=size), expected)


def test_the_largest_frame_can_be_read():
    frame = Frame(np.broadcast_to(np.uint8(7), (32768, 32768, 3)))
    assert (ops.crop(frame, size=(5, 5), taps=2) == 7).all()


@pytest.mark.parametrize("box", [(1, 2, 3, 4), [1, 2, 3, 4.0], np.float32([1, 2, 3, 4])])
def test_a_checked_box_is_a_tuple_of_floats(box):
    assert repr(checked_box(box, Frame(Y))) == "(1.0, 2.0, 3.0, 4.0)"
