#!/usr/bin/env python3
"""Times a peer on the workload drr beside Bonetrack, and checks that their images agree.

It needs NumPy, and nanodrr from PyPI with an NVIDIA card, or Debian's plastimatch.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Array = Any
LEAST_CORRELATION = 0.99


@dataclass
class Scene:
    """What `bonetrack bench --export-drr` wrote. Lengths are in mm, from the first voxel along the grid."""

    folder: Path
    edge: int
    step_mm: float
    voxels: Array  # By page, row and column.
    spacing: Array
    intrinsics: Array
    grid_from_camera: Array  # For each pose.

    @classmethod
    def read(cls, folder: Path) -> "Scene":
        facts = json.loads((folder / "scene.json").read_text())
        camera_from_voxel = np.array(facts["camera_from_voxel"])
        spacing = np.linalg.norm(camera_from_voxel[0, :3, :3], axis=0)
        voxels = np.fromfile(folder / "voxels.u16", np.uint16).reshape(facts["size"][::-1]).astype(np.float32)
        grid_from_camera = np.diag([*spacing, 1]) @ np.linalg.inv(camera_from_voxel)
        return cls(
            folder,
            facts["edge"],
            facts["step_mm"],
            voxels,
            spacing,
            np.array(facts["intrinsics"])[:3, :3],
            grid_from_camera,
        )

    def extent(self) -> Array:
        return self.spacing * self.voxels.shape[::-1]


def nanodrr(scene: Scene) -> tuple[float, Array]:
    """Its fused kernel, plain or compiled, whichever is faster.

    It takes as many samples as our step does across the volume along the middle ray.
    """
    import torch
    from nanodrr.data import Subject
    from nanodrr.drr import render

    def on_card(values: Array) -> Any:  # noqa: ANN401
        return torch.tensor(np.ascontiguousarray(values), dtype=torch.float32, device="cuda")

    size = np.array(scene.voxels.shape[::-1])
    unit_from_voxel = np.diag([*(2 / size), 1])
    unit_from_voxel[:3, 3] = 1 / size - 1
    grid_from_voxel = np.diag([*scene.spacing, 1])
    voxels = scene.voxels[None, None]
    inputs = [
        voxels,
        0 * voxels,
        grid_from_voxel,
        np.linalg.inv(grid_from_voxel),
        unit_from_voxel,
        scene.extent() / 2,
    ]
    subject = Subject(*map(on_card, inputs), convert_to_mu=False)

    count = len(scene.grid_from_camera)
    first = scene.grid_from_camera[0]
    middle_ray = scene.extent() / 2 - first[:3, 3]
    distance = np.linalg.norm(middle_ray)
    samples = round(np.min(scene.extent() * distance / np.abs(middle_ray)) / scene.step_mm)
    columns, rows = np.meshgrid(np.arange(scene.edge), np.arange(scene.edge))
    rays = (
        np.stack([columns.ravel(), rows.ravel(), np.ones(columns.size)], axis=1)
        @ np.linalg.inv(scene.intrinsics).T
    )
    # The rays' ends are made once, outside the time.
    ends = {
        "src": on_card(np.zeros((count, 1, 3))),
        "tgt": on_card(np.tile(2 * distance * rays, (count, 1, 1))),
    }
    poses = on_card(scene.grid_from_camera)
    medians = []
    for draw in render, torch.compile(render):
        seconds = []
        with torch.no_grad():
            for _ in range(200):
                start = time.perf_counter()
                images = draw(
                    subject, None, poses, None, scene.edge, scene.edge, samples, backend="triton", **ends
                )
                torch.cuda.synchronize()
                seconds.append(time.perf_counter() - start)
        medians.append(statistics.median(seconds[100:]))
    return min(medians), images[:, 0].cpu().numpy()


def plastimatch(scene: Scene) -> tuple[float, Array]:
    """Its default, exact ray tracer on all cores, by its own clock, less its file handling."""

    def words(values: Array) -> str:
        return " ".join(map(str, values))

    volume = scene.folder / "volume.mha"
    header = (
        f"NDims = 3\nDimSize = {words(scene.voxels.shape[::-1])}\nElementSpacing = {words(scene.spacing)}\n"
    )
    volume.write_bytes(
        f"{header}ElementType = MET_FLOAT\nElementDataFile = LOCAL\n".encode() + scene.voxels.tobytes()
    )
    (fx, _, cx), (_, fy, cy), _ = scene.intrinsics
    seconds, images = 0.0, []
    for pose in scene.grid_from_camera:
        right, down, forward, source = pose[:3].T
        mirrored = np.dot(np.cross(right, down), forward) < 0
        distance = np.dot(scene.extent() / 2 - source, forward)
        flags = {
            "--isocenter": words(source + distance * forward),
            "--nrm": words(-forward),
            "--vup": words(-down),
            "--sad": distance,
            "--sid": 2 * distance,
            "--dim": words([scene.edge] * 2),
            "--detector-size": words([2 * distance * scene.edge / focal for focal in (fx, fy)]),
            "--image-center": words([scene.edge - 1 - cx if mirrored else cx, cy]),
            "--hu-conversion": "none",
            "--output-format": "raw",
            "--output": scene.folder / "peer",
        }
        command = ["plastimatch", "drr", *(str(word) for flag in flags.items() for word in flag), str(volume)]
        log = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        times = {name: float(value) for name, value in re.findall(r"(I/O|Total) time: (\S+)", log)}
        seconds += times["Total"] - times["I/O"]
        image = np.fromfile(scene.folder / "peer0000.raw", np.float32).reshape(scene.edge, scene.edge)
        images.append(image[:, ::-1] if mirrored else image)
    return seconds, np.array(images)


def main() -> None:
    peers = {"nanodrr": (nanodrr, "cuda"), "plastimatch": (plastimatch, "cpu")}
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to bonetrack bench.")
    parser.add_argument("program", help="bonetrack")
    parser.add_argument("peer", choices=peers)
    options, flags = parser.parse_known_args()
    run_peer, backend = peers[options.peer]
    with tempfile.TemporaryDirectory() as folder:
        command = [
            options.program,
            "bench",
            "--workload",
            "drr",
            "--backend",
            backend,
            "--export-drr",
            folder,
            "--json",
            *flags,
        ]
        ours = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["results"][0]
        seconds, images = run_peer(Scene.read(Path(folder)))
        own_images = np.fromfile(Path(folder) / "images.f32", np.float32).reshape(len(images), -1)
    correlation = min(
        np.corrcoef(own, image.ravel())[0, 1] for own, image in zip(own_images, images, strict=True)
    )
    print(f"{options.peer}: {len(images) / seconds:.0f} DRRs/s")
    print(f"Bonetrack: {ours['rate']:.0f} DRRs/s, {seconds / ours['median_seconds']:.2f} times as many")
    print(f"The least correlation of two images: {correlation:.5f}")
    if not correlation >= LEAST_CORRELATION:
        raise SystemExit("The images do not agree.")


if __name__ == "__main__":
    main()
