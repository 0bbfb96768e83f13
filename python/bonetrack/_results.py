"""Poses with what is known of them, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats, flat

Reports = list[tuple[int, int, str, float, float, float]]
CameraRow = tuple[list[float], float, float, float | None, float]


@dataclass(frozen=True)
class Accuracy:
    """A run against known poses. A good pose is within 1 mm and 2 degrees, and a missing one is wrong."""

    poses: int
    found: int
    good: int
    good_flagged: int
    wrong_flagged: int
    median_mm: float
    median_degrees: float
    worst_mm: float
    worst_degrees: float


@dataclass(frozen=True, eq=False)
class CameraFit:
    """One camera as the bones have shown it to be. A result's poses fit the images with the first two."""

    camera_from_world: Floats
    time_offset_frames: float
    """Beyond what the frame offset states: image n shows the moment of the poses' frame n plus this."""
    measured_time_offset_frames: float
    """This and the next two are what the run measured, also where it did not correct for it."""
    time_offset_uncertainty_frames: float | None
    correction_pixels: float


@dataclass(frozen=True)
class Finding:
    """A fault of the whole trial, such as the cause "calibration" or "out-of-step"."""

    cause: str
    camera: int | None
    bone: int | None
    remedy: str
    seen: str


@dataclass(frozen=True, eq=False)
class TrackResult:
    """Each array is by bone and frame, for the whole trial. Numbers are NaN where nothing was found."""

    poses: Floats
    suspect: NDArray[np.bool_]
    reasons: dict[tuple[int, int], str]
    """Why a pose is suspect, by (bone, frame)."""
    cost: Floats
    uncertainty_mm: Floats
    """With `uncertainty_degrees`, the error to expect if the fit is the right one."""
    uncertainty_degrees: Floats
    accuracy: Accuracy | None = None
    """If the run was given `truth`."""
    cameras: tuple[CameraFit, ...] = ()
    findings: tuple[Finding, ...] = ()
    """Empty for a sound rig."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during tracking. `result` holds the finished frames."""

    __module__ = "bonetrack"

    def __init__(self, result: TrackResult) -> None:
        super().__init__("the finished frames are in this exception's `result`")
        self.result = result


@dataclass(frozen=True, eq=False, repr=False)
class Track:
    """One of a project's named tracks, as it was when it was taken. The arrays are as in `TrackResult`.

    They cannot be written to: change a copy of `poses`, and give it to `Project.set_poses`.
    """

    name: str
    poses: Floats
    suspect: NDArray[np.bool_]
    reasons: dict[tuple[int, int], str]
    cost: Floats
    uncertainty_mm: Floats
    uncertainty_degrees: Floats
    locked: NDArray[np.bool_]
    settings: NDArray[np.object_]
    """How each pose was made, as a dict by the names of the command line's flags; None if not known."""
    _stored: _core.Poses

    def __repr__(self) -> str:
        count = np.isfinite(self.poses[:, :, 0, 0]).sum()
        return (
            f"<Track {self.name!r} of {count} poses: {self.suspect.sum()} suspect, "
            f"{self.locked.sum()} locked>"
        )


def rows_of(cameras: Sequence[CameraFit]) -> list[CameraRow]:
    return [
        (
            flat(camera.camera_from_world, "camera_from_world", 4, 4),
            camera.time_offset_frames,
            camera.measured_time_offset_frames,
            camera.time_offset_uncertainty_frames,
            camera.correction_pixels,
        )
        for camera in cameras
    ]


def result_of(
    tracks: list[Floats],
    reports: Reports,
    accuracy: dict[str, Any] | None = None,
    cameras: Sequence[CameraRow] = (),
    findings: Sequence[tuple[str, int | None, int | None, str, str]] = (),
) -> TrackResult:
    poses = np.stack(tracks)
    figures = np.full((3, *poses.shape[:2]), np.nan)
    suspect = np.zeros(poses.shape[:2], dtype=np.bool_)
    reasons = {}
    for bone, frame, reason, *values in reports:
        figures[:, bone, frame] = values
        if reason:
            suspect[bone, frame] = True
            reasons[bone, frame] = reason
    cost, mm, degrees = figures
    return TrackResult(
        poses,
        suspect,
        reasons,
        cost,
        mm,
        degrees,
        Accuracy(**accuracy) if accuracy else None,
        tuple(CameraFit(np.reshape(row[0], (4, 4)), *row[1:]) for row in cameras),
        tuple(Finding(*row) for row in findings),
    )


def track_of(name: str, core: _core.Poses, frame_count: int) -> Track:
    tracks, reports, locks, settings, indices = core.contents(frame_count)
    fields = vars(result_of(tracks, reports)).copy()
    del fields["accuracy"], fields["cameras"], fields["findings"]
    fields["locked"] = np.zeros(indices.shape, dtype=np.bool_)
    for place in locks:
        fields["locked"][place] = True
    fields["settings"] = np.array([*settings, None], dtype=object)[indices]
    for value in fields.values():
        if isinstance(value, np.ndarray):
            value.flags.writeable = False
    return Track(name, **fields, _stored=core)
