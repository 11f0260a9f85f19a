"""Fitting any network to an endless stream of batches, resumably."""

import logging
import math
import sys
import warnings
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightning
import numpy as np
import torch
from lightning.pytorch.callbacks import ModelCheckpoint
from lightning.pytorch.loggers import CSVLogger
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from fsad_edge.training.arrays import Random

Example = dict[str, NDArray[Any]]
Batch = dict[str, Tensor]
Examples = Callable[[Random], Iterator[Example]]
Losses = Callable[[Any, Batch], dict[str, Tensor]]

CHECKPOINT_STEPS = 250
WARM_UP_STEPS = 200


@dataclass(frozen=True)
class Run:
    """The settings that all networks of one training run share."""

    work: Path
    steps: int
    seed: int = 0
    workers: int = 0


def fit(
    network: nn.Module,
    losses: Losses,
    examples: Examples,
    run: Run,
    *,
    name: str,
    batch_size: int,
    learning_rate: float,
    recipe: object,
) -> None:
    """Train `network` in place, carrying on from a checkpoint if there is one.

    `recipe` is whatever else decides the result, such as the list of files. Its repr goes into
    the checkpoint's name, so that a run on other data never resumes this one.
    """
    name = f"{name}-{zlib.crc32(repr((run.steps, run.seed, recipe)).encode()):08x}"
    logging.getLogger("lightning.pytorch").setLevel(logging.WARNING)
    checkpoint = run.work / f"{name}.ckpt"
    network.to(memory_format=torch.channels_last)
    trainer = lightning.Trainer(
        max_steps=run.steps,
        devices=1,
        logger=CSVLogger(run.work, name=name, flush_logs_every_n_steps=CHECKPOINT_STEPS),
        log_every_n_steps=min(10, run.steps),
        callbacks=[
            ModelCheckpoint(
                run.work,
                filename=name,
                every_n_train_steps=min(CHECKPOINT_STEPS, run.steps),
                enable_version_counter=False,
            )
        ],
        gradient_clip_val=5.0,
        enable_model_summary=False,
        enable_progress_bar=sys.stderr.isatty(),
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="lightning")  # advice meant for finite data sets
        trainer.fit(
            _Fitting(network.train(), losses, examples, run, batch_size, learning_rate),
            ckpt_path=checkpoint if checkpoint.exists() else None,
        )
    network.cpu().eval()


class _Stream(IterableDataset[Example]):
    def __init__(self, examples: Examples, seed: list[int]) -> None:
        self.examples, self.seed = examples, seed

    def __iter__(self) -> Iterator[Example]:
        worker = get_worker_info()
        return self.examples(np.random.default_rng([*self.seed, worker.id if worker else 0]))


class _Fitting(lightning.LightningModule):
    def __init__(
        self,
        network: nn.Module,
        losses: Losses,
        examples: Examples,
        run: Run,
        batch_size: int,
        learning_rate: float,
    ) -> None:
        super().__init__()
        self.network, self.losses, self.examples = network, losses, examples
        self.run, self.batch_size, self.learning_rate = run, batch_size, learning_rate

    def train_dataloader(self) -> DataLoader[Example]:
        # Seeded by the step too, so that a resumed run does not see its first examples again.
        stream = _Stream(self.examples, [self.run.seed, self.global_step, self.global_rank])
        return DataLoader(stream, self.batch_size, num_workers=self.run.workers)

    def training_step(self, batch: Batch) -> Tensor:
        losses = self.losses(self.network, batch)
        self.log_dict(losses, prog_bar=True)
        return torch.stack(list(losses.values())).sum()

    def configure_optimizers(self) -> Any:
        weights = [p for p in self.parameters() if p.ndim > 1]
        others = [p for p in self.parameters() if p.ndim <= 1]
        optimizer = torch.optim.AdamW(
            [{"params": weights, "weight_decay": 0.05}, {"params": others, "weight_decay": 0.0}],
            lr=self.learning_rate,
            foreach=True,
        )

        def warm_cosine(step: int) -> float:
            done = step / self.run.steps
            return min(1, (step + 1) / WARM_UP_STEPS) * (1 + math.cos(math.pi * done)) / 2

        schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, warm_cosine)
        return [optimizer], [{"scheduler": schedule, "interval": "step"}]
