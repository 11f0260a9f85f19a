"""`fsad train --model edge`, and its teacher, `--model dinov2`."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np
import torch
from tqdm import tqdm

from fsad_edge import boxes
from fsad_edge.captures import Capture
from fsad_edge.liveness import LivenessModel
from fsad_edge.metrics import Trials
from fsad_edge.training import scorers
from fsad_edge.training.data.faces import FaceSearch, Sample
from fsad_edge.training.data.protocols import Split
from fsad_edge.training.data.sets import list_pictures
from fsad_edge.training.edge import calibration, network, skin, teacher_network, trunk
from fsad_edge.training.edge.bank import filled_bank
from fsad_edge.training.edge.examples import FACE_PIXELS, Material, Sources
from fsad_edge.training.edge.groups import faces_by_group
from fsad_edge.training.edge.scorer import EdgeScorer
from fsad_edge.training.fitting import Schedule, fit, leave_to_first_process
from fsad_edge.training.layers import Scorer
from fsad_edge.training.models import TRAINERS, Trained
from fsad_edge.training.run import Recipe, Run
from fsad_edge.training.sampling import shuffled

BATCH_SIZE = 32
STEPS = {"edge": 4000, "dinov2": 500}
POOL_SIZE = 1024
USES = 2  # of each example, by default
SKIN_EXAMPLES, WEIGHING_EXAMPLES, ANCHORS = 200_000, 2000, 800
# From 4,000 the threshold varies by 0.01 either way, which only a teacher can afford.
CALIBRATION_EXAMPLES = {"edge": 24_000, "dinov2": 4000}
GROUPS_SHARE = 0.1  # of the skin's examples, at most: they are all live, and none is varied


def train(split: Split, search: FaceSearch, recipe: Recipe, run: Run) -> Trained:
    """Fit the network, then calibrate it and set its threshold on the validation part."""
    # Loaded first, since a mistyped one should not wait for the face search.
    teachers = [LivenessModel(path).description.name for path in recipe.teachers]
    steps = recipe.steps or STEPS[recipe.model]
    grouped = math.ceil(GROUPS_SHARE * _counts(recipe, steps)[1])
    groups = faces_by_group(recipe.groups, search, grouped) if recipe.groups else {}
    material, held_out = materials(split, search, recipe)
    torch.manual_seed(run.seed)
    if recipe.model == "edge":
        scorer = _fit_edge(material, groups.values(), steps, recipe, run, teachers)
        backbone = trunk.BACKBONE
    else:
        scorer, backbone = _fit_teacher(material, steps, run), teacher_network.BACKBONE

    random, most = np.random.default_rng(run.seed), steps * BATCH_SIZE
    varied = islice(held_out.examples(scorer.views, random), CALIBRATION_EXAMPLES[recipe.model])
    hard = calibration.calibrate(scorer, islice(varied, most))
    cameras = [*held_out.live, *held_out.attacks]
    scores = [scorers.face_scores(scorer, camera) for camera in cameras]
    anchors = islice(material.examples(scorer.views, random), min(ANCHORS, most))
    return Trained(
        scorers.graph_of(scorer, anchors),
        scorer.views,
        calibration.choose_threshold(scores[: len(held_out.live)], hard),
        Trials([sample.capture.live for sample in chain(*cameras)], np.concatenate(scores)),
        {
            "backbone": backbone,
            "pretrained": run.pretrained != "none",
            "teachers": [path.name for path in recipe.teachers],
            "further_faces": sum(map(len, material.people)),
            "groups": {name: len(faces) for name, faces in groups.items()},
            "steps": steps,
        },
    )


def materials(split: Split, search: FaceSearch, recipe: Recipe) -> tuple[Material, Material]:
    """To train on, and to validate on."""
    pictures = [list_pictures(source) for source in recipe.faces]
    rooms = [path for source in recipe.backgrounds for path in list_pictures(source)]
    people = [search.samples([Capture(path, True) for path in paths]) for paths in pictures]
    fitted, held = ([s for s, _ in part] for part in search.parts(split.train, split.validation))
    people = [[s for s in source if boxes.side(s.box) >= FACE_PIXELS[0]] for source in people]
    return Material(*_by_camera(fitted), [*filter(None, people)], rooms), Material(
        *_by_camera(held)
    )


def _counts(recipe: Recipe, steps: int) -> tuple[int, int]:
    """Of the examples to make, and of the uses of them to fit the skin to."""
    count = recipe.examples or steps * BATCH_SIZE // USES
    return count, min(SKIN_EXAMPLES, USES * count)


def _fit_edge(
    material: Material,
    groups: Iterable[Sequence[Sample]],
    steps: int,
    recipe: Recipe,
    run: Run,
    teachers: Sequence[str],
) -> Scorer:
    count, total = _counts(recipe, steps)
    bank = filled_bank(material, EdgeScorer.views, recipe.teachers, count, run)
    is_foreign = [name not in TRAINERS for name in teachers]
    context = network.ContextNetwork(run.pretrained, is_foreign, bank.hints)
    face = skin.SkinNetwork(run.pretrained)
    pace = network.HINTED_TRUNK_PACE if bank.hints else network.TRUNK_PACE
    slower = {} if run.pretrained == "none" else {"trunk": pace}
    fit(
        context,
        network.losses,
        replace(bank, views=[network.VIEW]).examples,
        run,
        Schedule(steps, BATCH_SIZE, network.LEARNING_RATE, slower=slower, average=True),
        name="context",
        recipe=(bank, run.pretrained),
    )
    leave_to_first_process()
    context.fold()

    random = np.random.default_rng(run.seed)
    faces = replace(bank, views=[skin.VIEW]).examples(random)
    faces = islice(skin.evenly_blown(faces, random), total)
    face.fit(
        scorers.batches(tqdm(faces, "fitting the skin", total, disable=None, leave=False)),
        (scorers.batches(scorers.plain_examples(group, [skin.VIEW])) for group in groups),
    )
    scorer = EdgeScorer(context, face).eval()
    weighed = islice(bank.examples(random), min(WEIGHING_EXAMPLES, count))
    # The copy of DINOv2 carries to other cameras better than the guess, which only blurs it.
    scorer.weigh(weighed, with_guess="dinov2" not in teachers)
    return scorer


def _fit_teacher(material: Material, steps: int, run: Run) -> Scorer:
    teacher = teacher_network.TeacherNetwork(run.pretrained)
    fit(
        teacher,
        teacher_network.losses,
        lambda random: shuffled(
            ([e] for e in material.examples(teacher.views, random)), POOL_SIZE, random
        ),
        run,
        Schedule(steps, BATCH_SIZE, 5e-4, slower={"backbone": 0.1}, is_dense=True),
        name="dinov2",
        recipe=(material, run.pretrained),
    )
    leave_to_first_process()
    return teacher


def _by_camera(samples: Sequence[Sample]) -> tuple[Sources, Sources]:
    """The live faces, then the attacks."""
    classes: dict[bool, dict[str, list[Sample]]] = defaultdict(lambda: defaultdict(list))
    for sample in samples:
        classes[sample.capture.live][sample.capture.camera].append(sample)
    return list(classes[True].values()), list(classes[False].values())
