"""Drawing a result onto its picture."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from fsad_edge.result import Result, Verdict

FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG", ".webp": "WEBP", ".bmp": "BMP"}
COLORS = {
    Verdict.LIVE: "#0a7d34",
    Verdict.SPOOF: "#c81e1e",
    Verdict.INCONCLUSIVE: "#a85f00",
    Verdict.NO_FACE: "#555555",
}


def caption(result: Result) -> str:
    if result.live_score is not None:
        return f"{result.verdict} {result.live_score:.2f}"
    return (
        f"{result.verdict}: {', '.join(result.reasons)}" if result.reasons else result.verdict.value
    )


def annotated(rgb: NDArray[np.uint8], result: Result, suffix: str) -> bytes:
    """The picture with the box and verdict, encoded in the format that `suffix` names."""
    image = Image.fromarray(rgb)
    draw = ImageDraw.Draw(image)
    line, color = max(2, max(image.size) // 250), COLORS[result.verdict]
    x, y, width, height = result.box or (0, 0, 0, 0)
    if result.box:
        draw.rectangle((x, y, x + width - 1, y + height - 1), outline=color, width=line)
    text, font = caption(result), ImageFont.load_default(9 * line)
    _, _, text_width, text_height = draw.textbbox((2 * line, 2 * line), text, font)
    left, top = max(0, min(x, image.width - text_width)), max(0, y - text_height)
    draw.rectangle((left, top, left + text_width, top + text_height), fill=color)
    draw.text((left + line, top), text, "white", font)
    file = io.BytesIO()
    image.save(file, FORMATS[suffix.lower()], quality=92)
    return file.getvalue()
