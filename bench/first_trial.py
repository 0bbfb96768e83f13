#!/usr/bin/env python3
"""Planted mistakes, bones from surfaces and single views: prints a line for each case of docs/methods.md."""

import argparse
import json
import math
import shlex
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import chest_view
import numpy as np
import planting
from geometry import apply, inverse, product, read_camera, read_poses, rigid, translated, write_poses
from limbs import CASES, ProgramError, Row, find_source, realign, run

DEPTH_LIMIT_MM = 20
STARTS_OF_A_VIEW = 4

# The folder, its .cfg, its reference, and the limits of a good pose in mm and degrees.
REAL = {
    "wrist": ("wrist", "wrist.cfg", "reference.tra", (1.0, 2.0)),
    "knee": ("knee-implant", "knee.cfg", "reference.tra", (2.0, 3.0)),
    "pig": ("pig-jaw", "pig.cfg", "beads.tra", (2.0, 3.0)),
}

CHANGES: dict[str, Callable[[Path], None]] = {
    "inverted": lambda f: planting.change_images(f, "12", lambda image: 255 - image),
    "inverted12": lambda f: planting.change_images(f, "12", lambda image: 4095 - 16 * image.astype("u2")),
    "mirrored": lambda f: planting.change_images(f, "2", np.fliplr),
    "flipped": lambda f: planting.change_images(f, "1", np.flipud),
    "swapped": lambda f: planting.set_values(f, "CameraRootDir", ["cam2", "cam1"]),
    "late1": lambda f: planting.drop_first_images(f, 1),
    "late4": lambda f: planting.drop_first_images(f, 4),
    "knocked": lambda f: planting.knock_camera(f, 0.3),
    "cm": planting.calibrate_in_cm,
    "lens": planting.undistort_twice,
    "voxels3": lambda f: planting.scale_voxels(f, 1.03, 1.03, 1.03),
    "spacing": lambda f: planting.scale_voxels(f, 1, 1, 1.6),
    "slices": lambda f: planting.change_volumes(f, lambda voxels: voxels[::-1]),
    "background": lambda f: planting.change_volumes(f, lambda voxels: voxels.astype("u2") + 1024),
    "surfaces": planting.make_surfaces,
    "camera0": lambda f: planting.keep_camera(f, 0),
    "camera1": lambda f: planting.keep_camera(f, 1),
    "pair": lambda f: planting.keep_bones(f, [0, 9]),  # A foot's tibia and first metatarsal.
}

WRIST_MISTAKES = "inverted mirrored flipped swapped knocked cm lens voxels3 spacing slices background foreign"
TABLE = [
    *["wrist,check", "knee,check", "knee,late1,check", "knee,late4,check"],
    *[f"wrist,{mistake},check" for mistake in WRIST_MISTAKES.split()],
    *["wrist,inverted,track", "wrist,inverted12,track", "wrist,surfaces,start", "wrist,surfaces,track"],
    *["single-plane,track", "knee,camera0,track", "knee,camera1,track", "pig,start", "pig,track"],
    *[f"{name}:{seed},check" for name in ["foot", "six", "ankle", "fast"] for seed in [1, 2, 3]],
    *[f"bones:{seed},check" for seed in range(1, 9)],
    *[f"{name}:{seed},camera0,track" for name in ["bones", "foot"] for seed in [1, 2, 3]],
    *[f"foot:{seed},camera{seed % 2},pair,start" for seed in range(1, 13)],
    *[f"vertebra:{seed},afar" for seed in range(1, 13)],
]


@dataclass
class Trial:
    """A case is its source, the changes to it and what is then done, with commas between."""

    program: Path
    data: list[Path]
    folder: Path
    limits: tuple[float, float] = (1, 2)
    unjudged: int | None = None
    seed: int = 0
    name: str = "trial.cfg"

    def run(self, *arguments: object) -> str:
        return run(self.program, *arguments)

    def copy_real(self, source: str) -> None:
        name, cfg, truth, self.limits = REAL[source]
        original = next(folder / name for folder in self.data if (folder / name).is_dir())
        for file in original.rglob("*.*"):
            copy = self.folder / {cfg: "trial.cfg", truth: "truth.tra"}.get(
                file.name, file.relative_to(original)
            )
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(file, copy)
        # The wrist's third volume is a part of its second, and its reference is not to be trusted.
        self.unjudged = 2 if source == "wrist" else None

    def make_single_plane(self) -> None:
        given = next(folder / "single-plane" for folder in self.data if (folder / "single-plane").is_dir())
        self.name, self.limits = "trial.bonetrack", (1.5, 3)
        self.run(
            *["new", "-o", self.folder / self.name, "--calibration", given / "calibration.txt"],
            *["--video", given / "images", "--bone", given / "KR_right_7_fem.stl"],
            *["--bone", given / "KR_right_6_tib.stl"],
        )
        self.run("convert", given / "fem.jts", given / "tib.jts", "-o", self.folder / "truth.tra")

    def make_synthetic(self, source: str) -> None:
        synth = ["synth", "-o", self.folder, "--seed", self.seed, "--frames", 30]
        if source == "bones":
            self.run(*synth)
            return
        found = find_source("chest" if source == "vertebra" else CASES[source].source, self.data)
        if found is None:
            raise ProgramError("its CT is absent")
        (ct, labels), options = found
        if source == "vertebra":
            chest_view.make_view(
                chest_view.read_stack(ct), chest_view.read_stack(labels), self.seed, self.folder
            )
        else:
            self.run(*synth, "--ct", ct, "--labels", labels, *f"{options} {CASES[source].options}".split())

    def change(self, name: str) -> None:
        if name != "foreign":
            CHANGES[name](self.folder)
            return
        other = self.folder / "other"
        self.run("synth", "-o", other, "--frames", 1, "--size", 220)
        for key, prefix in [("VolumeFile", "other/"), ("VoxelSize", "")]:
            own = planting.values_of(self.folder, key)
            planting.set_values(self.folder, key, [prefix + planting.values_of(other, key)[0], *own[1:]])

    def source_and_centres(self) -> tuple[list[float], list[list[float]]]:
        """The first camera's source, and the bones' centres."""
        trial = self.folder / self.name
        bones = json.loads(self.run("info", trial, "--json"))["bones"]
        self.run(
            "export", trial, "--poses", self.folder / "truth.tra", "--write-calibrations", self.folder / "c"
        )
        camera = read_camera(min((self.folder / "c").iterdir()))[2]
        return apply(inverse(camera), [0, 0, 0]), [bone["centre_mm"] for bone in bones]

    def split_errors(self, poses: list[Row]) -> None:
        source, centres = self.source_and_centres()
        found, truth = read_poses(self.folder / "out.tra"), read_poses(self.folder / "truth.tra")
        for row in poses:
            own, true = (
                np.array(apply(track[row["frame"]][row["bone"]], centres[row["bone"]]))
                for track in [found, truth]
            )
            ray = (true - source) / np.linalg.norm(true - source)
            row["error_along_mm"] = abs(float((own - true) @ ray))
            row["error_across_mm"] = float(np.linalg.norm(np.cross(own - true, ray)))

    def track(self, *flags: object) -> list[Row]:
        self.run(
            *["track", self.folder / self.name, "-o", self.folder / "out.tra", *flags],
            *["--truth", self.folder / "truth.tra", "--report", self.folder / "out.json"],
        )
        poses: list[Row] = json.loads((self.folder / "out.json").read_text())["poses"]
        poses = [row for row in poses if row["bone"] != self.unjudged]
        if any("uncertainty_along_mm" in row for row in poses):
            self.split_errors(poses)
        return poses

    def track_from_afar(self) -> list[Row]:
        """From 35 mm across the ray and 10 degrees off."""
        source, (centre,) = self.source_and_centres()
        true = read_poses(self.folder / "truth.tra")[0][0]
        place = np.array(apply(true, centre))
        random = np.random.default_rng([self.seed, 1])
        poses = []
        for _ in range(STARTS_OF_A_VIEW):
            across = np.cross(place - source, random.normal(size=3))
            motion = rigid(
                random.normal(size=3).tolist(), 10, (place + 35 * across / math.hypot(*across)).tolist()
            )
            start = product(product(motion, translated((-place).tolist())), true)
            poses += self.track("--start", write_poses(self.folder / "start.tra", [[start]]))
        return poses

    def check(self) -> str:
        started = time.monotonic()
        findings = json.loads(self.run("check", self.folder / self.name, "--json"))["findings"]
        causes = ", ".join(one["cause"] for one in findings) or "no finding"
        text = f"{causes} in {time.monotonic() - started:.1f} s"
        if not findings or not findings[0]["remedy"].startswith("bonetrack"):
            return text
        command = shlex.split(findings[0]["remedy"])
        self.run(*command[1:])
        self.name = command[-1]
        poses = self.track()
        if findings[0]["cause"] == "calibration":
            # The images cannot tell which camera has moved, so the world's place stays open.
            text += f"; aligned by {statistics.median(row['error_mm'] for row in poses):.1f} mm"
            bones = json.loads(self.run("info", self.folder / self.name, "--json"))["bones"]
            realign(poses, read_poses(self.folder / "out.tra"), read_poses(self.folder / "truth.tra"), bones)
        return f"{text}; after the remedy {figures(poses, self.limits)}"

    def go(self, case: str) -> str:
        source, *changes, action = case.split(",")
        if source in REAL:
            self.copy_real(source)
        elif source == "single-plane":
            self.make_single_plane()
        else:
            self.make_synthetic(source.split(":")[0])
        for change in changes:
            self.change(change)
        if action == "check":
            return self.check()
        if action == "afar":
            return figures(self.track_from_afar(), self.limits)
        start = self.folder / "start.tra"
        if action == "start" and not start.exists():
            write_poses(start, read_poses(self.folder / "truth.tra")[:1])
        return figures(self.track(*(["--start", start] if action == "start" else [])), self.limits)


def figures(poses: list[Row], limits: tuple[float, float]) -> str:
    units = ["across_mm", "degrees", "along_mm"] if "error_along_mm" in poses[0] else ["mm", "degrees"]

    def within(row: Row, most: list[float]) -> bool:
        return row["error_mm"] is not None and all(
            row[f"error_{unit}"] <= limit for unit, limit in zip(units, most, strict=False)
        )

    good = [row for row in poses if within(row, [*limits, DEPTH_LIMIT_MM])]
    unflagged = [row for row in poses if not row["suspect"]]
    far = [row for row in unflagged if not within(row, [2 * limit for limit in [*limits, DEPTH_LIMIT_MM]])]
    text = (
        f"{len(good)} of {len(poses)} good, {sum(row['suspect'] for row in good)} of them flagged, "
        f"{sum(row not in good for row in unflagged)} wrong and unflagged, {len(far)} of them far"
    )
    if not unflagged:
        return text
    covered = sum(within(row, [2 * row[f"uncertainty_{unit}"] for unit in units]) for row in unflagged)
    text += f", {covered} of {len(unflagged)} unflagged covered; median error (over the uncertainty)"
    for unit in units:
        errors = [
            (row[f"error_{unit}"], row[f"error_{unit}"] / row[f"uncertainty_{unit}"]) for row in unflagged
        ]
        error, share = (statistics.median(column) for column in zip(*errors, strict=True))
        text += f", {unit} {error:.2f} ({share:.2f})"
    return text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="bonetrack")
    parser.add_argument("data", type=Path, nargs="+", help="the folders with the real trials and the CTs")
    parser.add_argument("--case", action="append", help="as it is printed; default: all")
    parser.add_argument("--add-to-seeds", type=int, default=0, help="for other synthetic trials")
    parser.add_argument("--jobs", type=int, default=1, help="cases at a time; times are fair only with 1")
    options = parser.parse_args()

    def work(case: str) -> bool:
        seed = options.add_to_seeds + int(case.split(",")[0].partition(":")[2] or 0)
        with tempfile.TemporaryDirectory() as folder:
            trial = Trial(
                options.program.resolve(), [one.resolve() for one in options.data], Path(folder), seed=seed
            )
            try:
                sys.stdout.write(f"{case}: {trial.go(case)}\n")
            except (ProgramError, StopIteration) as error:
                print(f"{case}: {str(error) or 'its data is absent'}", file=sys.stderr)
                return False
        return True

    with ThreadPoolExecutor(options.jobs) as pool:
        return int(not all(list(pool.map(work, options.case or TABLE))))


if __name__ == "__main__":
    sys.exit(main())
