"""A preview window."""

import os
import sys

import numpy as np
from PIL import Image

from fsad_edge.camera import opencv

ESCAPE = "\x1b"


class Window:
    def __init__(self, title: str, alternative: str) -> None:
        """`alternative` tells the user what to do without a screen."""
        self._title, self._cv2 = title, opencv()
        # With no display, OpenCV's Qt aborts the process instead of raising.
        if sys.platform == "linux" and not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
            raise OSError(f"expected a screen, and DISPLAY is not set: {alternative}")
        try:
            self._cv2.namedWindow(title, self._cv2.WINDOW_NORMAL | self._cv2.WINDOW_GUI_NORMAL)
        except self._cv2.error as error:
            raise OSError(
                f"expected an OpenCV with windows, got a headless one: {alternative}"
            ) from error
        self._size: tuple[int, int] | None = None
        self.is_closed = False

    def show(self, image: Image.Image) -> str:
        """Returns the key that was pressed, or "". Q and Escape close the window."""
        cv2 = self._cv2
        if image.size != self._size:
            self._size, scale = image.size, min(1, 900 / max(image.size))
            cv2.resizeWindow(self._title, *(round(side * scale) for side in image.size))
        cv2.imshow(self._title, cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR))
        code = cv2.waitKey(1)
        key = chr(code & 0xFF).lower() if code >= 0 else ""
        try:  # GTK has no such property, and answers -1
            is_gone = cv2.getWindowProperty(self._title, cv2.WND_PROP_VISIBLE) == 0
        except cv2.error:
            is_gone = True
        self.is_closed = is_gone or key in ("q", ESCAPE)
        return key


def no_signal() -> Image.Image:
    return Image.new("RGB", (640, 480))
