"""Changes to a copy of a trial, whose folder holds trial.cfg, cam1 and cam2."""

import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from geometry import product, read_camera, read_poses, rigid, write_camera, write_poses
from numpy.typing import NDArray
from PIL import Image, ImageSequence
from scipy import ndimage
from skimage.measure import marching_cubes


def values_of(folder: Path, key: str) -> list[str]:
    lines = (folder / "trial.cfg").read_text().splitlines()
    return [line.split(maxsplit=1)[1] for line in lines if line.startswith(key)]


def set_values(folder: Path, key: str, values: list[str]) -> None:
    """The key's lines take these in turn, and those that are left over go."""
    lines = []
    left = iter(values)
    for line in (folder / "trial.cfg").read_text().splitlines():
        if not line.startswith(key):
            lines.append(line)
        elif value := next(left, None):
            lines.append(f"{line.split()[0]} {value}")
    (folder / "trial.cfg").write_text("\n".join(lines))


def files_of(folder: Path, key: str) -> list[Path]:
    return [folder / name for name in values_of(folder, key)]


def read_pages(file: Path) -> NDArray[Any]:
    with Image.open(file) as stack:
        return np.array([np.array(page) for page in ImageSequence.Iterator(stack)])


def change_images(folder: Path, cameras: str, change: Callable[[Any], Any]) -> None:
    for file in folder.glob(f"cam[{cameras}]/*.tif"):
        tifffile.imwrite(file, np.ascontiguousarray(change(read_pages(file)[0])))


def change_volumes(folder: Path, change: Callable[[Any], Any]) -> None:
    for file in files_of(folder, "VolumeFile"):
        tifffile.imwrite(file, change(read_pages(file)), photometric="minisblack")


def scale_voxels(folder: Path, *factors: float) -> None:
    sizes = [np.array(size.split(), float) * factors for size in values_of(folder, "VoxelSize")]
    set_values(folder, "VoxelSize", [" ".join(map(str, size)) for size in sizes])


def drop_first_images(folder: Path, count: int) -> None:
    for file in sorted((folder / "cam2").iterdir())[:count]:
        file.unlink()


def knock_camera(folder: Path, degrees: float) -> None:
    file = files_of(folder, "mayaCam")[1]
    size, matrix, pose = read_camera(file)
    write_camera(file, size, matrix, product(rigid([1, 0.3, 0.2], degrees, [0, 0, 0]), pose))


def calibrate_in_cm(folder: Path) -> None:
    for file in files_of(folder, "mayaCam"):
        size, matrix, pose = read_camera(file)
        write_camera(file, size, matrix, [[*row[:3], row[3] / 10] for row in pose])


def undistort_twice(folder: Path) -> None:
    for file in files_of(folder, "mayaCam"):
        file.write_text(file.read_text().rstrip() + "\n\nundistortion\n2\n" + 7 * "0\n")
    for file in list(folder.glob("cam?/*")):
        file.rename(file.with_name(file.name.replace("_UND", "")))


def keep_camera(folder: Path, camera: int) -> None:
    for key in ["mayaCam", "CameraRootDir"]:
        set_values(folder, key, [values_of(folder, key)[camera]])


def keep_bones(folder: Path, bones: list[int]) -> None:
    """The others stay in the images."""
    for key in ["VolumeFile", "VolumeFlip", "VoxelSize"]:
        set_values(folder, key, [values_of(folder, key)[bone] for bone in bones])
    for file in [folder / "truth.tra", folder / "start.tra"]:
        write_poses(file, [[frame[bone] for bone in bones] for frame in read_poses(file)])


def make_surfaces(folder: Path) -> None:
    """Each volume's outer surface takes its place, as an STL file."""
    volumes = files_of(folder, "VolumeFile")
    for file, size in zip(volumes, values_of(folder, "VoxelSize"), strict=True):
        solid = np.pad(ndimage.binary_fill_holes(read_pages(file) > 0), 2).astype(np.float32)
        corners, faces, *_ = marching_cubes(ndimage.gaussian_filter(solid, 0.8), 0.5)
        page, row, column = (corners - 1.5).T
        points = np.stack([column, solid.shape[1] - 4 - row, -page], 1) * np.array(size.split(), float)
        facets = np.zeros(len(faces), [("normal", "3f4"), ("corners", "(3,3)f4"), ("spare", "u2")])
        facets["corners"] = points[faces]
        file.with_suffix(".stl").write_bytes(bytes(80) + struct.pack("<I", len(faces)) + facets.tobytes())
    set_values(folder, "VolumeFile", [str(file.with_suffix(".stl")) for file in volumes])
    set_values(folder, "VoxelSize", [])
    set_values(folder, "VolumeFlip", [])
