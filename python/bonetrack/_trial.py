import os
from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Floats, finite, flat
from ._calls import call
from ._errors import InputError
from ._options import keywords, values_of


class Bone:
    """A rigid object to track. Take one from a trial, or make one with `from_volume` or `from_mesh`."""

    def __init__(self, core: _core.Bone) -> None:
        self._core = core

    @classmethod
    def from_volume(
        cls,
        name: str,
        voxels: ArrayLike,
        *,
        voxel_size: ArrayLike | None = None,
        bone_from_voxel: ArrayLike | None = None,
    ) -> Self:
        """From densities by page, row and column, which are 0 or less outside the bone.

        Give one of `voxel_size`, in mm along columns, rows and pages, for the frame that a TIFF stack has;
        and `bone_from_voxel`, the 4 x 4 matrix from (column, row, page) to that voxel's centre in mm.
        """
        array = np.asarray(voxels)
        if array.ndim != 3 or array.dtype.kind not in "buif":
            raise InputError(f"{name}: the voxels must be numbers of the shape (pages, rows, columns)")
        if voxel_size is not None and bone_from_voxel is None:
            size = finite(voxel_size, "voxel_size", 3)
            if (size <= 0).any():
                raise InputError(f"{name}: voxel_size must be positive")
            matrix = np.column_stack([np.diag(size * [1, -1, -1]), size * [0.5, array.shape[1] - 0.5, -0.5]])
        elif bone_from_voxel is not None and voxel_size is None:
            matrix = finite(bone_from_voxel, "bone_from_voxel", 4, 4)
            if not np.allclose(matrix[3], [0, 0, 0, 1]):
                raise InputError(f"{name}: the last row of bone_from_voxel must be 0 0 0 1")
        else:
            raise InputError(f"{name}: give either voxel_size or bone_from_voxel")
        full_scale = 255 if array.dtype == np.uint8 else 65535
        steps, origin = matrix[:3, :3].tolist(), matrix[:3, 3].tolist()
        return cls(_core.Bone.from_volume(name, _densities(name, array), full_scale, steps, origin))

    @classmethod
    def from_mesh(cls, name: str, vertices: ArrayLike, triangles: ArrayLike) -> Self:
        """An opaque object, such as an implant, from a closed surface in mm and rows of three indices."""
        points = finite(vertices, "vertices", "count", 3)
        corners = finite(triangles, "triangles", "count", 3)
        if (corners < 0).any() or (corners >= len(points)).any() or (corners % 1).any():
            raise InputError(f"{name}: the triangles must hold indices from 0 to {len(points) - 1}")
        return cls(_core.Bone.from_triangles(name, points[corners.astype(np.intp)]))

    @property
    def name(self) -> str:
        return self._core.name().decode(errors="replace")

    @property
    def centre(self) -> Floats:
        """The centroid in the bone's own frame, at which errors are measured."""
        return np.array(self._core.centre())

    def surface(self) -> tuple[Floats, NDArray[np.int32]]:
        """The vertices, in the bone's own frame, and the triangles."""
        return self._core.surface()

    def inertia_frame(self) -> Floats:
        """An anatomical frame at the centre, with z along the bone and y across its least width."""
        return np.reshape(_core.inertia_frame(self._core), (4, 4))

    def __repr__(self) -> str:
        return f"<Bone {self.name!r}>"


def _densities(name: str, voxels: NDArray[np.generic]) -> NDArray[np.uint16]:
    values = np.maximum(voxels.astype(np.float32), 0)
    greatest = values.max(initial=0)
    if not 0 < greatest < np.inf:
        raise InputError(f"{name}: the voxels must be finite, and some must be above 0")
    # Rounding would wipe out fractions and masks, and 16 bits would cut off large values.
    if greatest > 65535 or (greatest < 255 and voxels.dtype.kind in "bf"):
        values *= 4095 / greatest
    return np.ascontiguousarray(np.rint(values), dtype=np.uint16)


class Camera:
    """One X-ray system and what it recorded. Take one from a trial, or make one with `from_frames`."""

    def __init__(self, core: _core.View) -> None:
        self._core = core

    @classmethod
    def from_frames(cls, frames: ArrayLike, intrinsics: ArrayLike, camera_from_world: ArrayLike) -> Self:
        """From undistorted uint8 or uint16 images by frame, row and column, in which bone is dark.

        A world point X in mm lands at the pixel K (R X + t), divided by its third component. `intrinsics` is
        K, and `camera_from_world` the 4 x 4 matrix of R and t.
        """
        images = np.asarray(frames)
        if images.ndim != 3 or images.size == 0 or images.dtype.kind != "u" or images.itemsize > 2:
            raise InputError(
                "the frames must be uint8 or uint16 of the shape (frames, rows, columns), "
                f"not {images.dtype} of {images.shape}"
            )
        matrix = finite(intrinsics, "intrinsics", 3, 3)
        if np.tril(matrix, -1).any() or matrix[2, 2] != 1 or min(matrix[0, 0], matrix[1, 1]) <= 0:
            raise InputError(
                "intrinsics must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above 0"
            )
        native = np.ascontiguousarray(images, dtype=images.dtype.newbyteorder("="))
        samples = native.view(np.uint8).reshape(*images.shape, images.itemsize)
        pose = flat(camera_from_world, "camera_from_world", 4, 4)
        return cls(_core.View.from_frames(matrix.tolist(), pose, samples, 256**images.itemsize - 1))

    @property
    def size(self) -> tuple[int, int]:
        """The images' width and height."""
        return self._core.size()

    @property
    def intrinsics(self) -> Floats:
        return np.array(self._core.intrinsics())

    @property
    def camera_from_world(self) -> Floats:
        return np.reshape(self._core.camera_from_world(), (4, 4))

    def frame(self, index: int) -> NDArray[np.uint8] | NDArray[np.uint16]:
        """One image by rows, as the tracker sees it: undistorted, at its recorded depth."""
        samples = self._core.frame(index)
        return samples[..., 0] if samples.shape[2] == 1 else samples.view(np.uint16)[..., 0]


class Trial:
    """Cameras and bones. It never changes, and threads may share it."""

    def __init__(self, cameras: Sequence[Camera], bones: Sequence[Bone]) -> None:
        if not cameras or not bones:
            raise InputError("a trial needs at least one camera and one bone")
        self._core = _core.Trial.from_parts([one._core for one in cameras], [one._core for one in bones])

    @classmethod
    def _wrap(cls, core: _core.Trial) -> Self:
        trial = cls.__new__(cls)
        trial._core = core
        return trial

    @property
    def cameras(self) -> tuple[Camera, ...]:
        return tuple(map(Camera, self._core.views()))

    @property
    def bones(self) -> tuple[Bone, ...]:
        return tuple(map(Bone, self._core.bones()))

    @property
    def frame_count(self) -> int:
        """The frames that every camera has."""
        return self._core.frame_count()

    @property
    def frame_rate(self) -> float | None:
        """Frames a second, if the project or the videos state them."""
        return self._core.frame_rate()

    def __repr__(self) -> str:
        names = [bone.name for bone in self.bones]
        return f"<Trial of {self.frame_count} frames, {len(self.cameras)} cameras and the bones {names}>"


@keywords("load_trial")
def load_trial(
    file: str | os.PathLike[str], *, calibration_unit: Literal["mm", "cm"] | None = None, **options: object
) -> Trial:
    """Opens a .cfg or a .bonetrack file. Frames are decoded later, on demand."""
    values = values_of("load_trial", {"calibration_unit": calibration_unit, **options})
    return Trial._wrap(call(lambda mailbox: _core.Trial.load(file, values, mailbox)))


def synthetic_trial(
    *, frames: int = 60, bones: int = 3, size: int = 880, seed: int = 1
) -> tuple[Trial, Floats]:
    """A limb in two cameras, like that of `bonetrack synth`, and its true tracks."""
    if not (1 <= frames <= 100_000 and 1 <= bones <= 6 and 16 <= size <= 8192 and seed >= 0):
        raise InputError("frames must be 1 to 100000, bones 1 to 6, size 16 to 8192, and seed at least 0")
    core, truth = _core.Trial.synthesize(frames, bones, size, seed)
    return Trial._wrap(core), np.stack(truth)
