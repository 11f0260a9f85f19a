"""Writing a report: JSON, a CSV of the scores, and one page that needs no other file."""

import base64
import csv
import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import jinja2
from PIL import Image

from fsad_edge import ops
from fsad_edge.files import write_atomically
from fsad_edge.training.data.frames import frame_at
from fsad_edge.training.evaluation.charts import charts
from fsad_edge.training.evaluation.scoring import Scored, Scores, trials_of
from fsad_edge.training.evaluation.summary import TAGS
from fsad_edge.views import View

FILES = "report.json", "scores.csv", "report.html"
WORST = 12  # pictures of each class
PICTURE = View("picture", 2.7, 160)
NAMES = {
    "f1": "F1",
    **{name: name.upper() for name in ("auc", "eer", "far", "frr", "hter", "bpcer", "acer")},
    "apcer": "APCER",
    "bpcer_at_apcer": "BPCER at an APCER of",
}


def write_report(summary: dict[str, Any], scores: Scores, folder: Path) -> None:
    texts = json.dumps(summary, indent=1) + "\n", _table(scores), _page(summary, scores.frames)
    for name, text in zip(FILES, texts, strict=True):
        write_atomically(folder / name, text.encode(errors="backslashreplace"))


def title_of(metric: str) -> str:
    name, _, detail = metric.partition(":")
    if name == "bpcer_at_apcer":
        return f"{NAMES[name]} {float(detail):.0%}"
    return NAMES.get(name, name.replace("_", " ").capitalize()) + f", {detail}" * bool(detail)


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.2%}"


def _table(scores: Scores) -> str:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["path", "frame", "label", *TAGS, "verdict", "live_score", "reasons"])
    for frame in scores.frames:
        capture, result = frame.capture, frame.result
        path, *tags = map(_inert, (str(capture.path), *(of(capture) for of in TAGS.values())))
        label, reasons = "live" if capture.live else "attack", " ".join(result.reasons)
        writer.writerow(
            [path, frame.place, label, *tags, result.verdict, result.live_score, reasons]
        )
    return "\ufeff" + text.getvalue()  # without the mark, Excel does not read UTF-8


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _page(summary: dict[str, Any], frames: Sequence[Scored]) -> str:
    pages = jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
    pages.filters.update(
        percent=percent, metric=title_of, base64=lambda b: base64.b64encode(b).decode()
    )
    return pages.from_string(Path(__file__).with_name("page.html").read_text("utf-8")).render(
        **summary,
        charts=charts(trials_of(frames), summary["threshold"]),
        errors={
            "Attacks accepted": list(_worst(frames, live=False)),
            "Live faces rejected": list(_worst(frames, live=True)),
        },
    )


def _worst(frames: Sequence[Scored], live: bool) -> Iterator[tuple[Scored, bytes]]:
    """The surest mistakes, at most one of each file, and then abstentions."""
    wrong = [f for f in frames if f.capture.live == live and f.result.is_live != live]
    wrong.sort(
        key=lambda f: 2 if f.result.live_score is None else f.result.live_score, reverse=not live
    )
    firsts = {frame.capture.path: frame for frame in reversed(wrong)}
    for scored in [frame for frame in wrong if firsts[frame.capture.path] is frame][:WORST]:
        frame = frame_at(scored.capture, scored.place)
        region = PICTURE.region(frame, scored.result.box or (0, 0, frame.width, frame.height))
        picture = Image.fromarray(ops.crop(frame, region, (PICTURE.size, PICTURE.size)))
        picture.save(jpeg := io.BytesIO(), "JPEG", quality=85)
        yield scored, jpeg.getvalue()
