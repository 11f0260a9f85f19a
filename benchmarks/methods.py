"""Every method of both papers on NUAA, under two splits, and on the cameras in DEV."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import click
import numpy as np

from fsad_edge import Detector, Reason, Verdict
from fsad_edge.captures import Capture
from fsad_edge.cli.training_options import CLASSICAL, PLAIN
from fsad_edge.metrics import Trials
from fsad_edge.training import models, plain_networks, scorers
from fsad_edge.training.arrays import Floats
from fsad_edge.training.classical import train as classical
from fsad_edge.training.classical.features import features_for
from fsad_edge.training.data.faces import FaceSearch, Sample
from fsad_edge.training.data.protocols import Protocol, Split, evenly, limited, split
from fsad_edge.training.data.sets import open_data
from fsad_edge.training.evaluation.scoring import score, trials_of
from fsad_edge.training.run import Recipe, Run

CLASSIFIERS = ("svm", "knn", "tree", "vote", "weighted")
PAPER_SAMPLE = 2002
SLOW, SLOW_SAMPLE, SLOW_DEV = ("vgg16-hsv-yuv", "vgg16-ycrcb-luv", "densenet121"), 1600, 300
COMPARED = 20

# A model's name, its rates on each test set, and how far Detector's scores are from training's.
Outcome = tuple[str, list[dict[str, float]], float]


@cache
def embedded() -> Detector:
    return Detector()


@cache
def is_judged(path: Path) -> bool:
    result = embedded().check(path)
    return result.verdict is not Verdict.NO_FACE and set(result.reasons) <= {Reason.SPOOF_NEARBY}


def disagreement(model: Path, samples: Sequence[Sample], scores: Floats) -> float:
    detector = Detector(model)
    checked = np.array([detector.check(s.frame(), s.box).live_score for s in samples], float)
    return float(np.nanmax(abs(checked - scores)))


def classical_outcomes(
    parts: Split, tests: Sequence[list[Capture]], recipe: Recipe, run: Run
) -> Iterator[Outcome]:
    """The five classifiers share their features, so this scores on the training side."""
    search, features = FaceSearch(None, run.work), features_for(recipe, run)
    measure = features.measure()
    train, validation = classical.measured_parts(parts, search, measure)
    measured = [list(search.measured(test, measure)) for test in tests]
    samples, rows = zip(*evenly(measured[0], COMPARED), strict=True)
    for name in CLASSIFIERS:
        own = replace(recipe, classifier=name)
        trained, classifier = classical.fitted(features, train, validation, own, run)
        models.write(trained, parts, own, run, out := run.work / f"{recipe.model}-{name}.onnx")
        rates = []
        for test, faces in zip(tests, measured, strict=True):
            scores = classifier.scores(np.array([row for _, row in faces]))
            known = {s.capture: each for (s, _), each in zip(faces, scores, strict=True)}
            judged = [known.get(c, np.nan) if is_judged(c.path) else np.nan for c in test]
            rates.append(Trials([c.live for c in test], judged).rates(trained.threshold))
        gap = disagreement(out, samples, classifier.scores(np.array(rows)))
        yield f"{recipe.model}, {name}", rates, gap


def network_outcomes(
    parts: Split, tests: Sequence[list[Capture]], recipe: Recipe, run: Run
) -> Iterator[Outcome]:
    search = FaceSearch(None, run.work)
    trained, network = plain_networks.fitted(parts, search, recipe, run)
    models.write(trained, parts, recipe, run, out := run.work / f"{recipe.model}.onnx")
    detector, samples = Detector(out, device="auto"), search.samples(evenly(tests[0], COMPARED))
    rates = [trials_of(score(test, detector).frames).rates(detector.threshold) for test in tests]
    yield recipe.model, rates, disagreement(out, samples, scorers.face_scores(network, samples))


@click.command(help=__doc__)
@click.argument("nuaa", type=Path)
@click.argument("dev", type=Path)
@click.option("--model", "names", multiple=True, default=[*CLASSICAL, *PLAIN])
@click.option("--paper", is_flag=True, help="The second paper's settings, for lbp and vgg16.")
@click.option("--sample", type=int, help="Thin every split to this many files.")
@click.option("--work", type=Path, default="methods.work", show_default=True)
def main(
    nuaa: Path, dev: Path, names: Sequence[str], paper: bool, sample: int | None, work: Path
) -> None:
    data, cameras, run = open_data(nuaa), open_data(dev).captures, Run(work)
    shared = split([data], Protocol("random", limit=sample or PAPER_SAMPLE))
    print(
        "| Model | 80:20 accuracy | 80:20 HTER | Official HTER | dev HTER | Detector differs by |"
    )
    print("|" + " --- |" * 6)
    for name in names:
        is_slow, recipe = name in SLOW, Recipe(name, paper=paper)
        official = split([data], Protocol(limit=sample or (SLOW_SAMPLE if is_slow else None)))
        strangers = limited(cameras, SLOW_DEV if is_slow else None)
        outcomes = classical_outcomes if name in CLASSICAL else network_outcomes
        for (label, (first,), gap), (_, later, other_gap) in zip(
            list(outcomes(shared, [shared.test], recipe, run)),
            outcomes(official, [official.test, strangers], recipe, run),
            strict=True,
        ):
            figures = " | ".join(
                f"{x:.1%}" for x in (first["accuracy"], *(r["hter"] for r in (first, *later)))
            )
            print(f"| {label} | {figures} | {max(gap, other_gap):.0e} |", flush=True)


if __name__ == "__main__":
    main()
