"""One configuration's timings, in a process of its own so that start and memory are its own too."""

import json
import re
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from fsad_edge import Detector, DeviceError, Frame, gates
from fsad_edge.finders import open_finder
from fsad_edge.judge import RIVAL_WIDTH
from fsad_edge.liveness import LivenessModel

LEAST_CHECKS = 20


def measure(job: dict[str, Any]) -> dict[str, Any]:
    frame, seconds = Frame(np.load(job["frame"]), job["format"]), job["seconds"]
    threads = job["threads"]
    detector = Detector(job["file"], device=job["device"], threads=threads, finder=job["finder"])
    result = detector.check(frame)
    cold = time.time() - job["launched"]
    if result.box is None or result.live_score is None:
        cause = ", ".join(result.reasons) or result.verdict
        raise ValueError(f"expected a face to judge in the picture, got {cause}")
    check = _times(lambda: detector.check(frame), seconds)
    start = time.perf_counter()
    with ThreadPoolExecutor(job["callers"]) as pool:
        callers = [
            pool.submit(_times, lambda: detector.check(frame), seconds)
            for _ in range(job["callers"])
        ]
    throughput = sum(len(caller.result()) for caller in callers) / (time.perf_counter() - start)
    memory = peak_megabytes()

    finder = open_finder(job["finder"], threads=threads)
    model, box = LivenessModel(job["file"], threads, detector.device), result.box
    views = model.views(frame, box)
    stages: dict[str, Callable[[], object]] = {
        "find": lambda: finder.find(frame, RIVAL_WIDTH),
        "gates": lambda: gates.refusals(frame, box, result.points),
        "views": lambda: model.views(frame, box),
        "model": lambda: model.scores([views]),
    }
    return {
        "device": detector.device,
        "checks": len(check),
        **{f"p{share}_ms": float(np.percentile(check, share)) for share in (50, 95, 99)},
        "checks_per_second": throughput,
        "cold_start_ms": 1e3 * cold,
        "peak_megabytes": memory,
        "stages_ms": {
            n: float(np.median(_times(stage, seconds / 4))) for n, stage in stages.items()
        },
    }


def _times(action: Callable[[], object], seconds: float) -> list[float]:
    """In milliseconds."""
    stamps = [time.perf_counter()]
    while stamps[-1] - stamps[0] < seconds or len(stamps) <= LEAST_CHECKS:
        action()
        stamps.append(time.perf_counter())
    times: list[float] = (1e3 * np.diff(stamps)).tolist()
    return times


def peak_megabytes() -> float | None:
    if (status := Path("/proc/self/status")).exists():  # Linux's rusage counts the parent's too
        peak = re.search(r"VmHWM:\s*(\d+)", status.read_text())
        return peak and int(peak[1]) * 1024 / 1e6
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return None


if __name__ == "__main__":
    try:
        outcome = measure(json.loads(sys.argv[1]))
    except (DeviceError, OSError, ValueError) as error:
        outcome = {"error": str(error)}
    print(json.dumps(outcome))
