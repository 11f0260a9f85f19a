"""What a stream knows of one face."""

from collections import deque
from dataclasses import replace

from fsad_edge.odds import logit_of, score_of
from fsad_edge.result import Reason, Result, Verdict

GOOD_FRAMES = 3  # in a row, before a face is live
MEMORY = 15  # frames
MARGIN = 0.5  # logits above the threshold that those frames must average
SHARP_FALL = 0.75  # logits; a look-alike may have taken the place of the face
MAX_LOGIT = 3.0  # no single frame outweighs many


class Track:
    """Only the latest frames can make a face live. Older ones can only count against it."""

    def __init__(self, threshold: float) -> None:
        self._threshold = logit_of(threshold)
        self._margins: deque[float] = deque(maxlen=MEMORY)
        self._good_frames = 0
        self._is_live = False

    @property
    def is_passing(self) -> bool:
        """Whether it is live, or on its way there."""
        return self._good_frames > 0

    def fuse(self, result: Result, is_new: bool) -> Result:
        """The verdict so far, given this frame's own. A repeated picture is no new evidence."""
        if not result.is_live:
            self._good_frames, self._is_live = 0, False
        if result.live_score is None:
            return result
        if is_new or not self._margins:
            margin = logit_of(result.live_score) - self._threshold
            if margin < MARGIN and margin < self._mean() - SHARP_FALL:
                self._good_frames, self._is_live = 0, False
            self._margins.append(min(max(margin, -MAX_LOGIT), MAX_LOGIT))
            self._good_frames += result.is_live
        mean = self._mean()
        if self._good_frames >= GOOD_FRAMES and not self._is_live:
            latest = sum(self._margins[-1 - age] for age in range(GOOD_FRAMES)) / GOOD_FRAMES
            # A face that passes every frame, however narrowly, is let in at last.
            patience = max(0, MEMORY - self._good_frames) / (MEMORY - GOOD_FRAMES)
            self._is_live = min(mean, latest) >= MARGIN * patience
        score = score_of(mean + self._threshold)
        if mean < 0:
            return replace(result, verdict=Verdict.SPOOF, live_score=score)
        if self._is_live:
            return replace(result, live_score=score)
        return result.withheld(Reason.GATHERING)

    def _mean(self) -> float:
        return sum(self._margins) / (len(self._margins) or 1)
