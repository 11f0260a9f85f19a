"""`fsad train`."""

import logging
from pathlib import Path

import click

from fsad_edge.cli.errors import needing_extra
from fsad_edge.cli.options import overwrite_option
from fsad_edge.files import refuse_existing


@click.command()
@click.argument("data", nargs=-1, required=True)
@click.option(
    "--model",
    type=click.Choice(["edge", "finder"]),
    default="edge",
    show_default=True,
    help="The small liveness network, or the face finder.",
)
@click.option("--out", type=Path, required=True, help="The model file; for a finder, a folder.")
@overwrite_option
@click.option("--work", type=Path, help="For caches, logs and checkpoints.  [default: OUT.work]")
@click.option("--steps", type=click.IntRange(1), default=10_000, show_default=True, help="Batches.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--workers", type=click.IntRange(0), default=0, help="Processes that make examples.")
@click.option("--backgrounds", multiple=True, help="Pictures with no faces. Repeatable.")
@click.option("--faces", multiple=True, help="edge: further live faces. Repeatable.")
@click.option(
    "--validate",
    multiple=True,
    help="edge: a camera to leave out of the fit and set the threshold on. Repeatable.",
)
@click.option(
    "--teacher",
    "teachers",
    type=Path,
    multiple=True,
    help="edge: a model file to learn from. Repeatable.",
)
@click.option(
    "--pretrained",
    help="edge: a file of backbone weights, or 'none'.  [default: ImageNet's, downloaded by timm]",
)
@click.option("--finder", type=Path, help="edge: a face finder's folder.  [default: embedded]")
@click.option("--terms", help="edge: the terms of use of the data, to record in the model.")
@click.option(
    "--sheet", is_flag=True, help="edge: train nothing, and write a PNG of examples to --out."
)
@click.option("--labeller", type=Path, help="finder: the YuNet file that labels the faces.")
def train(
    data: tuple[str, ...],
    model: str,
    out: Path,
    overwrite: bool,
    work: Path | None,
    steps: int,
    seed: int,
    workers: int,
    backgrounds: tuple[str, ...],
    faces: tuple[str, ...],
    validate: tuple[str, ...],
    teachers: tuple[Path, ...],
    pretrained: str | None,
    finder: Path | None,
    terms: str | None,
    sheet: bool,
    labeller: Path | None,
) -> None:
    """Train a model. Run the same command again to resume after an interruption.

    For edge, DATA are folders shaped CAMERA/live/... and CAMERA/attack/..., or NUAA. For finder,
    they are any pictures of faces. Pictures are given as folders, files or quoted glob patterns.
    """
    refuse_existing(out, overwrite)
    if sheet and (model != "edge" or out.suffix.lower() != ".png"):
        raise click.UsageError("--sheet needs --model edge, and an --out that ends in .png")
    if out.exists() and out.is_dir() != (model == "finder"):
        kind = "a folder" if model == "finder" else "a file"
        raise click.UsageError(f"expected --out to name {kind}, and {out} is not one")
    with needing_extra("train"):
        from fsad_edge.training.edge.train import train_edge
        from fsad_edge.training.finder.train import train_finder
        from fsad_edge.training.fitting import Run
    log = logging.getLogger("fsad_edge")
    log.setLevel(logging.INFO)
    log.handlers = [logging.StreamHandler()]
    run = Run(work or out.with_name(f"{out.name}.work"), steps, seed, workers)
    if model == "edge":
        train_edge(
            data,
            out,
            run,
            faces=faces,
            backgrounds=backgrounds,
            validate=validate,
            teachers=teachers,
            pretrained=pretrained,
            finder=finder,
            terms=terms,
            sheet=sheet,
        )
    elif labeller and backgrounds:
        train_finder(data, backgrounds, labeller, out, run)
    else:
        raise click.UsageError("--model finder needs --labeller and --backgrounds")
    click.echo(f"wrote {out}")
