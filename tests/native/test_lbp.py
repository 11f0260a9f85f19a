import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from skimage.feature import local_binary_pattern

from fsad_edge import ops
from native import reference_lbp
from native.strategies import arrays, examples, noise, sides

pytestmark = pytest.mark.usefixtures("isa")
CIRCULAR = ("default", "ror", "uniform", "nri_uniform")


@st.composite
def images(draw):
    channels = draw(st.sampled_from([(), (1,), (2,), (3,), (4,), (5,)]))
    return draw(arrays((draw(st.sampled_from([1, 2, 3, 9, 34])), draw(sides), *channels)))


def operators(most_points):
    small = st.tuples(st.just(8), st.just(1), st.sampled_from([*CIRCULAR, "square"]))
    radii = st.sampled_from([0.5, 1, 1.5, 2, 3, 7.3])
    return small | st.tuples(st.integers(1, most_points), radii, st.sampled_from(CIRCULAR))


@examples(80)
@given(images(), operators(32))
def test_codes_match_the_reference(image, operator):
    assert_array_equal(ops.lbp(image, *operator), reference_lbp.lbp(image, *operator))


@examples(60)
@given(images(), operators(12), st.integers(1, 4), st.integers(1, 4))
def test_histograms_match_the_reference(image, operator, rows, columns):
    grid = (min(rows, image.shape[0]), min(columns, image.shape[1]))
    expected = reference_lbp.histogram(image, *operator, grid)
    assert_array_equal(ops.lbp_histogram(image, *operator, grid), expected)


@pytest.mark.parametrize("channels", [1, 2, 3, 4, 5, 6])
@pytest.mark.parametrize("width", [63, 64, 71])
def test_cells_on_both_sides_of_512_pixels(channels, width):
    image = noise((32, width, channels))
    expected = reference_lbp.histogram(image, 8, 1, "nri_uniform", (2, 2))
    assert_array_equal(ops.lbp_histogram(image, grid=(2, 2)), expected)


def test_the_quick_diagonal_is_exact_at_every_near_tie():
    # Only the sum of the two sides and the corner, each less the centre, decide the bit.
    side_sums = np.arange(-510, 511).repeat(3)
    corners = np.tile([-1, 0, 1], 1021) - np.rint(side_sums * 29289 / 70711).astype(int)
    patches = np.array([[side_sums // 2, corners], [0 * corners, (side_sums + 1) // 2]])
    patches -= patches.min(axis=(0, 1))
    patches = patches[..., patches.max(axis=(0, 1)) <= 255]
    image = patches.transpose(0, 2, 1).reshape(2, -1).astype(np.uint8)
    assert_array_equal(ops.lbp(image, method="default"), reference_lbp.lbp(image, 8, 1, "default"))


@pytest.mark.parametrize("method", CIRCULAR)
@pytest.mark.parametrize(
    ("points", "radius"), [(4, 1), (8, 1), (8, 2), (12, 1.5), (16, 2), (24, 3)]
)
def test_codes_equal_scikit_image_except_at_interpolated_ties(points, radius, method):
    image = noise((40, 50), levels=range(100, 130))
    ties = reference_lbp.differences(image, points, radius, method) == 0
    # The points on the axes are whole pixels when the radius is whole.
    interpolated = (np.arange(points) % (points // 4) != 0) | (radius % 1 != 0)
    clear = ~ties[interpolated].any(axis=0)
    assert clear.mean() > 0.8
    expected = local_binary_pattern(image, points, radius, method)
    assert_array_equal(ops.lbp(image, points, radius, method)[clear], expected[clear])


def test_square_bits_run_counter_clockwise_from_the_right():
    image = np.uint8([[0, 9, 9], [0, 5, 5], [0, 0, 0]])
    assert ops.lbp(image, method="square")[1, 1] == 0b111


@pytest.mark.parametrize(
    ("points", "method", "dtype"),
    [
        (8, "default", np.uint8),
        (16, "nri_uniform", np.uint8),
        (17, "nri_uniform", np.uint16),
        (16, "ror", np.uint16),
        (17, "default", np.uint32),
    ],
)
def test_codes_take_the_smallest_type(points, method, dtype):
    assert ops.lbp(noise((4, 4)), points, 2, method).dtype == dtype
