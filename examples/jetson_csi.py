"""Wait for a live face before a Jetson's CSI camera. Use JetPack's OpenCV, which has GStreamer."""

import cv2

from fsad_edge import Detector, Frame

# NV12 is read as it is, so the pipeline converts no colours.
PIPELINE = (
    "nvarguscamerasrc ! video/x-raw(memory:NVMM),width=1280,height=720,framerate=30/1 "
    "! nvvidconv ! video/x-raw,format=NV12 ! appsink drop=true max-buffers=1"
)

camera, stream = cv2.VideoCapture(PIPELINE, cv2.CAP_GSTREAMER), Detector().stream()
while (nv12 := camera.read()[1]) is not None:
    if stream.check(Frame(nv12, "nv12")):
        print("live")
        break
