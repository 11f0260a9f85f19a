"""Wait for a live face before a Raspberry Pi camera."""

from picamera2 import Picamera2

from fsad_edge import Detector, Frame

camera, stream = Picamera2(), Detector().stream()
# Picamera2 names channels in reverse: "RGB888" gives B, G, R. Its default, "XBGR8888", is "rgba".
camera.configure(camera.create_video_configuration({"format": "RGB888", "size": (640, 480)}))
camera.start()
while not stream.check(Frame(camera.capture_array(), "bgr")):
    pass
camera.stop()
print("live")
