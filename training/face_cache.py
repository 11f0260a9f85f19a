"""Faces are found once for each picture and kept on disk."""

import logging
import os
import sqlite3
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from tqdm import tqdm

from fsad_edge import boxes
from fsad_edge.files import write_atomically
from fsad_edge.finder import DEFAULT_FINDER, Finder
from fsad_edge.frame import Box, Frame
from fsad_edge.training.arrays import Floats, Image, read_bgr

log = logging.getLogger(__name__)

# A face is one row: its box, five points (x, y) and its score.
BOX, POINTS, SCORE, COLUMNS = slice(0, 4), slice(4, 14), 14, 15


def find_faces(
    paths: Sequence[Path], find: Callable[[Image], Floats], cache: Path
) -> dict[Path, Floats]:
    """The faces of each readable picture. `cache` must be particular to `find`."""
    cache.parent.mkdir(parents=True, exist_ok=True)
    found = {}
    with closing(sqlite3.connect(cache, timeout=60, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode=WAL")
        database.execute("PRAGMA synchronous=NORMAL")
        database.execute("CREATE TABLE IF NOT EXISTS faces (file TEXT PRIMARY KEY, rows BLOB)")
        for path in tqdm(paths, desc="finding faces", disable=None, leave=False):
            try:
                status = path.stat()
                key = f"{path.resolve().as_uri()} {status.st_size} {status.st_mtime_ns}"
                row = database.execute("SELECT rows FROM faces WHERE file=?", (key,)).fetchone()
                if row is None:
                    row = (find(read_bgr(path)).astype(np.float32).tobytes(),)
                    database.execute("INSERT OR REPLACE INTO faces VALUES (?, ?)", (key, *row))
            except (OSError, ValueError) as error:
                log.warning("left out: %s", error)
                continue
            found[path] = np.frombuffer(row[0], np.float32).reshape(-1, COLUMNS)
    return found


def largest_faces(paths: Sequence[Path], finder: Path | None, work: Path) -> dict[Path, Box]:
    """The box that `Detector.check` would judge in each picture. Those with none are listed."""
    folder = finder or DEFAULT_FINDER
    search = Finder(folder)
    checksum = zlib.crc32(b"".join(file.read_bytes() for file in sorted(folder.glob("*.onnx"))))

    def find(image: Image) -> Floats:
        frame = Frame(image)
        rows = [
            [*boxes.visible_pixels(face.box, frame), *np.ravel(face.points), face.score]
            for face in search.find(frame, at_least=1)[:1]
        ]
        return np.array(rows, np.float32)

    found = find_faces(paths, find, work / f"finder-{checksum:08x}.sqlite")
    largest = {path: box_of(rows[0]) for path, rows in found.items() if len(rows)}
    left_out = [os.fsencode(path) + b"\n" for path in paths if path not in largest]
    write_atomically(listing := work / "left-out.txt", b"".join(left_out))
    if left_out:
        log.warning("%d pictures are unreadable or show no face: see %s", len(left_out), listing)
    return largest


def box_of(face: Floats) -> Box:
    x, y, width, height = face[BOX].tolist()
    return x, y, width, height
