"""Finding the faces of a data set once, and measuring them in the same pass if asked."""

import logging
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from fsad_edge import boxes
from fsad_edge.captures import Capture
from fsad_edge.files import write_atomically
from fsad_edge.finders import open_finder
from fsad_edge.finders.cascade import DEFAULT_FINDER
from fsad_edge.frame import Box, Frame
from fsad_edge.runtime import ModelError, cores
from fsad_edge.training.arrays import Floats
from fsad_edge.training.data.cache import FileCache
from fsad_edge.training.data.frames import frame_at, frames_of
from fsad_edge.training.data.protocols import require_both

log = logging.getLogger(__name__)

CHUNK = 64  # files between writes to the cache
MAX_THREADS = 16


class Sample(NamedTuple):
    """The face that `Detector.check` would judge in one frame of a capture."""

    capture: Capture
    place: int
    box: Box

    def frame(self) -> Frame:
        return frame_at(self.capture, self.place)


@dataclass(frozen=True)
class Measure:
    """Numbers to take from each face. `name` must change whenever they would."""

    name: str
    take: Callable[[Frame, Box], Floats]


class FaceSearch:
    """`left_out` gathers the files that gave no face, each with the reason."""

    def __init__(self, finder: str | None, work: Path) -> None:
        self._finder, self._work = open_finder(finder), work
        source = Path(finder or DEFAULT_FINDER)
        files = sorted(source.glob("*.onnx")) if source.is_dir() else [source] * source.is_file()
        identity = b"".join(file.read_bytes() for file in files) or str(finder).encode()
        self._name = f"faces-{zlib.crc32(identity):08x}"
        self.left_out: dict[Path, str] = {}

    def samples(self, captures: Sequence[Capture]) -> list[Sample]:
        return [sample for sample, _ in self.measured(captures, None)]

    def parts(
        self,
        train: Sequence[Capture],
        validation: Sequence[Capture],
        measure: Measure | None = None,
    ) -> list[list[tuple[Sample, Floats]]]:
        """The faces of each, which must show both classes. It reports all left out so far."""
        parts = [list(self.measured(captures, measure)) for captures in (train, validation)]
        self._report()
        for part, use in zip(parts, ("train on", "validate on"), strict=True):
            require_both([sample.capture for sample, _ in part], use)
        return parts

    def measured(
        self, captures: Sequence[Capture], measure: Measure | None
    ) -> Iterator[tuple[Sample, Floats]]:
        with ExitStack() as stack:
            names = [self._name, *([f"{self._name}-{measure.name}"] if measure else [])]
            caches = [stack.enter_context(FileCache(self._work / f"{n}.sqlite")) for n in names]
            pool = stack.enter_context(ThreadPoolExecutor(min(cores(), MAX_THREADS)))
            bar = stack.enter_context(
                tqdm(desc="finding faces", total=len(captures), disable=None, leave=False)
            )
            for start in range(0, len(captures), CHUNK):
                jobs = [_Job(capture, caches) for capture in captures[start : start + CHUNK]]
                fresh = [job for job in jobs if job.is_missing]
                list(pool.map(lambda job: self._compute(job, measure), fresh))
                for index, cache in enumerate(caches):
                    cache.put({job.key: job.found[index] for job in fresh if not job.error})
                for job in jobs:
                    yield from self._results(job)
                bar.update(len(jobs))

    def _report(self) -> None:
        listing = self._work / "left-out.txt"
        lines = (f"{path}\t{reason}\n" for path, reason in self.left_out.items())
        write_atomically(listing, os.fsencode("".join(lines)))
        if self.left_out:
            faceless = sum(reason == "no face" for reason in self.left_out.values())
            unreadable = len(self.left_out) - faceless
            log.warning(
                "left out %d faceless and %d unusable files: see %s",
                faceless,
                unreadable,
                listing,
            )

    def _compute(self, job: "_Job", measure: Measure | None) -> None:
        known = None if job.cached[0] is None else dict(_faces(job.cached[0]))
        rows, numbers = [], []
        try:
            for place, frame in frames_of(job.capture):
                if box := self._largest(frame) if known is None else known.get(place):
                    rows.append([place, *box])
                    if measure:
                        numbers.append(measure.take(frame, box))
        except ModelError:
            raise
        except (OSError, ValueError) as error:
            job.error = str(error)
        job.found = [np.array(rows, np.float32).ravel(), np.array(numbers, np.float32).ravel()]

    def _largest(self, frame: Frame) -> Box | None:
        faces = self._finder.find(frame, at_least=1)
        return boxes.visible_pixels(faces[0].box, frame) if faces else None

    def _results(self, job: "_Job") -> Iterator[tuple[Sample, Floats]]:
        if job.error or not (faces := _faces(job.found[0])):
            self.left_out[job.capture.path] = job.error or "no face"
            return
        for (place, box), row in zip(faces, job.found[-1].reshape(len(faces), -1), strict=True):
            yield Sample(job.capture, place, box), row


class _Job:
    """One capture's faces, then their numbers."""

    def __init__(self, capture: Capture, caches: Sequence[FileCache]) -> None:
        self.capture, self.error = capture, ""
        self.cached: list[Floats | None] = []
        try:
            self.key = FileCache.key(capture.path)
        except OSError as error:
            self.error = str(error)
        else:
            self.cached = [cache.get(self.key) for cache in caches]
        self.found = [numbers for numbers in self.cached if numbers is not None]
        self.is_missing = len(self.found) < len(self.cached)


def _faces(rows: Floats) -> list[tuple[int, Box]]:
    return [(int(place), (x, y, w, h)) for place, x, y, w, h in rows.reshape(-1, 5).tolist()]
