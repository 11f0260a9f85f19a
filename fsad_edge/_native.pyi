import numpy as np
from numpy.typing import NDArray

class Frame:
    def __init__(
        self,
        planes: tuple[NDArray[np.uint8], ...],
        format: str | None,
        rotation: int,
        color_range: str,
        matrix: str,
        /,
    ) -> None: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def format(self) -> str: ...
    @property
    def rotation(self) -> int: ...

_Source = Frame | NDArray[np.uint8]
_Box = tuple[float, float, float, float]
_Pair = tuple[int, int]

def checked_box(box: object, frame: _Source, /) -> _Box: ...
def crop(
    frame: _Source, box: _Box | None, size: _Pair | None, color: str, taps: int | None, /
) -> NDArray[np.uint8]: ...
def crop_tensor(
    frame: _Source,
    box: _Box | None,
    size: _Pair | None,
    color: str,
    taps: int | None,
    out: NDArray[np.float32] | None,
    /,
) -> NDArray[np.float32]: ...
def quality(frame: _Source, box: _Box | None, /) -> tuple[float, ...]: ...
def denoise(image: NDArray[np.uint8], strength: float, /) -> NDArray[np.uint8]: ...
def lbp(
    image: NDArray[np.uint8], points: int, radius: float, method: str, /
) -> NDArray[np.uint8 | np.uint16 | np.uint32]: ...
def lbp_histogram(
    image: NDArray[np.uint8], points: int, radius: float, method: str, grid: _Pair, /
) -> NDArray[np.int32]: ...
def instruction_set() -> str: ...
def instruction_sets() -> list[str]: ...
def use_instruction_set(name: str, /) -> None: ...
