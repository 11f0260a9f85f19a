import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from PIL import Image

from fsad_edge import Detector, Frame, Reason, Result, Verdict, boxes
from samples import FACE, PORTRAIT, SIMULATED_SCREEN, head, side_by_side


def test_portrait_is_live(detector, portrait):
    result = detector.check(portrait)
    assert result.verdict is Verdict.LIVE
    assert result.is_live
    assert result
    assert detector.threshold <= result.live_score <= 1
    assert boxes.overlap(result.box, FACE) > 0.75
    assert result.reasons == ()


def test_simulated_screen_is_a_spoof(detector):
    result = detector.check(SIMULATED_SCREEN)
    assert result.verdict is Verdict.SPOOF
    assert not result
    assert 0 <= result.live_score < detector.threshold


def test_every_kind_of_input_gives_one_result(detector, tmp_path, portrait):
    path = tmp_path / "portrait.png"
    cv2.imwrite(str(path), portrait)
    padded = np.zeros((600, 700, 3), np.uint8)
    padded[5:517, 9:521] = portrait
    inputs = [
        cv2.cvtColor(portrait, cv2.COLOR_BGR2BGRA),
        Frame(portrait[..., ::-1], "rgb"),
        padded[5:517, 9:521],
        Image.fromarray(portrait[..., ::-1]),
        path,
        str(path),
        path.read_bytes(),
    ]
    assert detector.check_batch(inputs) == [detector.check(portrait)] * len(inputs)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_rotated_frame_is_judged_upright(detector, portrait, turns):
    upright = detector.check(portrait[:400])
    result = detector.check(Frame(np.rot90(portrait[:400], turns).copy(), rotation=90 * turns))
    assert boxes.overlap(result.box, upright.box) > 0.95
    assert result.live_score == pytest.approx(upright.live_score, abs=0.03)


def test_yuv_frame_is_judged_like_bgr(detector, portrait):
    result = detector.check(Frame(cv2.cvtColor(portrait, cv2.COLOR_BGR2YUV_I420), "i420"))
    assert result.live_score == pytest.approx(detector.check(portrait).live_score, abs=0.1)


def test_own_box_gives_the_same_score(detector, portrait):
    found = detector.check(portrait)
    given = detector.check(portrait, box=found.box)
    assert (given.live_score, given.box, given.points) == (found.live_score, found.box, None)


@pytest.mark.parametrize("shape", [(480, 640, 3), (1, 1, 3), (2, 4000, 3), (3000, 1, 3)])
@pytest.mark.parametrize("level", [0, 128, 255])
def test_blank_frame_is_never_live(detector, shape, level):
    frame = np.full(shape, level, np.uint8)
    assert detector.check(frame) == Result(Verdict.NO_FACE)
    assert detector.check_all(frame) == []
    boxed = detector.check(frame, box=(0, 0, shape[1], shape[0]))
    assert (boxed.verdict, boxed.live_score) == (Verdict.INCONCLUSIVE, None)


def test_threshold_decides(mean_model, portrait):
    score = Detector(mean_model).check(portrait).live_score
    assert Detector(mean_model, threshold=score).check(portrait).verdict is Verdict.LIVE
    assert Detector(mean_model, threshold=score + 0.01).check(portrait).verdict is Verdict.SPOOF


def test_bystander_does_not_vouch_for_a_photo(mean_model):
    detector, scene = Detector(mean_model), side_by_side(head(1.5), head(1.25) // 2)
    person, photo = detector.check_all(scene)
    assert (person.verdict, photo.verdict) == (Verdict.LIVE, Verdict.SPOOF)
    result = detector.check(scene)
    assert (result.verdict, result.live_score) == (Verdict.INCONCLUSIVE, None)
    assert result.reasons == (Reason.SPOOF_NEARBY,)
    assert detector.check(scene, box=person.box).is_live


def test_bystander_does_not_vouch_for_a_black_and_white_photo(mean_model):
    gray = cv2.cvtColor(head(1.25), cv2.COLOR_BGR2GRAY)[..., None]
    result = Detector(mean_model).check(side_by_side(head(1.5), gray))
    assert result.reasons == (Reason.SPOOF_NEARBY,)


def test_a_gate_does_not_spare_the_photo_beside_a_bystander(mean_model):
    photo = cv2.GaussianBlur(head(1.25) // 2, (0, 0), 6)
    detector, scene = Detector(mean_model), side_by_side(head(1.5), photo)
    assert detector.check_all(scene)[1].reasons == (Reason.BLURRED,)
    assert detector.check(scene).reasons == (Reason.SPOOF_NEARBY,)


@pytest.mark.parametrize(("scale", "dimming"), [(0.8, 2), (1.25, 1)], ids=["poster", "companion"])
def test_small_photo_or_live_companion_is_no_obstacle(mean_model, scale, dimming):
    detector, scene = Detector(mean_model), side_by_side(head(1.5), head(scale) // dimming)
    assert len(detector.check_all(scene)) == 2
    assert detector.check(scene).is_live


def test_threads_share_one_detector(detector, portrait):
    frames = [portrait[shift:, shift:] for shift in range(16)] * 8
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(detector.check, frames)) == detector.check_batch(frames)


def test_batch_reports_a_bad_file_and_goes_on(detector, tmp_path):
    missing, cut, good = detector.check_batch(
        [tmp_path / "gone.jpg", PORTRAIT.read_bytes()[:5000], PORTRAIT]
    )
    assert "gone.jpg" in missing.error
    assert "truncated" in cut.error
    assert (cut.verdict, cut.reasons) == (Verdict.INCONCLUSIVE, (Reason.UNREADABLE,))
    assert good.is_live


def test_batch_raises_for_bad_arguments(detector, portrait):
    with pytest.raises(TypeError, match=r"frame 1: .*None"):
        detector.check_batch([portrait, None])
    for single in (portrait, str(PORTRAIT), Frame(portrait)):
        with pytest.raises(TypeError, match="expected a list of frames"):
            detector.check_batch(single)


@pytest.mark.parametrize(
    ("frame", "came"),
    [
        (None, "None"),
        (np.zeros((0, 0, 3), np.uint8), r"\(0, 0, 3\)"),
        (np.zeros((3, 48, 64), np.uint8), r"\(3, 48, 64\)"),
        (np.zeros((48, 64, 3), np.float32), "float32"),
        (np.zeros((48, 64, 3), np.uint16), "uint16"),
        (42, "int"),
    ],
)
def test_bad_frame_says_what_came(detector, frame, came):
    with pytest.raises((TypeError, ValueError), match=f"expected.*{came}"):
        detector.check(frame)


@pytest.mark.parametrize(
    "box", [(np.nan, 0, 50, 50), (600, 0, 50, 50), (0, 0, -5, 50), (0, 0, np.inf, 9), (1, 2, 3)]
)
def test_bad_box_is_refused(detector, portrait, box):
    with pytest.raises((TypeError, ValueError), match="expected"):
        detector.check(portrait, box=box)


@pytest.mark.parametrize(
    "setting",
    [
        {"device": "tpu"},
        {"threads": 0},
        {"threshold": 0},
        {"threshold": float("nan")},
        {"threshold": "0.5"},
        {"min_face": 40},
        {"min_face": None},
    ],
)
def test_bad_setting_is_refused(setting):
    with pytest.raises(ValueError, match=f"expected.*{next(iter(setting))}"):
        Detector(**setting)


def test_auto_device_says_what_it_chose():
    assert Detector(device="auto").device == "cpu"


def test_only_live_is_true():
    assert [verdict for verdict in Verdict if verdict] == [Verdict.LIVE]
    assert [verdict for verdict in Verdict if Result(verdict)] == [Verdict.LIVE]


def test_results_serialise(detector, portrait):
    result = detector.check(portrait)
    assert pickle.loads(pickle.dumps(result)) == result
    assert json.loads(json.dumps(result.to_dict()))["verdict"] == f"{result.verdict}" == "live"
    assert all(reason.hint.endswith(".") for reason in Reason)
