"""Model-labelled faces: YuNet supplies the boxes and points that the finder learns."""

import logging
import zlib
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from fsad_edge.frame import Box
from fsad_edge.training.arrays import Floats, Image, read_bgr
from fsad_edge.training.data.cache import FileCache

log = logging.getLogger(__name__)

# A face is one row: its box, five points (x, y) and its score.
BOX, POINTS, SCORE, COLUMNS = slice(0, 4), slice(4, 14), 14, 15
DOUBTFUL = 0.3  # from here up a detection is never used as background
CERTAIN = 0.6  # from here up it is a face
LONG_SIDE = 384
CLOSE_UP_SIDE = 96


def label_faces(paths: Sequence[Path], yunet: Path, work: Path) -> dict[Path, Floats]:
    checksum = zlib.crc32(yunet.read_bytes())
    detector = cv2.FaceDetectorYN.create(str(yunet), "", (32, 32), DOUBTFUL)

    def detect(image: Image, long_side: int, margin: int) -> Floats:
        scale = long_side / max(image.shape[:2])
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        small = cv2.copyMakeBorder(small, margin, margin, margin, margin, cv2.BORDER_CONSTANT)
        detector.setInputSize(small.shape[1::-1])
        found = detector.detect(small)[1]
        faces = np.zeros((0, COLUMNS)) if found is None else found.astype(float)
        faces[:, :2] -= margin
        faces[:, POINTS] -= margin
        faces[:, :SCORE] /= scale
        return faces

    def find(image: Image) -> Floats:
        # Small pictures are mostly close-ups, which YuNet sees best shrunk and with a margin.
        if max(image.shape[:2]) <= 256:
            faces = detect(image, CLOSE_UP_SIDE, 16)
            if (faces[:, SCORE] >= CERTAIN).any():
                return faces
        return detect(image, LONG_SIDE, 0)

    labelled = {}
    with FileCache(work / f"yunet-{checksum:08x}.sqlite") as cache:
        for path in tqdm(paths, desc="labelling faces", disable=None, leave=False):
            try:
                if (rows := cache.get(key := cache.key(path))) is None:
                    cache.put({key: (rows := find(read_bgr(path)).astype(np.float32))})
                labelled[path] = rows.reshape(-1, COLUMNS)
            except (OSError, ValueError) as error:
                log.warning("left out: %s", error)
    return labelled


def box_of(face: Floats) -> Box:
    x, y, width, height = face[BOX].tolist()
    return x, y, width, height
