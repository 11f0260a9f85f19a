"""Decoding picture files and Pillow images into upright 8-bit RGB."""

import io
import os
import struct
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

# An allow-list, since Pillow hands some formats, such as EPS, to outside programs.
FORMATS = ("JPEG", "MPO", "PNG", "WEBP", "BMP", "TIFF", "GIF", "PPM", "AVIF", "HEIF")
HEIC_BRANDS = (b"ftyphe", b"ftypmif1", b"ftypmsf1")
# By EXIF orientation. Pillow's exif_transpose also rewrites the tags, and fails on mistyped ones.
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

Encoded = str | os.PathLike[str] | bytes | bytearray | memoryview


def decode(source: Encoded | Image.Image) -> NDArray[np.uint8]:
    """The picture in a file, in a file's bytes or in an open image, shaped (height, width, 3)."""
    if isinstance(source, Image.Image):
        return _upright_rgb(source, "the Pillow image")
    if isinstance(source, bytes | bytearray | memoryview):
        return _decode_file(io.BufferedReader(io.BytesIO(source)), "the given bytes")
    with Path(source).open("rb") as file:
        return _decode_file(file, os.fspath(source))


def _decode_file(file: io.BufferedReader, name: str) -> NDArray[np.uint8]:
    start = file.peek(12)[:12]
    if start[4:].startswith(HEIC_BRANDS):
        _enable_heic(name)
    expected = f"expected a JPEG, PNG, WebP, BMP, TIFF or HEIC picture in {name}"
    try:
        image = Image.open(file)
    except UnidentifiedImageError as error:
        came = f"data that starts with {start!r} and is not a whole one" if start else "no bytes"
        raise ValueError(f"{expected}, got {came}") from error
    except Exception as error:
        raise _unreadable(name, error) from error
    with image:
        if image.format not in FORMATS:
            raise ValueError(f"{expected}, got {image.format}")
        return _upright_rgb(image, name)


def _enable_heic(name: str) -> None:
    try:
        import pillow_heif
    except ImportError as error:
        raise ValueError(
            f"{name} is a HEIC picture, which needs the heic extra: pip install pillow-heif"
        ) from error
    pillow_heif.register_heif_opener()


def _upright_rgb(image: Image.Image, name: str) -> NDArray[np.uint8]:
    if image.mode == "F":
        raise ValueError(f"expected 8-bit or 16-bit levels in {name}, got floating point")
    try:
        image.load()
        if (turn := _turn(image)) is not None:
            image = image.transpose(turn)
        return np.asarray(_as_rgb(image))
    except Exception as error:
        raise _unreadable(name, error) from error


def _turn(image: Image.Image) -> Image.Transpose | None:
    try:
        return TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, struct.error):  # viewers show a picture with broken tags as it is stored
        return None


def _as_rgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile") or b""
    if image.mode.startswith("I"):  # 16-bit grey, which convert() would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).clip(0, 255).astype(np.uint8))
    elif image.mode == "CMYK" and profile[16:20] == b"CMYK":  # converters leave RGB ones behind
        from PIL import ImageCms

        target = ImageCms.createProfile("sRGB")
        image = (
            ImageCms.profileToProfile(image, io.BytesIO(profile), target, outputMode="RGB") or image
        )
    elif image.mode == "P":
        image = image.convert("RGBA")  # straight to RGB, Pillow warns of a palette's transparency
    return image if image.mode == "RGB" else image.convert("RGB")


def _unreadable(name: str, error: Exception) -> ValueError:
    """Pillow's decoders raise many kinds of error for a damaged file."""
    if isinstance(error, Image.DecompressionBombError):
        return ValueError(f"the picture in {name} is too large: {error}")
    return ValueError(
        f"expected a whole picture in {name}, got a truncated or damaged one: {error}"
    )
