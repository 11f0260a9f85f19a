import warnings

import av
import cv2
import numpy as np
import pytest

from fsad_edge import ops, sample_frames
from fsad_edge.video import DamagedVideoWarning
from samples import PORTRAIT, head
from videos import numbered, write_video

pytestmark = pytest.mark.filterwarnings("error::fsad_edge.video.DamagedVideoWarning")

KINDS = [
    ("a.mp4", "libx264"),
    ("a.MOV", "libx265"),
    ("a.webm", "libvpx"),
    ("a.avi", "mpeg4"),
    ("ä b:.avi", "libx264"),
]


def indices(frames):
    return [round(ops.quality(frame, (0, 0, 96, 32)).brightness / 2) for frame in frames]


def error_of(path, image):
    (frame,) = sample_frames(path, 1)
    return np.abs(ops.convert(frame, "bgr").astype(int) - image).mean()


@pytest.mark.parametrize(("name", "codec"), KINDS)
def test_each_container_gives_the_frames_asked_for(tmp_path, name, codec):
    path = write_video(tmp_path / name, numbered(100), codec, gop_size=30)
    assert indices(sample_frames(path)) == pytest.approx(range(2, 100, 5), abs=5)
    assert indices(sample_frames(path, every=7)) == pytest.approx(range(0, 100, 7), abs=1)
    assert indices(sample_frames(path, 3, every=2)) == pytest.approx([0, 2, 4], abs=1)


def test_dense_keyframes_stand_in_unless_exact(tmp_path):
    path = write_video(tmp_path / "a.mp4", numbered(100), gop_size=10)
    assert [round(30 * f.time) for f in sample_frames(path, 4)] == [10, 30, 60, 80]
    assert [round(30 * f.time) for f in sample_frames(path, 4, exact=True)] == [12, 37, 62, 87]


@pytest.mark.parametrize("length", [1, 7])
def test_short_video_gives_each_frame_once(tmp_path, length):
    path = write_video(tmp_path / "a.mp4", numbered(length))
    assert [round(30 * frame.time) for frame in sample_frames(path)] == list(range(length))


@pytest.mark.parametrize("codec", ["mpeg4", "libx264"])
def test_avi_with_reordered_frames_gives_none_twice(tmp_path, codec):
    path = write_video(tmp_path / "a.avi", numbered(36), codec, max_b_frames=2, gop_size=12)
    chosen = indices(sample_frames(path, exact=True))
    assert len(set(chosen)) == len(chosen) >= 19


def test_spread_is_even_in_time_when_the_rate_varies(tmp_path):
    times = [10 * i for i in range(90)] + [1000 + 100 * i for i in range(30)]
    path = write_video(tmp_path / "a.mkv", numbered(120), times=times)
    chosen = [frame.time for frame in sample_frames(path, 4, exact=True)]
    assert chosen == pytest.approx([0.5, 1.5, 2.5, 3.5], abs=0.1)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_rotation_is_honoured(tmp_path, turns):
    image = head()[:160]
    path = write_video(tmp_path / "a.mov", [np.rot90(image, turns)], rotation=90 * turns)
    assert error_of(path, image) < 4


@pytest.mark.parametrize(
    "settings",
    [
        {"colorspace": 1},
        {"colorspace": 1, "color_range": 2},
        {"colorspace": 6, "color_range": 2},
        {"pix_fmt": "yuv444p", "colorspace": 1},
        {"codec": "libx265", "pix_fmt": "yuv420p10le", "colorspace": 9},
    ],
    ids=str,
)
def test_colours_survive(tmp_path, settings):
    image = np.full((64, 64, 3), (40, 90, 220), np.uint8)
    assert error_of(write_video(tmp_path / "a.mp4", [image], **settings), image) < 4


def test_hdr_is_mapped_to_ordinary_colours(tmp_path):
    # BT.709's (R, G, B) = (200, 130, 100), a skin tone, in BT.2020 and HLG by ITU-R BT.2408.
    hlg = np.full((64, 64, 3), (88, 120, 157), np.uint8)
    tags = {"pix_fmt": "yuv420p10le", "colorspace": 9, "color_primaries": 9, "color_trc": 18}
    path = write_video(tmp_path / "a.mov", [hlg], "libx265", **tags)
    assert error_of(path, (100, 130, 200)) < 10


def test_sharpest_frames_are_picked_and_repeats_dropped(tmp_path, portrait):
    scenes = [portrait, portrait, portrait[::-1]]
    images = [
        scene if index == sharp else cv2.GaussianBlur(scene, (0, 0), 1)
        for scene, sharp in zip(scenes, (3, 1, 4), strict=True)
        for index in range(6)
    ]
    frames = sample_frames(write_video(tmp_path / "a.mp4", images), 3, sharpest=True)
    assert [round(30 * frame.time) for frame in frames] == [3, 16]


@pytest.mark.parametrize(("name", "codec"), [KINDS[0], *KINDS[2:4]])
def test_truncated_video_gives_what_it_has_and_says_so(tmp_path, name, codec):
    path = write_video(tmp_path / name, numbered(100), codec, gop_size=10)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.warns(DamagedVideoWarning, match="truncated"):
        chosen = indices(sample_frames(path, 10))
    assert len(chosen) >= 9
    assert chosen == sorted(chosen)
    assert 30 < chosen[-1] < 60


def test_a_title_that_is_not_utf8_does_no_harm(tmp_path):
    path = write_video(tmp_path / "a.avi", numbered(3), "mpeg4")
    path.write_bytes(path.read_bytes().replace(b"Lavf", b"Caf\xe9"))
    assert len(list(sample_frames(path))) == 3


def test_a_cut_just_before_the_end_is_noticed(tmp_path):
    path = write_video(tmp_path / "a.mp4", numbered(100))
    path.write_bytes(path.read_bytes()[:-3000])
    with pytest.warns(DamagedVideoWarning):
        assert len(list(sample_frames(path))) == 20


def test_damage_never_raises_anything_but_value_error(tmp_path):
    whole = write_video(tmp_path / "a.mp4", numbered(30), gop_size=10).read_bytes()
    random, read = np.random.default_rng(0), 0
    for _ in range(40):
        damaged = np.frombuffer(whole, np.uint8).copy()
        damaged[random.integers(0, 2500, 6)] = random.integers(0, 256, 6)
        (path := tmp_path / "b.mp4").write_bytes(damaged)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                read += bool(list(sample_frames(path, 5)))
            except ValueError as error:
                assert "b.mp4" in str(error)
    assert read


def test_what_is_no_video_is_refused_at_the_call(tmp_path):
    write_video(tmp_path / "real.mp4", numbered(3))
    (playlist := tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile real.mp4\n")
    (empty := tmp_path / "empty.mp4").touch()
    for path in (playlist, empty, PORTRAIT):
        with pytest.raises(ValueError, match="expected an MP4"):
            sample_frames(path)
    with pytest.raises(FileNotFoundError):
        sample_frames(tmp_path / "gone.mp4")


@pytest.mark.parametrize(
    "arguments", [{"count": 0}, {"count": 2.5}, {"every": -1}, {"every": 2, "sharpest": True}]
)
def test_bad_argument_is_refused(arguments):
    with pytest.raises(ValueError, match="expected"):
        sample_frames("a.mp4", **arguments)


@pytest.mark.parametrize("name", ["a.mkv", "a.mov"])
def test_sound_that_outlasts_the_pictures_is_no_truncation(tmp_path, name):
    silent = write_video(tmp_path / "silent.mp4", numbered(30), gop_size=10)
    with av.open(str(silent)) as source, av.open(str(tmp_path / name), "w") as file:
        pictures = file.add_stream_from_template(source.streams.video[0])
        sound = file.add_stream("pcm_s16le", rate=8000, layout="mono")
        for packet in source.demux():
            if packet.size:
                packet.stream = pictures
                file.mux(packet)
        for tenth in range(30):
            quiet = av.AudioFrame.from_ndarray(np.zeros((1, 800), np.int16), "s16", "mono")
            quiet.sample_rate, quiet.pts = 8000, 800 * tenth
            file.mux(sound.encode(quiet))
    assert len(list(sample_frames(tmp_path / name, every=1))) == 30
    assert indices(sample_frames(tmp_path / name, 3, exact=True)) == pytest.approx(
        [5, 15, 25], abs=1
    )
