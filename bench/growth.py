#!/usr/bin/env python3
"""Prints how the time and the memory of tracking grow with frames, pixels, voxels and bones.

It needs NumPy and Pillow.
"""

import argparse
import re
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence

FRAMES = 50
FEMUR = (256, 256, 512)
PAW = "--paw --swing 2"
# The name, synth's options, the frames, and the factor for the voxels along each axis or the volume's size.
TABLE: list[tuple[str, str, int, float | tuple[int, int, int]]] = [
    ("50 frames of 556 x 556, one bone", "--size 556 --bone-count 1", FRAMES, 1),
    ("500 frames", "--size 556 --bone-count 1", 500, 1),
    ("5,000 frames", "--size 556 --bone-count 1", 5000, 1),
    ("1760 x 1760", "--size 1760 --bone-count 1", FRAMES, 1),
    ("ten times the voxels", "--size 556 --bone-count 1", FRAMES, 10 ** (1 / 3)),
    ("256 x 256 x 512 voxels", "--size 556 --bone-count 1", FRAMES, FEMUR),
    ("three bones of a paw", f"{PAW} --bones metacarpal_2,metacarpal_3,metacarpal_4", FRAMES, 1),
    ("its thirty bones", PAW, FRAMES, 1),
]


def resample(trial: Path, scale: float | tuple[int, int, int]) -> None:
    """Puts the only bone on a finer grid."""
    lines = trial.read_text().splitlines()
    values = {line.split()[0]: line.split()[1:] for line in lines if line}
    file = trial.parent / values["VolumeFile"][0]
    with Image.open(file) as stack:
        voxels = np.stack([np.array(page) for page in ImageSequence.Iterator(stack)])
    old = np.array(voxels.shape[::-1])
    new = np.array(scale) if isinstance(scale, tuple) else np.round(old * scale).astype(int)
    columns, rows, pages = (((np.arange(n) + 0.5) * o / n).astype(int) for o, n in zip(old, new, strict=True))
    images = [Image.fromarray(page) for page in voxels[np.ix_(pages, rows, columns)]]
    images[0].save(file, save_all=True, append_images=images[1:])
    size = " ".join(map(str, np.array(values["VoxelSize"], float) * old / new))
    trial.write_text(re.sub("VoxelSize .*", f"VoxelSize {size}", trial.read_text()))


def lengthen(folder: Path, frames: int) -> None:
    """Plays the trial forwards and backwards until it has that many frames."""
    truth = (folder / "truth.tra").read_text().splitlines(keepends=True)
    there_and_back = [*range(len(truth)), *range(len(truth) - 2, 0, -1)]
    order = [there_and_back[frame % len(there_and_back)] for frame in range(frames)]
    (folder / "truth.tra").write_text("".join(truth[source] for source in order))
    for camera in list(folder.glob("cam*")):
        files = sorted(camera.rename(camera.with_name(f"made_{camera.name}")).iterdir())
        camera.mkdir()
        for frame, source in enumerate(order):
            (camera / f"{frame:05}.tif").hardlink_to(files[source])


def measure(command: list[str]) -> str:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        peak_kib = 0
        # A child's rusage would start from the size of this process.
        while process.poll() is None:
            status = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak_kib = max(peak_kib, int(status[1]) if status else 0)
            time.sleep(0.005)
        seconds = time.perf_counter() - start
        good = re.search(r"(\d+ of \d+) poses within", process.communicate()[0])
    return f"{seconds:.1f} s, {peak_kib >> 10} MiB, {good[1]}" if good else "failed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="bonetrack")
    parser.add_argument("backends", nargs="+")
    parser.add_argument("--rows", type=int, default=len(TABLE), help="only the first few")
    options = parser.parse_args()
    print(f"| Trial | {' | '.join(options.backends)} |\n|---|{'---|' * len(options.backends)}")
    for name, flags, frames, scale in TABLE[: options.rows]:
        with tempfile.TemporaryDirectory() as folder:
            synth = [options.program, "synth", "-o", folder, f"--frames={FRAMES}", *flags.split()]
            subprocess.run(synth, check=True, capture_output=True)
            lengthen(Path(folder), frames)
            if scale != 1:
                resample(Path(folder) / "trial.cfg", scale)
            track = [
                options.program,
                "track",
                f"{folder}/trial.cfg",
                f"--start={folder}/start.tra",
                f"--truth={folder}/truth.tra",
                "--tolerance=1,10",  # The paw's bones are a few voxels wide, and hardly show their roll.
                "-o",
                f"{folder}/out.tra",
            ]
            cells = [measure([*track, "--backend", backend]) for backend in options.backends]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
