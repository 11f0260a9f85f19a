import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fsad_edge import ops
from native import reference_crop
from native.strategies import boxes, examples, noise, scenes

pytestmark = pytest.mark.usefixtures("isa")
TEXTURE = cv2.GaussianBlur(noise((64, 64, 3)), (0, 0), 0.7)


@examples(50)
@given(scenes(), st.data())
def test_quality_matches_the_reference(scene, data):
    box = data.draw(boxes(scene))
    assert ops.quality(scene.frame, box) == pytest.approx(
        reference_crop.quality(scene, box), abs=1e-4
    )


def test_a_checkerboard_gives_the_largest_sums():
    quality = ops.quality((np.indices((64, 64)).sum(axis=0) % 2 * 255).astype(np.uint8))
    assert (quality.contrast, quality.sharpness) == (127.5, 8)
    assert (quality.dark, quality.bright) == (0.5, 0.5)


def test_a_flat_tint_has_only_brightness_even_at_the_edge_of_the_frame():
    tint = np.full((50, 50, 3), (40, 90, 200), np.uint8)
    assert ops.quality(tint, (-30, 20, 60, 60)) == (117, 0, 0, 0, 0, 0, 0)


def test_noisy_tinted_monochrome_has_little_colour():
    tinted = TEXTURE[..., :1] * (0.7, 0.9, 1) + np.random.default_rng(0).normal(0, 2, (64, 64, 3))
    assert ops.quality(tinted.astype(np.uint8)).colorfulness < 0.8
    assert ops.quality(TEXTURE).colorfulness > 8


def test_sharpness_falls_with_blur_but_not_with_exposure():
    sharpness = ops.quality(TEXTURE).sharpness
    assert ops.quality(TEXTURE // 3).sharpness == pytest.approx(sharpness, rel=0.03)
    assert ops.quality(cv2.GaussianBlur(TEXTURE, (0, 0), 2)).sharpness < sharpness / 2


def test_noise_is_estimated_on_a_gradient():
    gray = np.linspace(60, 190, 64) + np.random.default_rng(0).normal(0, 6, (64, 64))
    quality = ops.quality(gray.round().astype(np.uint8))
    assert quality.noise == pytest.approx(6, rel=0.05)
    assert quality.colorfulness == 0


@pytest.mark.parametrize(
    ("level", "shares"), {4: (1, 0), 5: (0, 0), 249: (0, 0), 250: (0, 1)}.items()
)
def test_clipping_limits(level, shares):
    quality = ops.quality(np.full((8, 8), level, np.uint8))
    assert (quality.dark, quality.bright) == shares
