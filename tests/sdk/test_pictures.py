import io
import sys

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms

from fsad_edge.pictures import decode
from samples import PORTRAIT

# What a camera stores for each EXIF orientation.
STORED = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


@pytest.fixture
def rgb(portrait):
    return portrait[:240, 100:420, ::-1].copy()


def saved(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def distance(first, second):
    assert first.shape == second.shape
    return np.abs(first.astype(int) - second).mean()


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
def test_exif_orientation_is_applied(rgb, format, orientation):
    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif[0x0112] = orientation
    small = rgb[::4, ::4]
    data = saved(Image.fromarray(STORED[orientation](small)), format, exif=exif.tobytes())
    assert distance(decode(data), small) < 10
    assert distance(decode(Image.open(io.BytesIO(data))), small) < 10


@pytest.mark.parametrize(
    ("mode", "format", "options", "tolerance"),
    [
        ("RGB", "JPEG", {"progressive": True, "quality": 95}, 3),
        ("CMYK", "JPEG", {"quality": 95}, 3),
        ("RGBA", "PNG", {}, 0),
        ("P", "PNG", {"transparency": bytes(range(256))}, 16),
        ("RGB", "WEBP", {"lossless": True}, 0),
        ("RGB", "BMP", {}, 0),
    ],
)
@pytest.mark.filterwarnings("error")
def test_ordinary_files_open(rgb, mode, format, options, tolerance):
    data = saved(Image.fromarray(rgb).convert(mode), format, **options)
    assert distance(decode(data), rgb) <= tolerance


@pytest.mark.parametrize("format", ["PNG", "WEBP", "JPEG"])
def test_broken_exif_is_ignored(rgb, format):
    file = saved(Image.fromarray(rgb), format, exif=b"Exif\0\0garbage!")
    assert distance(decode(file), rgb) < 5


def test_cmyk_with_a_left_over_rgb_profile_opens(rgb):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    file = saved(Image.fromarray(rgb).convert("CMYK"), "JPEG", icc_profile=profile)
    assert distance(decode(file), rgb) < 5


def test_16_bit_png_is_scaled_not_clipped(rgb):
    deep = rgb.astype(np.uint16) * 257
    assert distance(decode(cv2.imencode(".png", deep[..., ::-1])[1].tobytes()), rgb) == 0
    gray = decode(cv2.imencode(".png", deep[..., 1])[1].tobytes())
    assert distance(gray, rgb[..., [1, 1, 1]]) == 0


def test_content_decides_whatever_the_name(tmp_path):
    path = tmp_path / "Été 顔.PNG"
    path.write_bytes(PORTRAIT.read_bytes())
    assert distance(decode(path), decode(PORTRAIT)) == 0


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "BMP"])
@pytest.mark.parametrize("share", [0.001, 0.5, 0.95])
def test_truncated_file_is_refused(rgb, format, share):
    data = saved(Image.fromarray(rgb), format)
    with pytest.raises(ValueError, match=r"expected .* got"):
        decode(data[: int(len(data) * share)])


@pytest.mark.parametrize(
    ("data", "came"),
    [
        (b"", "no bytes"),
        (b"<html>not found</html>", "<html>"),
        (saved(Image.new("RGB", (4, 4)), "EPS"), "EPS"),
        (saved(Image.new("F", (4, 4)), "TIFF"), "floating point"),
    ],
    ids=["empty", "page", "postscript", "float"],
)
def test_other_files_are_refused_by_name(tmp_path, data, came):
    (path := tmp_path / "photo.jpg").write_bytes(data)
    with pytest.raises(ValueError, match=rf"expected .*photo\.jpg, got .*{came}"):
        decode(path)


def test_huge_picture_is_refused_before_decoding():
    with pytest.raises(ValueError, match="too large"):
        decode(b"P6 30000 30000 255 ")


def test_heic_without_its_extra_names_the_fix(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(ValueError, match="pip install pillow-heif"):
        decode(b"\0\0\0\x18ftypheic\0\0\0\0")
