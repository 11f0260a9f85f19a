"""The LBP model beside the same recipe in OpenCV, scikit-image and scikit-learn, on one core.

DATA is NUAA, and YUNET the file that OpenCV finds faces with. Neither side denoises.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np
from skimage.feature import local_binary_pattern
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from fsad_edge import Detector
from fsad_edge.captures import Capture
from fsad_edge.training.classical.features import LBP_SIZE
from fsad_edge.training.data.protocols import Protocol, evenly, split
from fsad_edge.training.data.sets import open_data
from speed import milliseconds

BINS, CHECKS = 59, 50
FINDER_SIDES = 640, 320, 160  # as most people run it, down to the least that finds these faces
TRAIN = """
import sys
from fsad_edge.bench.probe import peak_megabytes
from fsad_edge.cli import main
main(sys.argv[1:], standalone_mode=False)
print(peak_megabytes())
"""


class Usual:
    def __init__(self, yunet: Path, side: int) -> None:
        self.finder, self.side = cv2.FaceDetectorYN.create(str(yunet), "", (side, side), 0.6), side

    def features(self, bgr: Any) -> Any:
        scale = self.side / max(bgr.shape)
        small = cv2.resize(bgr, None, fx=scale, fy=scale)
        self.finder.setInputSize(small.shape[1::-1])
        if (faces := self.finder.detect(small)[1]) is None:
            return None
        x, y, width, height = (faces[0, :4] / scale).clip(0).astype(int)
        face = cv2.resize(
            bgr[y : y + height, x : x + width], (LBP_SIZE, LBP_SIZE), interpolation=cv2.INTER_AREA
        )
        planes = cv2.split(cv2.cvtColor(face, cv2.COLOR_BGR2YCrCb))
        codes = [local_binary_pattern(plane, 8, 1, "nri_uniform").astype(int) for plane in planes]
        return np.sqrt(np.hstack([np.bincount(c.ravel(), minlength=BINS) / c.size for c in codes]))

    def train(self, train: Sequence[Capture], validation: Sequence[Capture]) -> None:
        def measured(captures: Sequence[Capture]) -> tuple[Any, Any]:
            pairs = [(self.features(cv2.imread(str(c.path))), c.live) for c in captures]
            rows, live = zip(*(pair for pair in pairs if pair[0] is not None), strict=True)
            return np.array(rows), np.array(live)

        (rows, live), (held_rows, held_live) = measured(train), measured(validation)
        self.scaler = StandardScaler().fit(rows)
        members = SVC(C=10), KNeighborsClassifier(3), DecisionTreeClassifier(max_depth=10)
        self.members = [member.fit(self.scaler.transform(rows), live) for member in members]
        self.weights = [m.score(self.scaler.transform(held_rows), held_live) for m in self.members]

    def check(self, bgr: Any) -> float:
        row, (svm, *others) = self.scaler.transform([self.features(bgr)]), self.members
        opinions = [1 / (1 + np.exp(-3 * svm.decision_function(row)[0]))]
        opinions += [member.predict_proba(row)[0, 1] for member in others]
        return float(np.average(opinions, weights=self.weights))


def train_ours(data: Path, limit: int, out: Path) -> tuple[float, float]:
    """Seconds and peak megabytes of the whole command, with nothing cached."""
    options = "--model", "lbp", "--protocol", "random", "--limit", str(limit), "--out", str(out)
    start = time.perf_counter()
    output = subprocess.check_output(
        [sys.executable, "-c", TRAIN, "train", str(data), *options], stderr=subprocess.DEVNULL
    )
    return time.perf_counter() - start, float(output.split()[-1])


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.argument("yunet", type=Path)
@click.option("--files", default=2002, show_default=True)
def main(data: Path, yunet: Path, files: int) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    cv2.setNumThreads(1)
    parts = split([open_data(data)], Protocol("random", limit=files))
    frames = [np.asarray(cv2.imread(str(c.path))) for c in evenly(parts.test, CHECKS)]
    start = time.perf_counter()
    subprocess.run(
        [
            sys.executable,
            "-c",
            "import cv2, skimage.feature._texture, sklearn.svm, sklearn.neighbors, sklearn.tree",
        ],
        check=True,
    )
    imports = time.perf_counter() - start
    with tempfile.TemporaryDirectory() as folder:
        for limit in (1200, 12_000, files):
            seconds, memory = train_ours(data, limit, out := Path(folder, f"{limit}.onnx"))
            print(f"fsad train on {limit} files: {seconds:.1f} s, {memory:.0f} MB")
        detector = Detector(out)
    print(
        "\n| OpenCV's finder at | Training, s | Ours | Ratio | Check, ms | Ours | Ratio |\n|"
        + " --- |" * 7
    )
    for side in FINDER_SIDES:
        usual, start = Usual(yunet, side), time.perf_counter()
        usual.train(parts.train, parts.validation)
        took = imports + time.perf_counter() - start
        found = [frame for frame in frames if usual.features(frame) is not None]
        checks = usual.check, detector.check
        theirs, ours = np.median([[milliseconds(c, found) for c in checks] for _ in range(5)], 0)
        print(
            f"| {side} px | {took:.1f} | {seconds:.1f} | {took / seconds:.1f}x "
            f"| {theirs:.1f} | {ours:.2f} | {theirs / ours:.0f}x |"
        )


if __name__ == "__main__":
    main()
