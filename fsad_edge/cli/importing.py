"""`fsad import`."""

from pathlib import Path

import click

from fsad_edge.cli.errors import needing_extra
from fsad_edge.cli.options import overwrite_option
from fsad_edge.files import refuse_existing


def _numbers(text: str) -> tuple[float, ...]:
    return tuple(map(float, text.split(",")))


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option("--out", type=Path, required=True, help="The model file.")
@overwrite_option
@click.option("--threshold", default=0.5, show_default=True, help="The lowest live score.")
@click.option("--preset", type=click.Choice(["silent-face"]), help="Stands for the options below.")
@click.option(
    "--context",
    type=_numbers,
    metavar="N[,N...]",
    help="The view's side in face sides: one for all files, or one for each.",
)
@click.option("--color", help="The channel order or colour space: rgb, bgr, gray, ycrcb...")
@click.option("--live-class", type=int, help="Its index. A lone output is the score of class 1.")
@click.option("--output", type=click.Choice(["logits", "probabilities"]))
@click.option("--size", type=int, help="The view's side in pixels.  [default: the graph's]")
@click.option("--mean", type=_numbers, metavar="N[,N,N]", help="Taken from levels of 0 to 255.")
@click.option("--std", type=_numbers, metavar="N[,N,N]", help="What they are then divided by.")
def import_(
    files: tuple[Path, ...],
    out: Path,
    overwrite: bool,
    threshold: float,
    preset: str | None,
    context: tuple[float, ...] | None,
    color: str | None,
    live_class: int | None,
    output: str | None,
    size: int | None,
    mean: tuple[float, ...] | None,
    std: tuple[float, ...] | None,
) -> None:
    """Make a model file of an ONNX classifier, or of several whose scores are averaged."""
    refuse_existing(out, overwrite)
    with needing_extra("export"):
        from fsad_edge.export import foreign
    if preset:
        if any(o is not None for o in (context, color, live_class, output, size, mean, std)):
            raise click.UsageError("--preset describes the files: give no other description")
        classifiers = [foreign.silent_face(file) for file in files]
    elif context is None or color is None or live_class is None or output is None:
        raise click.UsageError("give --preset, or --context, --color, --live-class and --output")
    elif len(context) not in (1, len(files)):
        raise click.UsageError(f"expected 1 or {len(files)} contexts, got {len(context)}")
    else:
        classifiers = [
            foreign.Classifier(
                file, side, color, live_class, output == "logits", size, mean or (0,), std or (1,)
            )
            for file, side in zip(files, context * len(files), strict=False)
        ]
    foreign.import_classifiers(classifiers, threshold, out)
    click.echo(f"wrote {out}")
