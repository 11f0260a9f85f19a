"""Quality gates: they refuse only the faces that cannot be judged.

None looks at mean brightness, which would turn away dark-skinned and backlit people.
"""

import math
from collections.abc import Sequence

from fsad_edge import boxes, ops
from fsad_edge.finders.faces import Point
from fsad_edge.frame import Box, Frame
from fsad_edge.result import Reason

MIN_SIDE = 32  # pixels
MIN_VISIBLE = 0.5  # of the box's area
MIN_SHARPNESS = 0.1
MAX_DARK = 0.5  # share of pixels clipped to black
MIN_SIGNAL_TO_NOISE = 2.0
MAX_BRIGHT = 0.5  # share of pixels clipped to white
# A share of the contrast, since a dim face has less of both, but within these levels.
MIN_COLOR_SHARE, MIN_COLOR_LEVELS = 1 / 15, (0.5, 1.3)
MAX_TURN = 10.0  # the eyes all but coincide: live people at real cameras often show a profile


def refusals(
    frame: Frame, face: Box, points: Sequence[Point] | None, quality: ops.Quality | None = None
) -> tuple[Reason, ...]:
    """`quality` is that of the face, for a caller that has measured it."""
    quality = quality or ops.quality(frame, face)
    visible = boxes.shared_area(face, (0, 0, frame.width, frame.height))
    least_color = sorted([MIN_COLOR_SHARE * quality.contrast, *MIN_COLOR_LEVELS])[1]
    tests = (
        (Reason.TOO_SMALL, min(face[2:]) < MIN_SIDE),
        (Reason.CUT_OFF, visible < MIN_VISIBLE * face[2] * face[3]),
        (
            Reason.TOO_DARK,
            quality.dark > MAX_DARK or quality.contrast < MIN_SIGNAL_TO_NOISE * quality.noise,
        ),
        (Reason.TOO_BRIGHT, quality.bright > MAX_BRIGHT),
        (Reason.BLURRED, quality.sharpness < MIN_SHARPNESS),
        (Reason.COLORLESS, quality.colorfulness < least_color),
        (Reason.TURNED_AWAY, points is not None and turn(points) > MAX_TURN),
    )
    return tuple(reason for reason, fails in tests if fails)


def turn(points: Sequence[Point]) -> float:
    """How far the nose stands beside the face's midline, in eye distances: 0 when frontal."""
    left_eye, right_eye, nose, left_lip, right_lip = (complex(*point) for point in points)
    eyes, mouth = (left_eye + right_eye) / 2, (left_lip + right_lip) / 2
    scale = abs(mouth - eyes) * abs(right_eye - left_eye)
    return abs(((nose - eyes) * (mouth - eyes).conjugate()).imag) / scale if scale else math.inf
