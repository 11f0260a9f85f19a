"""Videos made from arrays."""

from fractions import Fraction

import av
import cv2
import numpy as np

OPTIONS = {
    "libx264": {"crf": "12", "preset": "veryfast", "x264-params": "scenecut=0"},
    "libx265": {"crf": "12", "preset": "veryfast", "x265-params": "log-level=none"},
}


def write_video(path, images, codec="libx264", *, times=None, rotation=0, **settings):
    """`images` are BGR, 30 a second unless `times` gives each one's in milliseconds."""
    container_options = {"movflags": "faststart"} if path.suffix.lower() == ".mp4" else {}
    with av.open(str(path), "w", container_options=container_options) as file:
        stream = file.add_stream(codec, rate=30)
        encoder = stream.codec_context
        encoder.options = dict(OPTIONS.get(codec, {}))
        for name, value in {"pix_fmt": "yuv420p", "bit_rate": 4_000_000, **settings}.items():
            setattr(encoder, name, value)
        if times:
            encoder.time_base = Fraction(1, 1000)
        if rotation:
            stream.set_display_rotation(-rotation)
        for index, image in enumerate(images):
            if not index:
                encoder.height, encoder.width = image.shape[:2]
            frame = _encodable(image, encoder)
            frame.pts = times[index] if times else index
            frame.time_base = Fraction(1, 1000 if times else 30)
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return path


def _encodable(image, encoder):
    frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), "bgr24")
    return frame.reformat(
        format=encoder.pix_fmt,
        dst_colorspace=encoder.colorspace if encoder.colorspace in (1, 9) else 5,
        dst_color_range="JPEG" if encoder.color_range == 2 else "MPEG",
    )


def numbered(count):
    """Frames whose grey level is twice their index, above a strip of noise that takes up bytes."""
    random = np.random.default_rng(0)
    for index in range(count):
        image = np.full((64, 96, 3), 2 * index, np.uint8)
        image[48:] = random.integers(0, 255, (16, 96, 1))
        yield image


def filmed(image, count, seed=0):
    """What a camera makes of a scene: it sways, and the sensor is noisy."""
    random = np.random.default_rng(seed)
    for index in range(count):
        swayed = np.roll(image, round(3 * np.sin(index / 2)), axis=1)
        noise = random.integers(-3, 4, image.shape[:2], np.int16)
        yield cv2.add(swayed, cv2.merge([noise] * 3), dtype=cv2.CV_8U)
