"""Cross-database and cross-device matrices: train on each, and test on every one."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from fsad_edge import Detector, seen
from fsad_edge.captures import TEST
from fsad_edge.training import models
from fsad_edge.training.data.protocols import Protocol, Split, assigned, split
from fsad_edge.training.data.sets import DataSet
from fsad_edge.training.evaluation.scoring import score, trials_of
from fsad_edge.training.run import Recipe, Run

log = logging.getLogger(__name__)


def splits_by_database(sets: Sequence[DataSet], protocol: Protocol) -> dict[str, Split]:
    names = [data.name for data in sets]
    if len(set(names)) < len(names):
        names = [str(data.root) for data in sets]
    return {name: split([data], protocol) for name, data in zip(names, sets, strict=True)}


def splits_by_device(sets: Sequence[DataSet], protocol: Protocol) -> dict[str, Split]:
    """People are dealt out once for all devices, so that no cell tests on one it learnt from."""
    splits = {}
    for data in sets:
        is_grouped = all(c.subject for c in data.captures) or any(c.part for c in data.captures)
        whole = (
            protocol if is_grouped or protocol.name != "auto" else replace(protocol, name="blocks")
        )
        name, captures = assigned(data, whole)
        for camera in sorted({capture.camera for capture in captures}):
            own = replace(data, captures=[c for c in captures if c.camera == camera])
            label = camera if len(sets) == 1 or camera == data.name else f"{data.name}/{camera}"
            try:
                splits[label] = split([own], protocol, dealt_by=name)
            except ValueError as error:
                log.warning("left out %s: %s", camera, error)
    return splits


def hter_matrix(splits: dict[str, Split], recipe: Recipe, run: Run) -> dict[str, dict[str, float]]:
    """By what was trained on, then by what was tested on. Each threshold is its row's own."""
    if len(splits) < 2:
        raise ValueError(f"expected two or more to compare, got {list(splits)}")
    if untested := [name for name, parts in splits.items() if not parts.test]:
        raise ValueError(f"expected a {TEST} part in each, and {untested[0]} is too small for one")
    marks = {c: seen.of_file(c.path) for parts in splits.values() for c in parts.test}
    for name, parts in splits.items():
        if shared := [capture.path for capture, mark in marks.items() if mark in parts.learnt]:
            raise ValueError(f"{shared[0]} is to be tested on, but {name} trains on the same file")
        tested = (c.subject for other in splits.values() for c in other.test if c.subject)
        if namesakes := {s for s in tested if seen.of_person("", s) in parts.learnt}:
            log.warning("%s trains on names that are tested too: %s", name, sorted(namesakes))
    rows = {}
    for index, (name, parts) in enumerate(splits.items()):
        log.info("training on %s", name)
        models.train(parts, recipe, run, model := run.work / f"matrix-{index + 1}.onnx")
        detector = Detector(model, finder=recipe.finder)
        scores = {column: score(other.test, detector) for column, other in splits.items()}
        rows[name] = {
            column: trials_of(each.frames).rates(detector.threshold)["hter"]
            for column, each in scores.items()
        }
    for error in (error for each in scores.values() for error in each.unreadable.values()):
        log.warning("left out: %s", error)
    return rows
