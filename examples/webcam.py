"""Print each change of verdict before the first webcam."""

import cv2

from fsad_edge import Detector

camera, stream, last = cv2.VideoCapture(0), Detector().stream(), None
while (frame := camera.read()[1]) is not None:
    result = stream.check(frame)
    if result.verdict != last:
        print(result.verdict, *(reason.hint for reason in result.reasons))
    last = result.verdict
