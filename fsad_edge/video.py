"""Decoding video files into Frames that view the decoder's own planes."""

import math
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, cast

import av
import av.filter
import numpy as np
from av.stream import Discard

from fsad_edge.frame import TimedFrame
from fsad_edge.runtime import cores

# Playlists and URLs are left out: they could make FFmpeg read other files or the network.
OPTIONS = {"format_whitelist": "mov,matroska,avi", "protocol_whitelist": "file"}
# Before PyAV 19, the newest for some Pythons, a title that is not UTF-8 refuses the file.
LENIENT: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__ < "19" else {}
MAX_THREADS = 16
SLACK = 0.5  # seconds by which a whole file's header may overstate its length
# FFmpeg's codes
UNKNOWN_LENGTH = 2**30
BT709, FULL_RANGE = 1, 2
DIRECT_MATRICES = (BT709, 2, 5, 6)  # the others here are BT.601, which "unspecified" stands for
HDR_TRANSFERS = (16, 18)  # PQ and HLG
TO_SDR = "out_primaries=bt709:out_transfer=bt709:intent=relative_colorimetric"


class DamagedVideoWarning(UserWarning):
    """A video is truncated or has broken frames. Those that could be read are still given."""


class Video:
    """An open file, to be read once. `start` and `end` bound the frames it has, in seconds."""

    def __init__(self, path: str | os.PathLike[str], rotation: int | None = None) -> None:
        """`rotation` stands in for the file's own."""
        self.path, self._rotation = Path(path), rotation
        self.path.open("rb").close()  # for the system's own word on a missing or locked file
        try:
            self._file = av.open(f"file:{self.path}", container_options=OPTIONS, **LENIENT)
        except av.FFmpegError as error:
            raise ValueError(
                f"expected an MP4, MOV, WebM or AVI video in {self.path}, got a file that is "
                "none of these, or that was cut off before its index"
            ) from error
        stream = self._file.streams.best("video")
        if not isinstance(stream, av.VideoStream) or not stream.codec_context:
            raise ValueError(f"expected a video stream with a known codec in {self.path}, got none")
        self._stream, self._unit = stream, float(stream.time_base or 1)
        stream.codec_context.thread_type = "AUTO"
        # FFmpeg's own choice is one more, and each thread decodes a frame past the one wanted.
        stream.codec_context.thread_count = min(cores(), MAX_THREADS)
        self._tick = 1 / float(stream.guessed_rate or 30)
        self._tone_mapping: av.filter.Graph | None = None
        self._has_warned = False
        self._is_avi = self._file.format.name == "avi"
        self.start = (stream.start_time or 0) * self._unit
        self._read_only(stream)
        self.end = self._find_end()

    def __enter__(self) -> "Video":
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def frames(self, every: int = 1) -> Iterator[TimedFrame]:
        self._seek(self.start - SLACK)
        for index, (time, picture) in enumerate(self._decoded(lambda _: True)):
            if index % every == 0:
                yield self._viewed(time, picture)

    def frames_at(self, times: Sequence[float], slack: float) -> Iterator[TimedFrame]:
        """The frames at rising `times`, or if each has a keyframe within `slack` before, those."""
        # AVI's index goes by the order of storage, in which a keyframe comes a few frames early.
        entries = [time - 4 * self._tick * self._is_avi for time in times]
        keyframes = self._keyframes_before(entries)
        if all(0 <= time - key < slack for time, key in zip(times, keyframes, strict=True)):
            times = keyframes
        earliest = position = entered = -math.inf
        pictures: Iterator[tuple[float, av.VideoFrame]] = iter(())

        def is_due(time: float) -> bool:
            return time > earliest

        for target, entry, keyframe in zip(times, entries, keyframes, strict=True):
            earliest = target + self._unit / 2 - self._tick
            if is_due(position):
                continue  # the last frame given is still showing
            if keyframe > max(position, entered):
                entered = keyframe
                self._seek(entry if keyframe > self.start else self.start - SLACK)
                pictures = self._decoded(is_due)
            for position, picture in pictures:
                if is_due(position):
                    yield self._viewed(position, picture)
                    break

    def _read_only(self, *streams: av.stream.Stream) -> None:
        """Otherwise FFmpeg reads the sound too, only for it to be dropped."""
        for stream in self._file.streams:
            stream.discard = Discard.default if stream in streams else Discard.all

    def _seek(self, time: float) -> None:
        """To the last keyframe up to `time`, or if there is none, to the first."""
        for backward in (True, False):
            with suppress(av.FFmpegError):
                self._file.seek(round(time / self._unit), stream=self._stream, backward=backward)
                return

    def _packets(self, *streams: av.stream.Stream) -> Iterator[tuple[float, "av.Packet[Any]"]]:
        try:
            for packet in self._file.demux(*streams):
                if packet.is_corrupt:
                    self._warn("is truncated or damaged")
                elif packet.size:
                    stamp = packet.dts if packet.pts is None else packet.pts
                    yield self._seconds(stamp, packet), packet
        except av.FFmpegError as error:
            self._warn(f"cannot be read to its end ({error.strerror})")

    def _seconds(self, ticks: int | None, packet: "av.Packet[Any]") -> float:
        """In whole numbers and one division: a Fraction's arithmetic costs more than demuxing."""
        unit = packet.time_base
        return ticks * unit.numerator / unit.denominator if ticks and unit else 0.0

    def _keyframes_before(self, times: Sequence[float]) -> list[float]:
        """From the last time back, so that one seek serves all those that share a keyframe."""
        keyframes, keyframe = [], math.inf
        for time in reversed(times):
            if keyframe > time:
                self._seek(time)
                keyframe = next((stamp for stamp, _ in self._packets(self._stream)), self.start)
            keyframes.append(keyframe)
        return keyframes[::-1]

    def _find_end(self) -> float:
        """Headers cannot be trusted: browsers write no length, and a cut file keeps its own."""
        claimed = (self._file.duration or 0) / av.time_base
        if self._is_avi:  # here FFmpeg scales the length to the file's size
            claimed = self._stream.frames % UNKNOWN_LENGTH * self._unit
        for time in (self.start + claimed - SLACK, self.start - SLACK):
            self._seek(time)
            stamps = (stamp for stamp, _ in self._packets(self._stream))
            if (end := max(stamps, default=-math.inf) + self._tick) > -math.inf:
                if end < claimed - SLACK:
                    self._check_length(time, claimed)
                return end
        raise ValueError(f"expected frames in {self.path}, got none")

    def _check_length(self, since: float, claimed: float) -> None:
        """The sound, or a last frame that stays, may rightly outlast the pictures' times."""
        self._read_only(*self._file.streams)
        self._seek(since)
        ends = (stamp + self._seconds(packet.duration, packet) for stamp, packet in self._packets())
        if (end := max(ends, default=0)) < claimed - SLACK:
            self._warn(f"is truncated: it has {end:.1f} of its {claimed:.1f} s")
        self._read_only(self._stream)

    def _decoded(self, is_wanted: Callable[[float], bool]) -> Iterator[tuple[float, av.VideoFrame]]:
        """Frames that are not wanted may be left out. AVI stores no times, so it counts frames."""
        time = None
        for stamp, packet in chain(self._packets(self._stream), [(math.inf, None)]):
            time = stamp - self._tick if time is None else time
            is_needed = self._is_avi or is_wanted(stamp)
            self._stream.codec_context.skip_frame = "DEFAULT" if is_needed else "NONREF"
            for picture in self._decode(packet):
                is_timed = picture.pts is not None and not self._is_avi
                time = (picture.pts or 0) * self._unit if is_timed else time + self._tick
                yield time, picture

    def _decode(self, packet: "av.Packet[Any] | None") -> list[av.VideoFrame]:
        try:
            return self._stream.codec_context.decode(packet)
        except av.FFmpegError:
            self._warn("has damaged frames")
            return []

    def _warn(self, problem: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            warnings.warn(f"{self.path} {problem}", DamagedVideoWarning, stacklevel=2)

    def _viewed(self, time: float, picture: av.VideoFrame) -> TimedFrame:
        own_rotation = round(-picture.rotation / 90) * 90 % 360
        rotation = own_rotation if self._rotation is None else self._rotation
        name = picture.format.name
        if (
            name in ("yuv420p", "yuvj420p")
            and picture.colorspace in DIRECT_MATRICES
            and picture.width % 2 == picture.height % 2 == 0
        ):
            is_full = name == "yuvj420p" or picture.color_range == FULL_RANGE
            frame = TimedFrame.from_planes(
                *(
                    np.ndarray(
                        (p.height, p.width), np.uint8, cast(Any, p), strides=(p.line_size, 1)
                    )
                    for p in picture.planes
                ),
                rotation=rotation,
                color_range="full" if is_full else "limited",
                matrix="bt709" if picture.colorspace == BT709 else "bt601",
            )
        else:
            try:
                if picture.color_trc in HDR_TRANSFERS:
                    picture = self._tone_mapped(picture)
                frame = TimedFrame(picture.to_ndarray(format="rgb24"), "rgb", rotation=rotation)
            except av.FFmpegError as error:
                raise ValueError(f"FFmpeg cannot convert the colours of {self.path}") from error
        frame.time = time - self.start
        return frame

    def _tone_mapped(self, picture: av.VideoFrame) -> av.VideoFrame:
        """Read as if it were SDR, a phone's HDR is as pale as a print."""
        if self._tone_mapping is None:
            graph = self._tone_mapping = av.filter.Graph()
            graph.link_nodes(
                graph.add_buffer(template=self._stream),
                graph.add("scale", TO_SDR),
                graph.add("format", "rgb24"),
                graph.add("buffersink"),
            ).configure()
        self._tone_mapping.push(picture)
        return cast(av.VideoFrame, self._tone_mapping.pull())
