"""MODELS on each CPU back end, beside the reference and beside ResNet-18 in eager PyTorch."""

import multiprocessing
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np
import timm
import torch

from fsad_edge import Detector
from fsad_edge.files import pictures_in
from fsad_edge.training.data.protocols import evenly
from reference import Array, Reference
from speed import milliseconds

FRAMES, ROUNDS, PAIRED_ROUNDS, SECONDS = 24, 5, 15, 0.5


@cache
def detector_of(model: Path) -> Detector:
    return Detector(model)


def checks_per_second(model: Path, frames: Sequence[Array], _: int) -> float:
    detector, start, count = detector_of(model), time.perf_counter(), 0
    while time.perf_counter() - start < SECONDS:
        detector.check(frames[count % len(frames)])
        count += 1
    return count / (time.perf_counter() - start)


def warm_milliseconds(check: Callable[[Any], object], frames: Sequence[Array]) -> float:
    """The last contestant has emptied the caches. A slow one sees fewer of the frames."""
    return milliseconds(check, frames if milliseconds(check, frames[:3]) < 10 else frames[::6])


def gains_of_two(model: Path, frames: Sequence[Array]) -> str:
    """Two processes share no GIL, so they show what the machine's second core can give."""
    work, rates = partial(checks_per_second, model, frames), []
    work(0)
    for _ in range(PAIRED_ROUNDS):
        pools: list[Executor] = [
            ThreadPoolExecutor(2),
            ProcessPoolExecutor(2, multiprocessing.get_context("fork")),
        ]
        rates.append([work(0)])
        for pool in pools:
            with pool:
                rates[-1].append(sum(pool.map(work, range(2))))
    _, threads, processes = np.median([np.divide(each, each[0]) for each in rates], axis=0)
    return f"{model.stem}: two threads {threads:.2f}x, two processes {processes:.2f}x"


@click.command(help=__doc__)
@click.argument("data", type=Path)
@click.argument("peers", type=Path)
@click.argument("models", nargs=-1, required=True, type=Path)
@click.option("--two", type=Path, multiple=True, help="A model to run on two threads at once.")
def main(data: Path, peers: Path, models: Sequence[Path], two: Sequence[Path]) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    reference, embedded = Reference(peers, 160), Detector()
    pictures = (
        np.asarray(cv2.imread(str(path))) for path in evenly(list(pictures_in(data)), 2 * FRAMES)
    )
    frames = [
        p
        for p in pictures
        if p.shape == (480, 640, 3) and reference.find(p) and embedded.check(p).live_score
    ]
    frames = frames[:FRAMES]
    eager, face = timm.create_model("resnet18", num_classes=1).eval(), torch.rand(1, 3, 224, 224)
    rivals: list[Callable[[Any], object]] = [
        reference.is_live,
        torch.inference_mode()(lambda _: eager(face)),
    ]
    print(
        "| Model | MB | ONNX Runtime, ms | OpenVINO, ms | Against the reference | Against eager |"
    )
    print("|" + " --- |" * 6)
    every_round = []
    for model in models:
        checks = [
            *(Detector(model, device=device).check for device in ("cpu", "openvino")),
            *rivals,
        ]
        rounds = [[warm_milliseconds(check, frames) for check in checks] for _ in range(ROUNDS)]
        *ours, theirs, plain = np.median(rounds, axis=0)
        every_round += rounds
        print(
            f"| {model.stem} | {model.stat().st_size / 1e6:.1f} | {ours[0]:.2f} | {ours[1]:.2f} "
            f"| {theirs / min(ours):.2f}x | {plain / min(ours):.1f}x |"
        )
    print(
        "\nThe reference takes {:.2f} ms, and eager {:.1f}.".format(*np.median(every_round, 0)[2:])
    )
    for model in two:
        print(gains_of_two(model, frames))


if __name__ == "__main__":
    main()
