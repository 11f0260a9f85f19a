"""Drawing a result onto its picture."""

import io
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from fsad_edge import ops
from fsad_edge.frame import Frame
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


def as_image(frame: Frame) -> Image.Image:
    return Image.fromarray(ops.convert(frame, "rgb"))


def encoded(image: Image.Image, suffix: str) -> bytes:
    file = io.BytesIO()
    image.save(file, FORMATS[suffix.lower()], quality=92)
    return file.getvalue()


def annotated(frame: Frame, result: Result, suffix: str) -> bytes:
    """The picture with the box and verdict, encoded in the format that `suffix` names."""
    draw_result(image := as_image(frame), result)
    return encoded(image, suffix)


def draw_result(image: Image.Image, result: Result) -> None:
    draw = ImageDraw.Draw(image)
    line, color = max(2, max(image.size) // 250), COLORS[result.verdict]
    x, y, width, height = result.box or (0, 0, 0, 0)
    if result.box:
        draw.rectangle((x, y, x + width - 1, y + height - 1), outline=color, width=line)
    text, font = caption(result), _font(9 * line)
    _, _, text_width, text_height = draw.textbbox((2 * line, 2 * line), text, font)
    left, top = max(0, min(x, image.width - text_width)), max(0, y - text_height)
    draw.rectangle((left, top, left + text_width, top + text_height), fill=color)
    draw.text((left + line, top), text, "white", font)


def draw_banner(image: Image.Image, text: str) -> None:
    """Lines of text along the bottom edge."""
    draw, font = ImageDraw.Draw(image), _font(max(10, image.width // 34))
    _, _, _, height = draw.multiline_textbbox((8, 12), text, font)
    draw.rectangle((0, image.height - height, image.width, image.height), fill="#202020")
    draw.multiline_text((8, image.height - height + 4), text, "white", font)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
