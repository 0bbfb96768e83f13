"""Finds the 3D pose of bones in biplanar X-ray video.

A pose is a rigid 4 x 4 matrix from a bone's own frame to the world, in mm. One bone's track has the shape
(frames, 4, 4), with NaN where there is no pose, and a trial's tracks the shape (bones, frames, 4, 4).
"""

from . import _core
from ._analysis import (
    Agreement,
    Comparison,
    compare,
    fill_gaps,
    joint_motion,
    landmark_frame,
    smooth,
    surface_distance,
)
from ._errors import ConflictError, DeviceError, InputError, InputWarning
from ._files import convert, devices, info, run_batch, segment
from ._measures import Contact, ensemble, guides
from ._project import Project
from ._results import Accuracy, CameraFit, Finding, Interrupted, Track, TrackResult
from ._subject import Subject
from ._tracker import Tracker
from ._tracks import read_tracks, write_tracks
from ._trial import Bone, Camera, Trial, load_trial, synthetic_trial

__version__ = _core.version()

__all__ = [
    "Accuracy",
    "Agreement",
    "Bone",
    "Camera",
    "CameraFit",
    "Comparison",
    "ConflictError",
    "Contact",
    "DeviceError",
    "Finding",
    "InputError",
    "InputWarning",
    "Interrupted",
    "Project",
    "Subject",
    "Track",
    "TrackResult",
    "Tracker",
    "Trial",
    "compare",
    "convert",
    "devices",
    "ensemble",
    "fill_gaps",
    "guides",
    "info",
    "joint_motion",
    "landmark_frame",
    "load_trial",
    "read_tracks",
    "run_batch",
    "segment",
    "smooth",
    "surface_distance",
    "synthetic_trial",
    "write_tracks",
]
