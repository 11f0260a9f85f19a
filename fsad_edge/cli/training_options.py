"""The options of the commands that split data and train on it."""

import logging
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from fsad_edge.cli.options import finder_option

Command = TypeVar("Command", bound=Callable[..., None])
T = TypeVar("T")

SIMULATED, PLAIN = ("edge", "dinov2"), ("resnet18", "densenet121")
VGG = ("vgg16-hsv-yuv", "vgg16-ycrcb-luv")
CLASSICAL, LIVENESS_MODELS = ("lbp", *VGG), (*SIMULATED, *PLAIN, "lbp", *VGG)
NETWORKS = (*SIMULATED, *PLAIN, "finder")
SCENARIOS = ("all", "top", "middle", "bottom", "near", "distant", "print", "replay")
# An option that a model would ignore is refused.
APPLIES_TO = {
    **dict.fromkeys(("workers", "devices", "nodes", "mixed_precision"), NETWORKS),
    **dict.fromkeys(("steps", "backgrounds"), (*SIMULATED, "finder")),
    **dict.fromkeys(("teachers", "examples", "groups"), ("edge",)),
    **dict.fromkeys(("faces", "sheet"), SIMULATED),
    **dict.fromkeys(("classifier", "paper"), CLASSICAL),
    **dict.fromkeys(
        ("name", "limit", "scenario", "frontal", "validate", "finder", "terms"), LIVENESS_MODELS
    ),
    "pretrained": (*SIMULATED, *PLAIN, *VGG),
    "size": (*PLAIN, *CLASSICAL),
    "epochs": PLAIN,
    "denoise": ("lbp",),
    "labeller": ("finder",),
}
POSITIVE = click.IntRange(1)


def _all(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


protocol_options = _all(
    click.option(
        "--protocol",
        "name",
        default="auto",
        metavar="NAME",
        help="How to split: auto, official, subjects, devices, blocks, pr-fsad, random (80:20), "
        "oulu-1, oulu-2, or oulu-3.1 to oulu-4.6.",
    ),
    click.option("--scenario", type=click.Choice(SCENARIOS), default="all", help="PR-FSAD's."),
    click.option("--limit", type=click.IntRange(2), help="Use an even sample of this many files."),
    click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True),
)

recipe_options = _all(
    click.option("--frontal", is_flag=True, help="Learn from the middle angle alone."),
    finder_option,
    click.option("--terms", help="The terms of use of the data, to record in the model."),
    click.option("--work", type=Path, help="For caches and checkpoints.  [default: OUT.work]"),
    click.option("--pretrained", help="A file of backbone weights, or 'none'.  [default: timm's]"),
    click.option("--size", type=click.IntRange(32, 1024), help="The face's side in pixels."),
    click.option(
        "--classifier",
        type=click.Choice(["svm", "knn", "tree", "vote", "weighted"]),
        default="weighted",
        show_default=True,
        help="For lbp and vgg16.",
    ),
    click.option("--paper", is_flag=True, help="For lbp and vgg16: the paper's own settings."),
    click.option("--denoise", is_flag=True, help="For lbp: apply non-local means first."),
    click.option(
        "--epochs",
        type=POSITIVE,
        default=20,
        show_default=True,
        help="For resnet18 and densenet121, at most.",
    ),
    click.option(
        "--steps", type=POSITIVE, help="Batches.  [default: 4,000; dinov2 500; finder 10,000]"
    ),
    click.option(
        "--examples",
        type=click.IntRange(12),
        help="For edge: how many to keep.  [default: 16 a step]",
    ),
    click.option(
        "--teacher",
        "teachers",
        type=Path,
        multiple=True,
        help="For edge: a model file to learn from. Repeatable.",
    ),
    click.option(
        "--faces", multiple=True, help="For edge and dinov2: further live faces. Repeatable."
    ),
    click.option(
        "--groups",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="For edge: a folder of live faces with a sub-folder for each group to treat alike.",
    ),
    click.option("--backgrounds", multiple=True, help="Pictures with no faces. Repeatable."),
    click.option(
        "--workers", type=click.IntRange(0), default=0, help="Processes that make examples."
    ),
    click.option(
        "--mixed-precision/--full-precision",
        default=None,
        help="[default: mixed where that is faster]",
    ),
)


def refuse_inapplicable(model: str) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        is_given = context.get_parameter_source(str(option.name)) is ParameterSource.COMMANDLINE
        if is_given and model not in (models := APPLIES_TO.get(str(option.name), [model])):
            raise click.UsageError(f"{option.opts[0]} is for {', '.join(models)}, not for {model}")


def built(kind: type[T], options: dict[str, Any], out: Path | None = None) -> T:
    """The dataclass `kind` from the options of the same names. `out` gives the default --work."""
    if out and not options["work"]:
        options = {**options, "work": out.absolute().with_name(f"{out.absolute().name}.work")}
    return kind(**{f.name: options[f.name] for f in fields(kind) if f.name in options})  # type: ignore[arg-type]


def show_progress() -> None:
    log = logging.getLogger("fsad_edge")
    log.setLevel(logging.INFO)
    log.handlers, log.propagate = [logging.StreamHandler()], False
