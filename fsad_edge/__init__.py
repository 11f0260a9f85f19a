"""Face anti-spoofing: is the face in this frame a live person, or a print or screen?"""

from pkgutil import extend_path

# In a checkout's root, Python finds this folder first; the built extension is in the installed one.
__path__ = extend_path(__path__, __name__)

from fsad_edge import ops
from fsad_edge.detector import Detector
from fsad_edge.frame import Frame
from fsad_edge.result import Reason, Result, Verdict
from fsad_edge.runtime import DeviceError, ModelError
from fsad_edge.sampling import sample_frames
from fsad_edge.stream import Stream

__version__ = "0.1.0"
__all__ = [
    "Detector",
    "DeviceError",
    "Frame",
    "ModelError",
    "Reason",
    "Result",
    "Stream",
    "Verdict",
    "ops",
    "sample_frames",
]
