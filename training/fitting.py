"""Fitting any network to an endless stream of batches, resumably, on any number of devices."""

import logging
import math
import sys
import warnings
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import lightning
import numpy as np
import torch
from lightning.fabric.plugins.environments.lightning import LightningEnvironment
from lightning.pytorch.loggers import CSVLogger
from torch import Tensor, nn
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from fsad_edge.training.arrays import Example, Random
from fsad_edge.training.run import Run

Batch = dict[str, Tensor]
Examples = Callable[[Random], Iterator[Example]]
Losses = Callable[[Any, Batch], dict[str, Tensor]]

CHECKPOINT_STEPS = 250
WARM_UP_STEPS = 200
AVERAGING_STEPS, AVERAGED_SHARE = 50, 0.6
VALIDATION_LOSS = "validation"


@dataclass(frozen=True)
class Schedule:
    """How one network is optimised."""

    steps: int
    batch_size: int
    learning_rate: float
    # Plain SGD at a constant rate, in place of AdamW at a rate that warms up and then decays.
    plain: bool = False
    # Factors on the rate, by how parameters' names start.
    slower: dict[str, float] = field(default_factory=dict)
    # End with the mean of the later steps' weights.
    average: bool = False
    # Depthwise and narrow layers are slower in 16 bits on a CPU.
    is_dense: bool = False


@dataclass(frozen=True)
class Stopping:
    """Stop once `patience` epochs in a row do no better on `examples`, and keep the best."""

    examples: Sequence[Example]
    epoch_steps: int
    patience: int
    least_gain: float = 0.002


def fit(
    network: nn.Module,
    losses: Losses,
    examples: Examples,
    run: Run,
    schedule: Schedule,
    *,
    name: str,
    recipe: object,
    stopping: Stopping | None = None,
) -> int:
    """Train `network` in place, from a checkpoint if there is one, and count the steps taken.

    `recipe` is whatever else decides the result, such as the list of files. Its repr goes into
    the checkpoint's name, so that a run on other data never resumes this one.
    """
    name = f"{name}-{zlib.crc32(repr((schedule, run.seed, recipe)).encode()):08x}"
    logging.getLogger("lightning.pytorch").setLevel(logging.WARNING)
    checkpoint = run.work / f"{name}.ckpt"
    network.to(memory_format=torch.channels_last)
    hooks: list[lightning.Callback] = [_EarlyStopping(stopping)] if stopping else []
    if schedule.average:
        hooks.append(_Averaging())
    trainer = lightning.Trainer(
        max_steps=schedule.steps,
        devices=run.devices,
        num_nodes=run.nodes,
        strategy="ddp" if run.devices * run.nodes > 1 else "auto",
        # One process must not take a SLURM allocation's size for its own.
        plugins=[] if run.devices * run.nodes > 1 else [LightningEnvironment()],
        precision=_precision(run, schedule),
        logger=CSVLogger(run.work, name=name, flush_logs_every_n_steps=CHECKPOINT_STEPS),
        log_every_n_steps=min(10, schedule.steps),
        callbacks=[*hooks, _Checkpoints(checkpoint, stopping is not None)],
        enable_checkpointing=False,
        val_check_interval=stopping.epoch_steps if stopping else None,
        check_val_every_n_epoch=None if stopping else 1,
        limit_val_batches=None if stopping else 0,
        num_sanity_val_steps=0,
        gradient_clip_val=5.0,
        enable_model_summary=False,
        enable_progress_bar=sys.stderr.isatty(),
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="lightning")  # advice meant for finite data sets
        trainer.fit(
            _Fitting(network.train(), losses, examples, run, schedule),
            val_dataloaders=stopping and DataLoader(stopping.examples, schedule.batch_size),  # type: ignore[arg-type]
            ckpt_path=checkpoint if checkpoint.exists() else None,
        )
    network.cpu().eval()
    return trainer.global_step


def leave_to_first_process() -> None:
    """Once the fitting is over, only one process of several goes on to write the model."""
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        rank = torch.distributed.get_rank()
        torch.distributed.barrier()
        torch.distributed.destroy_process_group()
        if rank:
            sys.exit(0)


def _precision(run: Run, schedule: Schedule) -> Literal["32-true", "16-mixed", "bf16-mixed"]:
    if torch.cuda.is_available():
        half: Any = "bf16-mixed" if torch.cuda.is_bf16_supported(False) else "16-mixed"
        return "32-true" if run.mixed_precision is False else half
    pays = schedule.is_dense and torch.cpu._is_avx512_bf16_supported()
    is_mixed = pays if run.mixed_precision is None else run.mixed_precision
    return "bf16-mixed" if is_mixed else "32-true"


class _Checkpoints(lightning.Callback):
    def __init__(self, path: Path, validates: bool) -> None:
        self.path, self.validates = path, validates

    def on_train_batch_end(self, trainer: lightning.Trainer, *_: Any) -> None:
        is_last = trainer.global_step == trainer.max_steps and not self.validates
        if trainer.global_step % CHECKPOINT_STEPS == 0 or is_last:
            self._save(trainer)

    def on_validation_end(self, trainer: lightning.Trainer, _: Any) -> None:
        self._save(trainer)

    def _save(self, trainer: lightning.Trainer) -> None:
        """Lightning alone would copy over the last one from a temporary folder on another disk."""
        trainer.save_checkpoint(draft := self.path.with_suffix(".part"))
        if trainer.is_global_zero:
            draft.replace(self.path)


class _Averaging(lightning.Callback):
    def __init__(self) -> None:
        self.sums: dict[str, Any] = {"count": 0, "weights": {}}

    def state_dict(self) -> dict[str, Any]:
        return self.sums

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.sums = state_dict

    def on_train_batch_end(self, trainer: lightning.Trainer, module: Any, *_: Any) -> None:
        steps_left = trainer.max_steps - trainer.global_step
        if steps_left <= AVERAGED_SHARE * trainer.max_steps and steps_left % AVERAGING_STEPS == 0:
            self.sums["count"] += 1
            for name, value in module.state_dict().items():
                self.sums["weights"][name] = self.sums["weights"].get(name, 0) + value.cpu()

    def on_fit_end(self, trainer: lightning.Trainer, module: Any) -> None:
        count = self.sums["count"]
        module.load_state_dict({name: sum / count for name, sum in self.sums["weights"].items()})


class _EarlyStopping(lightning.Callback):
    """Lightning's own forgets the best weights, and a resumed run forgets that it had stopped."""

    def __init__(self, stopping: Stopping) -> None:
        self.stopping = stopping
        self.best: dict[str, Any] = {"loss": math.inf, "weights": None, "epochs_since": 0}

    def state_dict(self) -> dict[str, Any]:
        return self.best

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.best = state_dict

    def on_train_start(self, trainer: lightning.Trainer, _: Any) -> None:
        trainer.should_stop = self.best["epochs_since"] >= self.stopping.patience

    def on_validation_end(self, trainer: lightning.Trainer, module: Any) -> None:
        loss = float(trainer.callback_metrics[VALIDATION_LOSS])
        is_gain = loss < self.best["loss"] - self.stopping.least_gain
        self.best["epochs_since"] = 0 if is_gain else self.best["epochs_since"] + 1
        if loss < self.best["loss"]:
            weights = {name: value.cpu().clone() for name, value in module.state_dict().items()}
            self.best.update(loss=loss, weights=weights)
        self.on_train_start(trainer, module)

    def on_fit_end(self, trainer: lightning.Trainer, module: Any) -> None:
        if self.best["weights"]:
            module.load_state_dict(self.best["weights"])


class _Stream(IterableDataset[Example]):
    def __init__(self, examples: Examples, seed: list[int]) -> None:
        self.examples, self.seed = examples, seed

    def __iter__(self) -> Iterator[Example]:
        worker = get_worker_info()
        return self.examples(np.random.default_rng([*self.seed, worker.id if worker else 0]))


class _Fitting(lightning.LightningModule):
    def __init__(
        self, network: nn.Module, losses: Losses, examples: Examples, run: Run, schedule: Schedule
    ) -> None:
        super().__init__()
        self.network, self.losses, self.examples = network, losses, examples
        self.run, self.schedule = run, schedule

    def train_dataloader(self) -> DataLoader[Example]:
        # Seeded by the step too, so that a resumed run does not see its first examples again.
        stream = _Stream(self.examples, [self.run.seed, self.global_step, self.global_rank])
        return DataLoader(stream, self.schedule.batch_size, num_workers=self.run.workers)

    def training_step(self, batch: Batch) -> Tensor:
        losses = self.losses(self.network, batch)
        self.log_dict(losses, prog_bar=True)
        return torch.stack(list(losses.values())).sum()

    def validation_step(self, batch: Batch) -> None:
        loss = torch.stack(list(self.losses(self.network, batch).values())).sum()
        self.log(VALIDATION_LOSS, loss, prog_bar=True, sync_dist=True)

    def configure_optimizers(self) -> Any:
        schedule = self.schedule
        if schedule.plain:
            return torch.optim.SGD(self.parameters(), schedule.learning_rate, momentum=0.9)
        groups: dict[tuple[float, float], list[Tensor]] = {}
        for name, parameter in self.network.named_parameters():
            factor = next((f for start, f in schedule.slower.items() if name.startswith(start)), 1)
            decay = 0.05 if parameter.ndim > 1 else 0.0
            groups.setdefault((factor * schedule.learning_rate, decay), []).append(parameter)
        optimizer = torch.optim.AdamW(
            [{"params": p, "lr": lr, "weight_decay": decay} for (lr, decay), p in groups.items()],
            foreach=True,
        )
        warm_up = min(WARM_UP_STEPS, schedule.steps / 20)

        def warm_cosine(step: int) -> float:
            done = step / schedule.steps
            return min(1, (step + 1) / warm_up) * (1 + math.cos(math.pi * done)) / 2

        rates = torch.optim.lr_scheduler.LambdaLR(optimizer, warm_cosine)
        return [optimizer], [{"scheduler": rates, "interval": "step"}]
