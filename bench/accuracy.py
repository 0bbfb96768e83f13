#!/usr/bin/env python3
"""Prints the table of accuracy and flags in docs/tracking.md. It takes a minute or two on a GPU."""

import argparse
import json
import random
import shutil
import statistics
import struct
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from geometry import (
    Matrix,
    apply,
    inverse,
    product,
    read_camera,
    read_poses,
    rigid,
    translated,
    write_camera,
    write_poses,
)
from limbs import realign

Row = dict[str, Any]


@dataclass
class Cases:
    """Each method tracks one trial for one seed, and returns the report's poses."""

    program: Path
    data: Path
    folder: Path
    flags: list[str]
    seed: int

    def run(self, *arguments: object) -> str:
        done = subprocess.run(
            [self.program, *map(str, arguments)], capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return done.stdout

    def track(self, trial: Path, truth: Path, *flags: object) -> list[Row]:
        report = self.folder / "report.json"
        self.run(
            "track",
            trial,
            "-o",
            self.folder / "out.tra",
            "--truth",
            truth,
            "--report",
            report,
            *flags,
            *self.flags,
        )
        return list(json.loads(report.read_text())["poses"])

    def wrist(self, *flags: object) -> list[Row]:
        return self.track(self.data / "wrist/wrist.cfg", self.data / "wrist/reference.tra", *flags)

    def wrist_from_afar(self) -> list[Row]:
        chance = random.Random(self.seed)
        bones = json.loads(self.run("info", self.data / "wrist/wrist.cfg", "--json"))["bones"]

        def astray(pose: Matrix, centre: list[float]) -> Matrix:
            axis, way = ([chance.gauss() for _ in range(3)] for _ in range(2))
            translation = [10 * x / sum(y * y for y in way) ** 0.5 for x in way]
            to_centre = translated(apply(pose, centre))
            return product(
                product(to_centre, product(rigid(axis, 10, translation), inverse(to_centre))), pose
            )

        frames = read_poses(self.data / "wrist/reference.tra")
        starts = [
            [astray(pose, bone["centre_mm"]) for pose, bone in zip(poses, bones, strict=True)]
            for poses in frames
        ]
        return self.wrist("--bones", "0,1,3", "--start", write_poses(self.folder / "start.tra", starts))

    def wrist_rotated(self) -> list[Row]:
        """Each seed has another world coordinate system, and the cameras are swapped."""
        chance = random.Random(self.seed)
        world = rigid(
            [chance.gauss() for _ in range(3)],
            chance.uniform(30, 180),
            [chance.gauss(0, 300) for _ in range(3)],
        )
        copy = shutil.copytree(self.data / "wrist", self.folder / "wrist", copy_function=shutil.copyfile)
        for file in (copy / "calibration").iterdir():
            size, matrix, camera = read_camera(file)
            write_camera(file, size, matrix, product(camera, inverse(world)))
        lines = (copy / "wrist.cfg").read_text().splitlines()
        cameras = [line for line in lines if line.startswith(("mayaCam_csv", "CameraRootDir"))]
        (copy / "wrist.cfg").write_text(
            "\n".join([line for line in lines if line not in cameras] + cameras[::-1])
        )
        truth = [[product(world, pose) for pose in poses] for poses in read_poses(copy / "reference.tra")]
        return self.track(copy / "wrist.cfg", write_poses(copy / "reference.tra", truth))

    def knee(self, *flags: object) -> list[Row]:
        return self.track(
            self.data / "knee-implant/knee.cfg", self.data / "knee-implant/reference.tra", *flags
        )

    def knee_by_outline(self) -> list[Row]:
        start = write_poses(
            self.folder / "start.tra", read_poses(self.data / "knee-implant/reference.tra")[:1]
        )
        return self.knee("--cost", "hdist", "--start", start)

    def synthesize(self, *options: object, procedural: bool = False) -> Path:
        wrist = [
            "--from",
            self.data / "wrist/wrist.cfg",
            "--poses",
            self.data / "wrist/reference.tra",
            "--bones",
            "0,1,3",
        ]
        self.run(
            "synth",
            "-o",
            self.folder / "made",
            "--size",
            880,
            "--seed",
            self.seed,
            *([] if procedural else wrist),
            *options,
        )
        return self.folder / "made"

    def follow(self, made: Path, *, start: bool = True) -> list[Row]:
        return self.track(
            made / "trial.cfg", made / "truth.tra", *(["--start", made / "start.tra"] if start else [])
        )

    def wrong_hand(self, *, start: bool) -> list[Row]:
        """The volumes are those of the other hand, so that no pose is right."""
        made = self.synthesize("--frames", 20)
        trial = made / "trial.cfg"
        trial.write_text(trial.read_text().replace("VolumeFlip 0 0 0", "VolumeFlip 1 0 0"))
        return [row | {"error_mm": None} for row in self.follow(made, start=start)]

    def wrong_volume(self, *, start: bool) -> list[Row]:
        """One of the volumes is that of a procedural bone, and only its poses count."""
        made = self.synthesize("--frames", 20)
        self.run("synth", "-o", self.folder / "other", "--frames", 2, "--size", 220)
        bone = self.seed % 3
        trial = made / "trial.cfg"
        lines = trial.read_text().splitlines()
        other = (
            (self.folder / "other/trial.cfg")
            .read_text()
            .replace("VolumeFile ", "VolumeFile ../other/")
            .splitlines()
        )
        for key in ["VolumeFile", "VoxelSize"]:
            place = [i for i, line in enumerate(lines) if line.startswith(key)][bone]
            lines[place] = [line for line in other if line.startswith(key)][(bone + 1) % 3]
        trial.write_text("\n".join(lines))
        return [row | {"error_mm": None} for row in self.follow(made, start=start) if row["bone"] == bone]

    def wrong_calibration(self, *, fixed: bool) -> list[Row]:
        """One camera was knocked after its calibration: by 0.2 to 0.8 degrees, mostly in height.

        A corrected rig leaves the world's place open, so its poses count after one rigid alignment.
        """
        made = self.synthesize("--frames", 20)
        file = sorted((made / "calibration").iterdir())[self.seed % 2]
        size, matrix, camera = read_camera(file)
        write_camera(
            file,
            size,
            matrix,
            product(rigid([1, 0.3, 0.2], 0.2 * (1 + (self.seed - 1) % 4), [0, 0, 0]), camera),
        )
        trial, truth = made / "trial.cfg", made / "truth.tra"
        rows = self.track(
            trial, truth, "--start", made / "start.tra", *(["--fixed-cameras"] if fixed else [])
        )
        if not fixed:
            bones = json.loads(self.run("info", trial, "--json"))["bones"]
            realign(rows, read_poses(self.folder / "out.tra"), read_poses(truth), bones)
        return rows

    def blank_frames(self) -> list[Row]:
        """Runs of black, white and noisy frames, in both cameras or in one."""
        made = self.synthesize("--frames", 40)
        contents = [bytes(880 * 880), b"\xff" * (880 * 880), random.Random(self.seed).randbytes(880 * 880)]
        for camera in ["cam1", "cam2"][: 1 + self.seed % 2]:
            files = sorted((made / camera).iterdir())
            for run, pixels in enumerate(contents):
                for file in files[5 + 10 * run : 7 + 12 * run]:
                    file.write_bytes(grey_tiff(880, pixels))
        return self.follow(made)


def grey_tiff(edge: int, pixels: bytes) -> bytes:
    tags = {256: edge, 257: edge, 258: 8, 262: 1, 273: 8, 278: edge, 279: len(pixels)}
    directory = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return (
        struct.pack("<2sHI", b"II", 42, 8 + len(pixels))
        + pixels
        + struct.pack("<H", len(tags))
        + directory
        + bytes(4)
    )


def without_part(rows: list[Row]) -> list[Row]:
    """The reference of the wrist's bone 2 is too uncertain to count."""
    return [row for row in rows if row["bone"] != 2]


# The name, the number of seeds and the work.
TABLE: list[tuple[str, int, Callable[[Cases], list[Row]]]] = [
    ("wrist-afar", 20, Cases.wrist_from_afar),
    ("wrist-no-start", 1, lambda c: without_part(c.wrist())),
    ("wrist-turned", 4, lambda c: without_part(c.wrist_rotated())),
    ("knee", 1, Cases.knee),
    ("knee-hdist", 1, Cases.knee_by_outline),
    ("ordinary", 4, lambda c: c.follow(c.synthesize())),
    ("ordinary-no-start", 4, lambda c: c.follow(c.synthesize(), start=False)),
    ("hard", 6, lambda c: c.follow(c.synthesize("--preset", "hard"))),
    ("hard-no-start", 6, lambda c: c.follow(c.synthesize("--preset", "hard"), start=False)),
    (
        "leaving",
        2,
        lambda c: c.follow(c.synthesize("--placement", "leaving", "--frames", 140, "--peak-mm", 9)),
    ),
    ("procedural", 4, lambda c: c.follow(c.synthesize(procedural=True), start=False)),
    ("procedural-six", 2, lambda c: c.follow(c.synthesize("--bone-count", 6, procedural=True), start=False)),
    ("wrong-hand", 4, lambda c: c.wrong_hand(start=c.seed % 2 == 1)),
    ("wrong-volume", 6, lambda c: c.wrong_volume(start=c.seed % 2 == 1)),
    ("wrong-calibration", 4, lambda c: c.wrong_calibration(fixed=False)),
    ("wrong-calibration-fixed", 4, lambda c: c.wrong_calibration(fixed=True)),
    ("blank-frames", 2, Cases.blank_frames),
]


def summary(name: str, rows: list[Row]) -> str:
    mm, degrees = (2, 3) if name.startswith("knee") else (1, 2)
    posed = [row for row in rows if row["error_mm"] is not None]
    good = [row for row in posed if row["error_mm"] <= mm and row["error_degrees"] <= degrees]
    good_flagged = sum(row["suspect"] for row in good)
    wrong_flagged = sum(row["suspect"] for row in rows) - good_flagged
    medians = [
        statistics.median([row[key] for row in posed] or [float("nan")])
        for key in ["error_mm", "error_degrees"]
    ]
    return (
        f"| {name} | {len(good)} of {len(rows)} | {medians[0]:.3f} mm, {medians[1]:.2f} degrees "
        f"| {wrong_flagged} of {len(rows) - len(good)} | {good_flagged} of {len(good)} |"
    )


def results(options: argparse.Namespace, flags: list[str]) -> Iterator[tuple[str, list[Row]]]:
    def one(work: Callable[[Cases], list[Row]], seed: int) -> list[Row]:
        with tempfile.TemporaryDirectory() as folder:
            cases = Cases(options.program.resolve(), options.data.resolve(), Path(folder), flags, seed)
            return [row | {"seed": seed} for row in work(cases)]

    with ThreadPoolExecutor(options.jobs) as pool:
        started = {
            name: [pool.submit(one, work, options.first_seed + i) for i in range(seeds)]
            for name, seeds, work in TABLE
            if not options.case or name in options.case
        }
        for name, futures in started.items():
            yield name, [row for future in futures for row in future.result()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to bonetrack track.")
    parser.add_argument("program", type=Path, help="bonetrack")
    parser.add_argument("data", type=Path, help="the folder that holds wrist/ and knee-implant/")
    parser.add_argument(
        "--case", action="append", choices=[name for name, _, _ in TABLE], help="default: all"
    )
    parser.add_argument("--jobs", type=int, default=1, help="trials at a time")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--poses", type=Path, help="write every pose's report to this JSON file")
    options, flags = parser.parse_known_args()
    print("| Case | Within limits | Median error | Wrong ones flagged | Good ones flagged |")
    print("|---|---|---|---|---|")
    everything = {}
    for name, rows in results(options, flags):
        everything[name] = rows
        print(summary(name, rows), flush=True)
        if options.poses:
            options.poses.write_text(json.dumps(everything))


if __name__ == "__main__":
    main()
