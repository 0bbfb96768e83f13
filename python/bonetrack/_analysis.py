"""From one bone's track, or two, to results. docs/analysis.md defines each quantity."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, as_track, finite, flat
from ._calls import Progress, call
from ._errors import InputError
from ._trial import Bone


def smooth(
    track: ArrayLike,
    centre: ArrayLike,
    *,
    frame_rate: float | None,
    cutoff: float,
    order: int = 2,
    max_gap: int = 5,
) -> Floats:
    """Fills gaps, then filters the path of `centre` and the turn about it without lag. `cutoff` is in Hz."""
    point = flat(centre, "centre", 3)
    return _core.smooth(as_track(track, "track"), point, frame_rate or 0, cutoff, order, max_gap)


def fill_gaps(track: ArrayLike, centre: ArrayLike, *, max_gap: int = 5) -> Floats:
    """Interpolates over gaps of up to `max_gap` frames."""
    return _core.smooth(as_track(track, "track"), flat(centre, "centre", 3), 0, None, 0, max_gap)


def landmark_frame(landmarks: ArrayLike, axes: str = "zy") -> Floats:
    """An anatomical frame from its origin, a point on the first of `axes`, and one towards the second."""
    return np.reshape(_core.landmark_frame(finite(landmarks, "landmarks", 3, 3).tolist(), axes), (4, 4))


def joint_motion(
    proximal: ArrayLike,
    distal: ArrayLike,
    *,
    proximal_frame: ArrayLike | None = None,
    distal_frame: ArrayLike | None = None,
    angles: Literal["xyz", "xzy", "yxz", "yzx", "zxy", "zyx", "grood-suntay"] = "xyz",
    neutral: ArrayLike | None = None,
    mirror: Literal["x", "y", "z"] | None = None,
    helical_step: int | None = None,
) -> dict[str, Floats]:
    """The columns of `bonetrack joints`, by their headings.

    An anatomical frame is a 4 x 4 matrix into the bone's own frame, and is that frame if not given. `neutral`
    is two poses, the proximal bone's and the distal one's. `helical_step` adds the helical axis of the motion
    over that many frames; with 0, of that from the neutral pose, or else from the first.
    """
    if mirror not in ((None, "x") if angles == "grood-suntay" else (None, "x", "y", "z")):
        raise InputError("mirror must be 'x', 'y' or 'z', and 'x' for Grood-Suntay angles")
    relative = None
    if neutral is not None:
        poses = finite(neutral, "neutral", 2, 4, 4)
        relative = flat(np.linalg.pinv(poses[0]) @ poses[1], "neutral", 4, 4)
    return _core.joint(
        as_track(proximal, "proximal"),
        as_track(distal, "distal"),
        flat(np.eye(4) if proximal_frame is None else proximal_frame, "proximal_frame", 4, 4),
        flat(np.eye(4) if distal_frame is None else distal_frame, "distal_frame", 4, 4),
        angles,
        relative,
        None if mirror is None else "xyz".index(mirror),
        helical_step,
    )


def surface_distance(
    first: Bone,
    first_track: ArrayLike,
    second: Bone,
    second_track: ArrayLike,
    *,
    progress: Progress | None = None,
) -> Floats:
    """The least distance in mm between two bones' surfaces in each frame; 0 where they cross."""
    one, other = as_track(first_track, "first_track"), as_track(second_track, "second_track")
    return call(
        lambda mailbox: _core.distance(first._core, one, second._core, other, mailbox), None, progress
    )


@dataclass(frozen=True)
class Agreement:
    """Bland and Altman's figures for one axis."""

    bias: float
    precision: float
    lower_limit: float
    upper_limit: float


@dataclass(frozen=True, eq=False)
class Comparison:
    frames: int
    """Those in which both tracks have a pose."""
    share_within: float
    """Of those, within both limits."""
    axes: dict[str, Agreement]
    differences: dict[str, Floats]
    """By frame: the six axes, `distance_mm` and `angle_degrees`."""
    mismatch: str
    """A sentence if the tracks differ mostly by something constant, and otherwise empty."""
    only_first: int = 0
    """With `only_second`, the frames in which one track alone has a pose."""
    only_second: int = 0
    rms_mm: float = np.nan
    rms_degrees: float = np.nan
    worst_mm: float = np.nan
    worst_degrees: float = np.nan


def comparison_of(fields: dict[str, Any]) -> Comparison:
    axes = {name: Agreement(*figures) for name, figures in fields["axes"].items()}
    return Comparison(**{**fields, "axes": axes})


def compare(
    first: ArrayLike, second: ArrayLike, centre: ArrayLike, *, limit_mm: float = 1, limit_degrees: float = 2
) -> Comparison:
    """The second track less the first, at `centre` and in the world's axes."""
    if not (limit_mm > 0 and limit_degrees > 0):
        raise InputError("the limits must be above 0")
    fields = _core.compare(
        as_track(first, "first"),
        as_track(second, "second"),
        flat(centre, "centre", 3),
        limit_mm,
        limit_degrees,
    )
    return comparison_of(fields)
