import cv2
import numpy as np
import pytest

from fsad_edge import ops


def noisy(shape):
    random = np.random.default_rng(0)
    edge = np.where(np.indices(shape)[1] > shape[1] / 2, 170, 70)
    return (edge + random.normal(0, 8, shape)).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize("strength", [6, 10, 30])
@pytest.mark.parametrize("shape", [(30, 41), (30, 41, 3)])
def test_matches_opencv(shape, strength):
    image = noisy(shape)
    expected = cv2.fastNlMeansDenoising(image, None, strength, 7, 21)
    assert np.abs(ops.denoise(image, strength) - expected.astype(int)).max() <= 1


@pytest.mark.parametrize("shape", [(1, 1), (1, 9, 4), (3, 2, 2)])
@pytest.mark.parametrize("strength", [1e-300, 100])
def test_a_flat_image_of_any_size_stays_as_it_is(shape, strength):
    assert (ops.denoise(np.full(shape, 255, np.uint8), strength) == 255).all()


def test_strides_do_not_matter():
    view = noisy((20, 24, 3))[::-1, ::2, ::-1]
    assert np.array_equal(ops.denoise(view), ops.denoise(view.copy()))


@pytest.mark.parametrize(
    ("shape", "strength"),
    [((4, 4), 0), ((4, 4), np.nan), ((4, 4, 5), 10), ((0, 4), 10), ((5000, 5000), 10)],
)
def test_bad_input_is_refused(shape, strength):
    with pytest.raises(ValueError, match="expected"):
        ops.denoise(np.broadcast_to(np.uint8(0), shape), strength)
