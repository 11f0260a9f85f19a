"""Examples kept on disk with their teachers' logits, which cost more than learning from them."""

import io
import logging
import shutil
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from tqdm import tqdm

from fsad_edge.files import write_atomically
from fsad_edge.training.arrays import Example, Random, log_uniform
from fsad_edge.training.edge import skin
from fsad_edge.training.edge.examples import Material
from fsad_edge.training.edge.teachers import Teacher
from fsad_edge.training.run import Run
from fsad_edge.views import View

log = logging.getLogger(__name__)

TARGETS = "live", "kind", "taught", "hints"
SHARD_SIZE, TEACHING_BATCH = 2000, 16
# Each use of an example is shifted, mirrored and exposed anew under the same targets,
# which also teaches the network to hold its score steady.
MARGIN = 5  # pixels on each side
GAINS = 0.75, 1.33
# A cheap camera in dim light gives a face the haze and grain of a print, so some uses add both.
MURKY, HAZE, HAZE_LEVEL, GRAIN = 0.25, 0.25, 140, 6
# One that meters for a dark room blows the face out as a screen does, so some uses do that too.
BLOWN, BLOWN_LEVELS, MOST_GAIN = 0.2, (160, 240), 2.2


@dataclass(frozen=True)
class Bank:
    shards: Sequence[Path]
    views: Sequence[View]

    @property
    def hints(self) -> int:
        return int(np.load(self.shards[0], mmap_mode="r")["hints"].shape[1])

    def examples(self, random: Random) -> Iterator[Example]:
        shards = [np.load(path, mmap_mode="r") for path in self.shards]
        places = [(shard, row) for shard in shards for row in range(len(shard))]
        while True:
            for place in random.permutation(len(places)):
                shard, row = places[place]
                yield self._varied(shard[row], random)

    def _varied(self, stored: np.void, random: Random) -> Example:
        example = {name: np.array(stored[name]) for name in TARGETS}
        left, top = random.integers(2 * MARGIN + 1, size=2)
        direction, gain = random.choice((-1, 1)), np.float32(log_uniform(random, *GAINS))
        if random.random() < BLOWN:
            wanted = random.uniform(*BLOWN_LEVELS) / (stored[skin.VIEW.name].mean() + 1)
            gain = np.float32(np.clip(wanted, 1, MOST_GAIN))
        haze, grain = (random.random(2) * (HAZE, GRAIN) * (random.random() < MURKY)).tolist()
        for view in self.views:
            levels = stored[view.name][:, top : top + view.size, left : left + view.size]
            levels = levels[..., ::direction] * (gain * (1 - haze)) + haze * HAZE_LEVEL
            if grain:
                chroma = random.standard_normal(levels.shape, np.float32)
                luma = random.standard_normal(levels.shape[1:], np.float32)
                levels += grain * (0.6 * chroma + 0.8 * luma)
            example[view.name] = levels.clip(0, 255).astype(np.float32)
        return example


def filled_bank(
    material: Material, views: Sequence[View], teachers: Sequence[Path], count: int, run: Run
) -> Bank:
    """At least `count` examples. Shards that an earlier run made are used again."""
    taught = [zlib.crc32(path.read_bytes()) for path in teachers]
    recipe = zlib.crc32(repr((material, views, taught, run.seed)).encode())
    size = min(SHARD_SIZE, count)
    folder = run.work / f"examples-{recipe:08x}-{size}"
    shards = [folder / f"{index}.npy" for index in range(-(-count // size))]
    missing = [path for path in shards if not path.exists()]
    needed = len(missing) * size * sum(3 * _widened(view).size ** 2 for view in views)
    if needed > shutil.disk_usage(run.work).free:
        raise OSError(f"{run.work} lacks {needed / 1e9:.1f} GB for examples: lower --examples")
    if missing:
        log.info(
            "writing %.1f GB of examples to %s, to be used again or deleted", needed / 1e9, folder
        )
    fill = partial(_fill, material, views, teachers, size, run.seed)
    with ProcessPoolExecutor(run.workers or 1, get_context("spawn")) as pool:
        filled = pool.map(fill, missing) if run.workers else map(fill, missing)
        for _ in tqdm(filled, "making examples", len(missing), disable=None, leave=False):
            pass
    return Bank(shards, views)


def _fill(
    material: Material,
    views: Sequence[View],
    teacher_files: Sequence[Path],
    size: int,
    seed: int,
    shard: Path,
) -> None:
    teachers = [Teacher(path, f"teacher{index}") for index, path in enumerate(teacher_files)]
    wide = [_widened(view) for view in views]
    wanted = [*wide, *(view for teacher in teachers for view in teacher.views)]
    examples = material.examples(wanted, np.random.default_rng([seed, int(shard.stem)]))
    parts = []
    for start in range(0, size, TEACHING_BATCH):
        chosen = list(islice(examples, min(TEACHING_BATCH, size - start)))
        batch = {name: np.array([example[name] for example in chosen]) for name in chosen[0]}
        nothing = np.zeros((len(chosen), 0))
        logits, hints = zip((nothing, nothing), *(t.teach(batch) for t in teachers), strict=True)
        columns = {view.name: batch[view.name].astype(np.uint8) for view in wide}
        batch |= {"taught": np.hstack(logits), "hints": np.hstack(hints)}
        columns |= {name: batch[name].astype(np.float32) for name in TARGETS}
        fields = [(name, column.dtype, column.shape[1:]) for name, column in columns.items()]
        parts.append(np.rec.fromarrays(list(columns.values()), np.dtype(fields)))
    rows = np.concatenate(parts)
    np.save(buffer := io.BytesIO(), rows)
    write_atomically(shard, buffer.getvalue())


def _widened(view: View) -> View:
    size = view.size + 2 * MARGIN
    return replace(view, size=size, context=view.context * size / view.size)
