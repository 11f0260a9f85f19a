"""`fsad train`."""

from pathlib import Path
from typing import Any

import click

from fsad_edge.cli import training_options as shared
from fsad_edge.cli.errors import needing_extra
from fsad_edge.cli.options import overwrite_option
from fsad_edge.files import refuse_existing, write_atomically

FINDER_STEPS = 10_000


@click.command()
@click.argument("data", nargs=-1, required=True)
@click.option(
    "--model",
    type=click.Choice([*shared.LIVENESS_MODELS, "finder"]),
    default="edge",
    show_default=True,
)
@click.option("--out", type=Path, required=True, help="The model file; for a finder, a folder.")
@overwrite_option
@shared.protocol_options
@click.option(
    "--validate",
    multiple=True,
    help="A camera to set the threshold on, in place of a protocol. Repeatable.",
)
@shared.recipe_options
@click.option("--devices", type=shared.POSITIVE, default=1, help="GPUs, or else CPU processes.")
@click.option("--nodes", type=shared.POSITIVE, default=1, help="Machines that run this command.")
@click.option("--sheet", is_flag=True, help="Train nothing, and write a PNG of examples to --out.")
@click.option("--labeller", type=Path, help="For finder: the YuNet file that labels the faces.")
def train(
    data: tuple[str, ...],
    out: Path,
    overwrite: bool,
    sheet: bool,
    labeller: Path | None,
    **options: Any,
) -> None:
    """Train a model. Run the same command again to resume after an interruption.

    DATA are class folders of pictures or videos, CSV manifests, or public data sets. A test part
    is kept back for `fsad evaluate`. For finder, DATA are any pictures of faces.
    """
    is_finder = options["model"] == "finder"
    shared.refuse_inapplicable(options["model"])
    refuse_existing(out, overwrite)
    if sheet and out.suffix.lower() != ".png":
        raise click.UsageError("--sheet needs an --out that ends in .png")
    if out.exists() and out.is_dir() != is_finder:
        kind = "a folder" if is_finder else "a file"
        raise click.UsageError(f"expected --out to name {kind}, and {out} is not one")
    if is_finder and not (labeller and options["backgrounds"]):
        raise click.UsageError("--model finder needs --labeller and --backgrounds")
    shared.show_progress()
    with needing_extra("lbp" if options["model"] == "lbp" else "train"):
        from fsad_edge.training import models
        from fsad_edge.training.data import protocols, sets
        from fsad_edge.training.run import Recipe, Run

        run, recipe = shared.built(Run, options, out), shared.built(Recipe, options)
        if labeller:
            from fsad_edge.training.finder.train import train_finder

            train_finder(data, recipe.backgrounds, labeller, out, recipe.steps or FINDER_STEPS, run)
        else:
            protocol = shared.built(protocols.Protocol, options)
            split = protocols.split([sets.open_data(source) for source in data], protocol)
            click.echo(split, err=True)
            if sheet:
                from fsad_edge.training.edge.sheet import contact_sheet

                write_atomically(out, contact_sheet(split, recipe, run))
            else:
                models.train(split, recipe, run, out)
    click.echo(f"wrote {out}")
