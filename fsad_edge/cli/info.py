"""`fsad info`."""

import json
import platform
from dataclasses import asdict
from pathlib import Path

import click
import numpy as np
import PIL

from fsad_edge import Detector, __version__, ops, runtime
from fsad_edge.cli.options import model_option


@click.command()
@model_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def info(model: Path, as_json: bool) -> None:
    """Print the versions, the instruction set and what the model says of itself."""
    detector = Detector(model)
    description = asdict(detector.model)
    del description["seen"]
    facts: dict[str, object] = {
        "fsad_edge": __version__,
        "python": platform.python_version(),
        "numpy": np.__version__,
        "onnxruntime": runtime.VERSION,
        "pillow": PIL.__version__,
        "platform": platform.platform(),
        "instruction_set": ops.instruction_set(),
        "instruction_sets": ops.instruction_sets(),
        "device": detector.device,
        "model": {"file": str(model), **description},
    }
    click.echo(json.dumps(facts) if as_json else "\n".join(_lines(facts)))


def _lines(facts: dict[str, object], indent: str = "") -> list[str]:
    lines = []
    for key, value in facts.items():
        label = indent + key.replace("_", " ") if key != "fsad_edge" else key
        if isinstance(value, tuple):  # the views
            value = {view.pop("name"): [f"{k} {v}" for k, v in view.items() if v] for view in value}
        if isinstance(value, dict):
            lines += [label, *_lines(value, indent + "  ")]
        else:
            text = ", ".join(map(str, value)) if isinstance(value, list) else value
            lines.append(f"{label:22} {text}")
    return lines
