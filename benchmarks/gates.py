"""How many live frames of each camera in DATA the gates refuse, and how many show no face."""

from collections import Counter, defaultdict

import click

from fsad_edge import Detector, Result, Verdict
from fsad_edge.captures import TEST
from fsad_edge.files import is_video
from fsad_edge.training.data.sets import open_data


@click.command(help=__doc__)
@click.argument("data", nargs=-1, required=True)
def main(data: tuple[str, ...]) -> None:
    detector = Detector()
    cameras: dict[str, list[Result]] = defaultdict(list)
    for source in data:
        for capture in open_data(source).captures:
            if capture.live and capture.part != TEST and not is_video(capture.path):
                cameras[capture.camera].append(detector.check(capture.path))
    print("| Camera | Live frames | Refused | No face | Reasons |\n|" + " --- |" * 5)
    for camera, results in cameras.items():
        verdicts = Counter(result.verdict for result in results)
        shares = (verdicts[v] / len(results) for v in (Verdict.INCONCLUSIVE, Verdict.NO_FACE))
        reasons = Counter(reason for result in results for reason in result.reasons)
        listed = ", ".join(f"{reason} {count}" for reason, count in reasons.most_common())
        print(
            f"| {camera} | {len(results)} | {' | '.join(f'{s:.1%}' for s in shares)} | {listed} |"
        )


if __name__ == "__main__":
    main()
