"""Eight threads on one Detector: the same results as one thread's, and flat memory (Linux)."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from fsad_edge import Detector
from fsad_edge.bench.probe import peak_megabytes
from fsad_edge.files import pictures_in
from fsad_edge.inputs import as_frame
from fsad_edge.training.data.protocols import evenly

THREADS, FRAMES, READINGS = 8, 50, 5


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.option("--checks", default=200_000, show_default=True)
def main(data: Path, checks: int) -> None:
    detector, frames = Detector(), [as_frame(p) for p in evenly(list(pictures_in(data)), FRAMES)]
    expected, each = [detector.check(frame) for frame in frames], checks // THREADS // READINGS

    def differences(start: int) -> int:
        places = (index % len(frames) for index in range(start, start + each))
        return sum(detector.check(frames[place]) != expected[place] for place in places)

    with ThreadPoolExecutor(THREADS) as pool:
        for reading in range(1, READINGS + 1):
            wrong = sum(pool.map(differences, range(THREADS)))
            print(
                f"{reading * each * THREADS} checks: {wrong} differ, peak {peak_megabytes():.1f} MB"
            )


if __name__ == "__main__":
    main()
