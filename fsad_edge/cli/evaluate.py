"""`fsad evaluate` and `fsad matrix`."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from fsad_edge import Detector
from fsad_edge.cli import training_options as shared
from fsad_edge.cli.errors import needing_extra
from fsad_edge.cli.options import with_detector
from fsad_edge.files import refuse_existing, write_atomically

HEADLINE = ("accuracy", "hter", "apcer", "bpcer", "acer", "eer", "auc")
replacing_option = click.option("--overwrite", is_flag=True, help="Replace the files in --out.")


@click.command()
@click.argument("data", type=Path)
@click.option("--out", type=Path, default="report", show_default=True, help="A folder.")
@replacing_option
@shared.protocol_options
@click.option("--allow-shared-people", is_flag=True, help="Test on people the model learnt from.")
@with_detector
def evaluate(
    data: Path,
    out: Path,
    overwrite: bool,
    allow_shared_people: bool,
    detector: Detector,
    **options: Any,
) -> None:
    """Measure a model on the part of DATA that it did not learn from, and write a report."""
    with needing_extra("report"):
        from fsad_edge.training.data import protocols, sets
        from fsad_edge.training.evaluation import report, scoring, selection, summary
    _prepare(out, report.FILES, overwrite)
    opened, protocol = sets.open_data(data), shared.built(protocols.Protocol, options)
    chosen = selection.select(opened, protocol, detector.model, allow_shared_people)
    scores = scoring.score(chosen.captures, detector)
    figures = summary.summarize(scores, detector, opened.name, chosen.notes)
    report.write_report(figures, scores, out)
    click.echo(" ".join(chosen.notes))
    click.echo(
        f"{figures['frames']} frames, {figures['abstentions'].total()} with no score; "
        f"{len(scores.unreadable)} unreadable files"
    )
    for name in HEADLINE:
        value, interval = figures["metrics"][name].values()
        spread = f"  ({' to '.join(map(report.percent, interval))})" if interval else ""
        click.echo(f"{report.title_of(name):9}{report.percent(value):>8}{spread}")
    click.echo(f"wrote {out / report.FILES[-1]}")


@click.command()
@click.argument("data", nargs=-1, required=True)
@click.option("--across", type=click.Choice(["device", "database"]), required=True)
@click.option(
    "--model", type=click.Choice(shared.LIVENESS_MODELS), default="lbp", show_default=True
)
@click.option("--out", type=Path, default="matrix", show_default=True, help="A folder.")
@replacing_option
@shared.protocol_options
@shared.recipe_options
def matrix(
    data: tuple[str, ...],
    across: str,
    out: Path,
    overwrite: bool,
    **options: Any,
) -> None:
    """Train on each device or each of DATA in turn, and give the HTER on every one's test part."""
    shared.refuse_inapplicable(options["model"])
    _prepare(out, ["matrix.json"], overwrite)
    shared.show_progress()
    with needing_extra("lbp" if options["model"] == "lbp" else "train"):
        from fsad_edge.training.data import protocols, sets
        from fsad_edge.training.evaluation import matrix as crossing
        from fsad_edge.training.run import Recipe, Run

        divide = crossing.splits_by_device if across == "device" else crossing.splits_by_database
        splits = divide(
            [sets.open_data(d) for d in data], shared.built(protocols.Protocol, options)
        )
        rows = crossing.hter_matrix(
            splits, shared.built(Recipe, options), shared.built(Run, options, out)
        )
    known = {
        n: {c: None if math.isnan(v) else v for c, v in row.items()} for n, row in rows.items()
    }
    write_atomically(out / "matrix.json", json.dumps({"hter": known}, indent=1).encode())
    click.echo(f"| HTER, trained on | {' | '.join(rows)} |\n|{' --- |' * (len(rows) + 1)}")
    for name, row in known.items():
        click.echo(
            f"| {name} | {' | '.join('n/a' if v is None else f'{v:.1%}' for v in row.values())} |"
        )


def _prepare(out: Path, names: Sequence[str], overwrite: bool) -> None:
    """A folder that cannot take the results should not cost the wait for them."""
    out.mkdir(parents=True, exist_ok=True)
    for name in names:
        refuse_existing(out / name, overwrite)
