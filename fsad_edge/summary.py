"""One verdict on a whole video."""

import os
from collections import Counter
from dataclasses import replace

from fsad_edge.frame import Frame
from fsad_edge.result import Reason, Result, Verdict
from fsad_edge.sampling import sample_frames
from fsad_edge.stream import Stream

MIN_LIVE_SHARE, MIN_SPOOF_SHARE = 0.5, 0.25  # of the frames with a face
MAX_SPOOF_SHARE = 0.2  # of the frames that are live or suspect
SUSPECT = Reason.SPOOF_NEARBY, Reason.COLORLESS, Reason.FROZEN


def summarize(stream: Stream, path: str | os.PathLike[str]) -> tuple[Result, Frame]:
    """The verdict, and the frame that its box refers to: the last that had that verdict."""
    verdicts: Counter[Verdict] = Counter()
    reasons: Counter[Reason] = Counter()
    totals = dict.fromkeys(Verdict, 0.0)
    last: dict[Verdict, tuple[Result, Frame]] = {}
    for frame in sample_frames(path, every=1):
        result = stream.check(frame)
        verdicts[result.verdict] += 1
        reasons.update(result.reasons)
        totals[result.verdict] += result.live_score or 0
        last[result.verdict] = result, frame
    live, spoof = verdicts[Verdict.LIVE], verdicts[Verdict.SPOOF]
    with_face = verdicts.total() - verdicts[Verdict.NO_FACE]
    suspect = spoof + sum(reasons[reason] for reason in SUSPECT)
    if not with_face:
        return last[Verdict.NO_FACE]
    if live >= MIN_LIVE_SHARE * with_face and suspect <= MAX_SPOOF_SHARE * (live + suspect):
        verdict = Verdict.LIVE
    elif spoof >= max(live, MIN_SPOOF_SHARE * with_face):
        verdict = Verdict.SPOOF
    else:
        result, shown = last.get(Verdict.INCONCLUSIVE) or last[Verdict.LIVE]
        reason, count = (reasons.most_common(1) or [(Reason.MIXED, 0)])[0]
        return result.withheld(reason if count > spoof else Reason.MIXED), shown
    result, shown = last[verdict]
    return replace(result, live_score=totals[verdict] / verdicts[verdict]), shown
