from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Floats, as_tracks, finite, flat
from ._calls import Progress, call
from ._errors import InputError
from ._options import bone_index, keywords, values_of
from ._results import CameraFit, Interrupted, TrackResult, result_of, rows_of
from ._trial import Trial

Cost = Literal["auto", "gradient", "zncc", "ncc", "sad", "hdist"]


class Tracker:
    """A trial on a device. Calls from several threads take turns; give each thread its own to work at once.

    A bone is given by its name or its index. `progress` is called on the caller's thread with the steps done
    and their total; an exception from it stops the work.
    """

    def __init__(
        self,
        trial: Trial,
        *,
        backend: Literal["auto", "cuda", "opencl", "cpu"] = "auto",
        device: int | None = None,
        threads: int = 0,
    ) -> None:
        self._trial = trial
        self._names = [bone.name for bone in trial.bones]
        self._camera_count = len(trial.cameras)
        self._worker = ThreadPoolExecutor(1)
        self._core = call(
            lambda mailbox: _core.Tracker.open(trial._core, backend, device, threads, mailbox), self._worker
        )

    @property
    def device(self) -> str:
        """The back end and the device's name."""
        return self._core.device()

    @keywords("Tracker.track")
    def track(
        self,
        start: ArrayLike | None = None,
        *,
        keep_keys: bool = False,
        frames: tuple[int, int] | None = None,
        bones: Sequence[int | str] | None = None,
        method: Literal["auto", "pso", "simplex"] = "auto",
        cost: Cost = "auto",
        seed: int = 1,
        cameras: Sequence[CameraFit] = (),
        progress: Progress | None = None,
        **options: object,
    ) -> TrackResult:
        """As `bonetrack track`. `frames` is the first and the last, both included. Raises `Interrupted`.

        The poses fit the images with the result's `cameras`. Give those of an earlier result with its poses
        as `start`; `keep_keys` and `fixed_cameras` then hold them.
        """
        values = values_of("Tracker.track", options, self._names)
        keys = [] if start is None else as_tracks(start, "start")
        first, last = (None, None) if frames is None else frames
        if isinstance(bones, str) or (bones is not None and len(bones) == 0):
            raise InputError("bones must be a list of at least one name or index")
        chosen = [] if bones is None else [bone_index(bone, self._names) for bone in bones]
        found = call(
            lambda mailbox: self._core.track(
                keys, keep_keys, first, last, chosen, method, cost, seed, rows_of(cameras), values, mailbox
            ),
            self._worker,
            progress,
            lambda part: Interrupted(result_of(*part)),
        )
        return result_of(*found)

    def poses_to_draw(self, result: TrackResult, camera: int) -> Floats:
        """The poses with which `render` and `score` show a result in one camera, by bone and image.

        They are those of each image's moment, with the camera's correction folded in.
        """
        tracks = as_tracks(result.poses, "poses")
        return np.stack(_core.poses_to_draw(self._trial._core, tracks, rows_of(result.cameras), camera))

    def render(self, bone: int | str, camera: int, pose: ArrayLike) -> NDArray[np.float32]:
        """The bone's DRR at the size of the camera's images, from 0 where the ray misses it to 1."""
        index, matrix = bone_index(bone, self._names), flat(pose, "pose", 4, 4)
        return call(lambda _: self._core.render(index, camera, matrix), self._worker)

    def score(
        self,
        bone: int | str,
        frame: int,
        poses: ArrayLike,
        *,
        cost: Cost = "auto",
        progress: Progress | None = None,
    ) -> Floats:
        """The cost of each pose in each camera, as `bonetrack cost` gives it, but infinite out of view."""
        index, batch = bone_index(bone, self._names), finite(poses, "poses", "count", 4, 4)
        costs = call(
            lambda mailbox: self._core.score(index, frame, batch, cost, mailbox), self._worker, progress
        )
        return np.where(np.isnan(costs), np.inf, costs).reshape(-1, self._camera_count)
