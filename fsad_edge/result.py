"""What a check returns."""

from dataclasses import dataclass
from enum import Enum
from typing import Any


class _Word(str, Enum):
    """Prints, compares and serialises as its value, on every Python version."""

    def __str__(self) -> str:
        return str(self.value)


class Verdict(_Word):
    LIVE = "live"
    SPOOF = "spoof"
    INCONCLUSIVE = "inconclusive"
    NO_FACE = "no_face"

    def __bool__(self) -> bool:
        """Any non-empty string is true, so `if result.verdict:` would admit a spoof."""
        return self is Verdict.LIVE


class Reason(_Word):
    """Why a check was inconclusive."""

    TOO_SMALL = "too_small"
    CUT_OFF = "cut_off"
    BLURRED = "blurred"
    TOO_DARK = "too_dark"
    TOO_BRIGHT = "too_bright"
    COLORLESS = "colorless"
    TURNED_AWAY = "turned_away"
    SPOOF_NEARBY = "spoof_nearby"
    GATHERING = "gathering"
    FROZEN = "frozen"
    MIXED = "mixed"
    NO_SIGNAL = "no_signal"
    UNREADABLE = "unreadable"

    @property
    def hint(self) -> str:
        """What to tell the person at the camera."""
        return _HINTS[self]


_HINTS = {
    Reason.TOO_SMALL: "Move closer to the camera.",
    Reason.CUT_OFF: "Bring your whole face into view.",
    Reason.BLURRED: "Hold still, and check that the lens is clean.",
    Reason.TOO_DARK: "Move into more light.",
    Reason.TOO_BRIGHT: "Move out of the direct light.",
    Reason.COLORLESS: "The picture has no colour: add light, or use a colour camera.",
    Reason.TURNED_AWAY: "Look at the camera.",
    Reason.SPOOF_NEARBY: "Make sure that yours is the only face in view.",
    Reason.GATHERING: "Keep looking at the camera.",
    Reason.FROZEN: "The picture is not changing: check the camera.",
    Reason.MIXED: "Record the video again, with only your face in view.",
    Reason.NO_SIGNAL: "There is no picture: check the camera.",
    Reason.UNREADABLE: "Take the picture again.",
}


@dataclass(frozen=True)
class Result:
    """The judgement of one face. It is true only if the face is live."""

    verdict: Verdict
    live_score: float | None = None
    box: tuple[int, int, int, int] | None = None
    reasons: tuple[Reason, ...] = ()
    points: tuple[tuple[float, float], ...] | None = None
    """Eyes, nose tip and mouth corners, if the finder ran."""
    error: str | None = None
    """Why a file in a batch could not be read."""

    @property
    def is_live(self) -> bool:
        return self.verdict is Verdict.LIVE

    def __bool__(self) -> bool:
        return self.is_live

    def withheld(self, reason: Reason) -> "Result":
        """Inconclusive, and with no score: an app with its own threshold must not pass it."""
        return Result(Verdict.INCONCLUSIVE, None, self.box, (reason,), self.points)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        fields = {
            "verdict": self.verdict.value,
            "live_score": self.live_score,
            "box": self.box and list(self.box),
            "reasons": [reason.value for reason in self.reasons],
        }
        return fields if self.error is None else {**fields, "error": self.error}
