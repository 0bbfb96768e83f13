"""One clinical X-ray of a vertebra, by a projector of its own, and a raw crop of the CT."""

from pathlib import Path

import numpy as np
import tifffile
from geometry import write_camera
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial.transform import Rotation

Array = NDArray[np.float64]

VOXEL_MM = np.array([0.703125, 0.703125, 2.5])
WIDTH = 512
DISTANCE_MM = 750
PIXEL_MM = 0.5
STEP_MM = 1.4
WATER_PER_MM = 0.02
BONE_EXCESS = 1.2  # Bone stops a C-arm's beam more than it does the scanner's.
PHOTONS = 4000  # In a pixel behind the vertebra.


def read_stack(file: Path) -> Array:
    if file.suffix == ".tif":
        return np.array(tifffile.imread(file), float)
    import nibabel

    return np.array(nibabel.load(file).dataobj, float).T


def radiograph(ct: Array, camera_from_ct: Array, random: np.random.Generator) -> Array:
    """Photons, with blur, scatter and noise."""
    per_mm = WATER_PER_MM * ((ct + 1000).clip(0) + BONE_EXCESS * (ct - 100).clip(0)) / 1000
    rotation = camera_from_ct[:3, :3]
    source = -rotation.T @ camera_from_ct[:3, 3]
    across, down = np.meshgrid(*2 * [(np.arange(WIDTH) - WIDTH / 2) * PIXEL_MM / DISTANCE_MM])
    rays = np.stack([across, down, np.ones_like(down)], -1) @ rotation
    rays /= np.linalg.norm(rays, axis=-1, keepdims=True)
    attenuation = np.zeros_like(down)
    for depth in np.arange(DISTANCE_MM - 200, DISTANCE_MM + 200, STEP_MM):
        x, y, z = np.moveaxis((source + depth * rays) / VOXEL_MM, -1, 0)
        voxels = [-z - 0.5, ct.shape[1] - y - 0.5, x - 0.5]
        attenuation += STEP_MM * ndimage.map_coordinates(per_mm, voxels, order=1)
    primary = np.exp(-attenuation)
    light = ndimage.gaussian_filter(primary, 0.7) + 0.4 * ndimage.gaussian_filter(primary, 50)
    middle = slice(2 * WIDTH // 5, 3 * WIDTH // 5)
    return np.array(random.poisson(PHOTONS * light / np.median(light[middle, middle])) + 1.0)


def make_view(ct: Array, labels: Array, seed: int, folder: Path) -> None:
    """Writes trial.cfg and truth.tra. The seed sets the vertebra, direction, margin and grey curve."""
    random = np.random.default_rng(seed)
    ct = ct - 1024 if ct.min() >= 0 else ct
    voxels = np.argwhere(labels == random.integers(31, 38))
    margin = (random.uniform(5, 15) / VOXEL_MM[::-1]).astype(int)
    low, high = (voxels.min(0) - margin).clip(0), np.minimum(voxels.max(0) + 1 + margin, ct.shape)
    tifffile.imwrite(
        folder / "crop.tif", ct[tuple(map(slice, low, high))].astype(np.int16), photometric="minisblack"
    )
    ct_from_crop = np.eye(4)
    ct_from_crop[:3, 3] = VOXEL_MM * [low[2], ct.shape[1] - high[1], -low[0]]
    np.savetxt(folder / "truth.tra", ct_from_crop.reshape(1, 16), delimiter=",")

    page, row, column = voxels.mean(0) + 0.5
    centre = VOXEL_MM * [column, ct.shape[1] - row, -page]
    direction = Rotation.from_euler("zx", [[0, 45, 90][seed % 3], 90], degrees=True)
    camera = np.eye(4)
    camera[:3, :3] = (Rotation.from_rotvec(random.normal(0, 0.08, 3)) * direction).as_matrix()
    camera[:3, 3] = np.append(random.normal(0, 15, 2), DISTANCE_MM) - camera[:3, :3] @ centre
    focal = DISTANCE_MM / PIXEL_MM
    matrix: list[list[float]] = [[focal, 0, WIDTH / 2], [0, focal, WIDTH / 2], [0, 0, 1]]
    write_camera(folder / "camera.txt", [WIDTH, WIDTH], matrix, camera.tolist())

    photons = radiograph(ct, camera, random)
    grey = np.log(photons) if seed % 2 else np.sqrt(photons)
    black, white = np.percentile(grey, [0.5, 97])
    (folder / "cam1").mkdir()
    image = (30 + 220 * (grey - black) / (white - black)).clip(0, 255).astype(np.uint8)
    tifffile.imwrite(folder / "cam1/0.tif", image)
    size = " ".join(map(str, VOXEL_MM))
    (folder / "trial.cfg").write_text(
        f"mayaCam_csv camera.txt\nCameraRootDir cam1\nVolumeFile crop.tif\nVoxelSize {size}\n"
    )
