"""The mean model calls bright faces live, so dimming a face turns it into an attack."""

import cv2
import numpy as np
import pytest

from fsad_edge import Detector, Reason, Result, Verdict
from fsad_edge.finders.cascade import Finder
from fsad_edge.track import GOOD_FRAMES, MEMORY, Track
from samples import head, side_by_side
from videos import filmed, write_video

PERSON, PHOTO = side_by_side(head(1.5)), side_by_side(head(1.5) // 2)


@pytest.fixture
def judge(mean_model):
    return Detector(mean_model)


@pytest.fixture
def stream(judge):
    """One that has just accepted PERSON."""
    stream = judge.stream()
    assert play(stream, PERSON, 6, seed=9)[-1].is_live
    return stream


def play(stream, scene, count, seed=0):
    return [stream.check(frame, time=0) for frame in filmed(scene, count, seed)]


def fused(scores):
    track = Track(0.5)
    results = (Result(Verdict.LIVE if s >= 0.5 else Verdict.SPOOF, s) for s in scores)
    return [track.fuse(result, is_new=True) for result in results]


def test_it_takes_a_few_good_frames(judge):
    results = play(judge.stream(), PERSON, 12)
    assert [r.is_live for r in results] == [False] * (GOOD_FRAMES - 1) + [True] * 10
    assert (results[0].reasons, results[0].live_score) == ((Reason.GATHERING,), None)


def test_a_lucky_run_does_not_outweigh_a_history_of_spoofs():
    assert fused([0.1] * 8 + [0.8] * 4)[-1].verdict is Verdict.SPOOF


def test_a_narrow_pass_takes_longer_but_succeeds():
    verdicts = [result.is_live for result in fused([0.52] * MEMORY)]
    assert not any(verdicts[:10])
    assert verdicts[-1]


def test_a_history_of_passes_never_covers_a_failed_frame():
    results = fused([0.99] * 10 + [0.49] + [0.99] * 3)
    assert [result.is_live for result in results[9:]] == [True, False, False, False, True]


def test_a_look_alike_that_barely_passes_earns_its_own_verdict():
    assert not any(fused([0.95] * 20 + [0.55] * 10)[20:])


def test_a_swapped_in_photo_is_refused_at_once(stream):
    assert play(stream, PHOTO, 1)[0].verdict is Verdict.SPOOF
    assert stream.best is None


@pytest.mark.parametrize(
    "other", [PERSON[..., ::-1], np.roll(PERSON, 250, axis=1)], ids=["same spot", "elsewhere"]
)
def test_another_face_starts_from_nothing(judge, stream, other):
    assert judge.check(other).is_live
    assert [result.is_live for result in play(stream, other, 3)] == [False, False, True]


@pytest.mark.parametrize(
    "interrupt",
    [
        lambda stream: stream.check(np.zeros_like(PERSON), time=0),
        lambda stream: stream.check(PERSON, time=-1.5),
        lambda stream: stream.check(PERSON[:400], time=0),
        lambda stream: stream.reset(),
    ],
    ids=["no face", "pause", "other size", "reset"],
)
def test_evidence_does_not_cross_a_gap(stream, interrupt):
    interrupt(stream)
    assert not any(play(stream, PERSON, GOOD_FRAMES - 1))


def test_a_pause_is_a_gap_by_the_clock_too(judge, monkeypatch):
    stream, frames, now = judge.stream(), filmed(PERSON, 5), [0.0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    assert [stream.check(next(frames)) for _ in range(4)][-1].is_live
    now[0] += 1.5
    assert not stream.check(next(frames))


def test_one_picture_again_and_again_is_never_live(judge):
    stream = judge.stream()
    results = [stream.check(PERSON, time=0) for _ in range(30)]
    assert not any(results)
    assert results[-1].reasons == (Reason.FROZEN,)


@pytest.mark.parametrize("buffers", [1, 12])
def test_a_feed_that_freezes_stops_being_live(stream, buffers):
    results = [stream.check(frame, time=0) for frame in list(filmed(PERSON, buffers)) * 12]
    assert results[-1].reasons == (Reason.FROZEN,)


def test_a_camera_that_pads_its_frame_rate_is_not_frozen(stream):
    assert all(stream.check(frame, time=0) for frame in filmed(PERSON, 10) for _ in range(6))


def test_a_photo_beside_the_face_is_seen_on_its_first_frame(stream):
    (result,) = play(stream, side_by_side(head(1.5), head(1.25) // 2), 1)
    assert result.reasons == (Reason.SPOOF_NEARBY,)


def test_a_visitor_beside_a_poster_waits_two_frames_at_most(judge):
    stream, poster = judge.stream(), head(1.0) // 2
    scene = side_by_side(poster, head(1.5))
    empty = scene.copy()
    empty[:, scene.shape[1] // 2 :] = scene[0, 0]
    assert play(stream, empty, 1)[0].verdict is Verdict.SPOOF
    assert play(stream, scene, 3)[-1].reasons == (Reason.GATHERING,)


def test_a_face_that_starts_to_pass_cannot_hide_a_photo_beside_it(judge):
    stream = judge.stream()
    play(stream, PHOTO, 1)
    results = play(stream, side_by_side(head(1.5), head(1.25) // 2), 8)
    assert not any(results) and results[1].reasons == (Reason.SPOOF_NEARBY,)


def test_each_face_has_its_own_evidence(judge):
    stream, scene = judge.stream(), side_by_side(head(1.5), head(0.8) // 2)
    results = [stream.check_all(frame, time=0) for frame in filmed(scene, 5)][-1]
    assert [result.verdict for result in results] == [Verdict.LIVE, Verdict.SPOOF]


def test_a_calm_scene_is_searched_only_now_and_then(judge, monkeypatch):
    searches, find = [], Finder.find
    monkeypatch.setattr(Finder, "find", lambda *a: searches.append(1) or find(*a))
    assert play(judge.stream(), PERSON, 30)[-1].is_live
    assert 3 <= len(searches) <= 15


def test_best_frame_is_a_copy_of_the_sharpest(judge):
    stream, buffer, frames = judge.stream(), np.empty_like(PERSON), list(filmed(PERSON, 6))
    for index, frame in enumerate(frames):
        buffer[:] = frame if index == 1 else cv2.GaussianBlur(frame, (0, 0), 2)
        stream.check(buffer, time=0)
    assert np.array_equal(stream.best.image, frames[1])
    assert stream.best.result.is_live


@pytest.mark.parametrize("time", [float("nan"), "0"])
def test_bad_time_is_refused(stream, time):
    with pytest.raises(ValueError, match="expected the frame's time"):
        stream.check(PERSON, time)


@pytest.mark.parametrize(
    ("scenes", "verdict", "reasons"),
    [
        ([PERSON] * 3, Verdict.LIVE, ()),
        ([PHOTO] * 3, Verdict.SPOOF, ()),
        ([PERSON, PHOTO, PERSON], Verdict.INCONCLUSIVE, (Reason.MIXED,)),
        ([PERSON, PERSON, PERSON[..., [1, 1, 1]]], Verdict.INCONCLUSIVE, (Reason.COLORLESS,)),
        ([0 * PERSON], Verdict.NO_FACE, ()),
    ],
)
def test_a_video_gets_one_verdict(judge, tmp_path, scenes, verdict, reasons):
    frames = [frame for scene in scenes for frame in filmed(scene, 10)]
    result = judge.check_video(write_video(tmp_path / "a.mp4", frames))
    assert (result.verdict, result.reasons) == (verdict, reasons)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.webm", "libvpx")])
def test_a_still_picture_made_into_a_video_is_frozen(judge, tmp_path, name, codec):
    result = judge.check_video(write_video(tmp_path / name, [PERSON] * 40, codec, bit_rate=200_000))
    assert result.reasons == (Reason.FROZEN,)
