import cv2
import numpy as np
import pytest

from fsad_edge import Frame, Reason, Verdict, gates
from samples import FACE

FRONTAL = [(30, 40), (70, 40), (50, 60), (35, 80), (65, 80)]
HALF_TURNED = [(45, 40), (75, 40), (72, 60), (48, 80), (72, 80)]
PROFILE = [(70, 40), (71, 40), (90, 60), (69, 80), (72, 80)]


@pytest.mark.parametrize(
    ("spoil", "box", "reason"),
    [
        (lambda image: image[::5, ::5], np.divide(FACE, 5), Reason.TOO_SMALL),
        (lambda image: image[:, :210], FACE, Reason.CUT_OFF),
        (lambda image: cv2.GaussianBlur(image, (0, 0), 9), FACE, Reason.BLURRED),
        (lambda image: image // 64, FACE, Reason.TOO_DARK),
        (lambda image: cv2.convertScaleAbs(image, alpha=4), FACE, Reason.TOO_BRIGHT),
        (lambda image: cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), FACE, Reason.COLORLESS),
        (lambda image: np.uint8(image[..., :1] * (0.6, 0.8, 1)), FACE, Reason.COLORLESS),
    ],
)
def test_gate_names_its_reason(detector, portrait, spoil, box, reason):
    result = detector.check(spoil(portrait), box=box)
    assert (result.verdict, result.live_score) == (Verdict.INCONCLUSIVE, None)
    assert reason in result.reasons


def test_a_face_lost_in_noise_is_too_dark(portrait):
    noise = np.random.default_rng(0).normal(16, 9, portrait.shape)
    frame = Frame((portrait / 40 + noise).clip(0, 255).astype(np.uint8))
    assert Reason.TOO_DARK in gates.refusals(frame, FACE, None)


@pytest.mark.parametrize("gain", [1, 0.5, 0.15])
def test_low_brightness_alone_refuses_no_one(portrait, gain):
    assert gates.refusals(Frame(cv2.convertScaleAbs(portrait, alpha=gain)), FACE, FRONTAL) == ()


def test_only_a_profile_is_turned_away(portrait):
    assert gates.refusals(Frame(portrait), FACE, HALF_TURNED) == ()
    assert gates.refusals(Frame(portrait), FACE, PROFILE) == (Reason.TURNED_AWAY,)
