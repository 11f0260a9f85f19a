"""Everything that `Detector.check` takes, as a Frame."""

import os
import sys
from typing import TYPE_CHECKING, Any, TypeAlias

from numpy.typing import NDArray

from fsad_edge.frame import Frame

if TYPE_CHECKING:
    from PIL.Image import Image

    from fsad_edge.pictures import Encoded

Picture: TypeAlias = "Frame | NDArray[Any] | Image | Encoded"


def is_encoded(picture: object) -> bool:
    """Whether it has to be decoded. A camera loop never does, and so never imports Pillow."""
    pillow = sys.modules.get("PIL.Image")
    return isinstance(picture, str | os.PathLike | bytes | bytearray | memoryview) or (
        pillow is not None and isinstance(picture, pillow.Image)
    )


def as_frame(picture: Any) -> Frame:
    if isinstance(picture, Frame):
        return picture
    if is_encoded(picture):
        from fsad_edge.pictures import decode

        return Frame(decode(picture), "rgb")
    return Frame(picture)
