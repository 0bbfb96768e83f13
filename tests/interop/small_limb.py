"""A limb of two bones that is found and tracked in a second."""

import tempfile
from pathlib import Path

import nrrd
import numpy as np
from program import run

# The bone, the centre and the radius, in voxels.
BALLS = np.array(
    [
        [1, 22, 20, 14, 8],
        [1, 24, 21, 24, 7],
        [1, 20, 20, 34, 9],
        [1, 31, 23, 33, 5],
        [2, 22, 23, 52, 7],
        [2, 25, 31, 58, 7],
        [2, 15, 27, 58, 5],
        [2, 28, 22, 61, 4],
    ]
)
GEOMETRY = {"space": "LPS", "space directions": 1.5 * np.eye(3), "space origin": [0, 0, 0]}


def make_limb(folder, frames):
    voxels = np.stack(np.mgrid[:48, :46, :74], axis=-1)
    distances = np.stack([np.linalg.norm(voxels - ball[1:4], axis=-1) - ball[4] for ball in BALLS])
    outside = distances.min(axis=0)
    ct = np.where(outside < 6, 30 + 1200 * np.exp(-((outside + 1) ** 2)) + 250 * (outside < -1), -1000)
    labels = np.where(outside < 0.5, BALLS[distances.argmin(axis=0), 0], 0)
    with tempfile.TemporaryDirectory() as scans:
        files = [str(Path(scans) / name) for name in ("ct.nrrd", "labels.nrrd")]
        nrrd.write(files[0], ct.astype(np.int16), GEOMETRY)
        nrrd.write(files[1], labels.astype(np.uint8), GEOMETRY)
        options = ["--frames", frames, "--size", 256, "--trim", 0]
        run("synth", "-o", folder, "--ct", files[0], "--labels", files[1], *options)
