#!/usr/bin/env python3
"""Makes the whole-limb trials of docs/methods.md, tracks each with no start, and prints a line for each."""

import argparse
import json
import math
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from geometry import Matrix, apply, fitted_motion, pose_error, product, read_poses, write_poses

Row = dict[str, Any]

FOOT_BONES = ",".join(
    ["tibia", "fibula", "talus", "calcaneus", "navicular", "cuboid"]
    + [f"cuneiform_{place}" for place in ["medial", "middle", "lateral"]]
    + [f"metatarsal{number}" for number in range(1, 6)]
)
FOOT = f"--joint tibia,talus --bones {FOOT_BONES}"

# For each source, the sets of files that will do, and what synth must be told of each.
SOURCES: dict[str, list[tuple[list[str], str]]] = {
    "foot": [
        (["foot_ct.tif", "foot_labels.tif"], f"--voxel-size 1,1,1 --names {FOOT_BONES},toes"),
        (["foot/ct.nrrd", "foot/bones.seg.nrrd"], ""),
        (["ct.nrrd", "bones.seg.nrrd"], ""),
    ],
    "chest": [
        (["chest_ct.tif", "chest_labels.tif"], "--margin 70 --voxel-size 0.703125,0.703125,2.5"),
        (["cxr.nii.gz", "mask.nii.gz"], "--margin 70 --soft-labels 1:24,51:68,79:90,117:118"),
    ],
    "knee": [(["knee-implant/knee.cfg"], "")],
}


@dataclass(frozen=True)
class Case:
    """A trial, and the figures that it must reach. Pairs are in mm and degrees."""

    source: str
    options: str = ""
    least_good: float = 0.95
    most_median: tuple[float, float] = (0.2, 0.6)
    limits: tuple[float, float] = (1, 2)
    late_frames: float = 0
    aligned: bool = False  # Judged after one rigid motion of the world, which a faulty rig leaves open.

    @property
    def synthetic(self) -> bool:
        return self.source != "knee"


CASES = {
    "foot": Case("foot", FOOT, least_good=0.98, most_median=(0.1, 0.4)),
    "ankle": Case(
        "foot", "--joint tibia,talus --bones tibia,fibula,talus --fast --swing 30 --bend 25", least_good=0.98
    ),
    "fast": Case("foot", f"{FOOT} --fast"),
    "six": Case(
        "foot",
        "--joint tibia,talus --view-along "
        "--bones tibia,talus,calcaneus,navicular,cuneiform_medial,metatarsal1",
    ),
    "spine": Case(
        "chest", "--joint label37,label38 --bones label35,label36,label37,label38,label39 --swing 4"
    ),
    "scapula": Case("chest", "--joint label107,label72 --bones label72 --trim 0.05"),
    "turned": Case("foot", f"{FOOT} --calibration-error 0.3", aligned=True),
    "late05": Case("foot", FOOT, late_frames=0.5),
    "late2": Case("foot", FOOT, late_frames=2),
    "cropped": Case("foot", f"{FOOT} --cropped"),
    "knee-late": Case("knee", least_good=0.9, limits=(2, 3), late_frames=1),
}


class ProgramError(Exception):
    """The program's own words."""


def run(program: Path, *arguments: object) -> str:
    done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise ProgramError(" ".join([f"exit code {done.returncode}:", *done.stderr.splitlines()[-1:]]))
    return done.stdout


def find_source(name: str, folders: list[Path]) -> tuple[list[Path], str] | None:
    for folder in folders:
        for files, options in SOURCES[name]:
            if all((folder / file).is_file() for file in files):
                return [folder / file for file in files], options
    return None


def make_late_knee(cfg: Path, late_frames: int, folder: Path) -> None:
    """The second camera loses its first images, and the first camera as many at the end."""
    shutil.copytree(
        cfg.parent,
        folder,
        ignore=shutil.ignore_patterns("cam1", "cam2"),
        copy_function=shutil.copyfile,
        dirs_exist_ok=True,
    )
    folder.chmod(0o755)
    shutil.copyfile(cfg, folder / "trial.cfg")
    for camera, kept in [("cam1", slice(-late_frames)), ("cam2", slice(late_frames, None))]:
        (folder / camera).mkdir(exist_ok=True)
        for frame, image in enumerate(sorted((cfg.parent / camera).glob("*.tif"))[kept]):
            shutil.copyfile(image, folder / camera / f"{frame:06}.tif")
    write_poses(folder / "truth.tra", read_poses(cfg.parent / "reference.tra")[:-late_frames])


def realign(poses: list[Row], found: list[list[Matrix]], truth: list[list[Matrix]], bones: list[Row]) -> None:
    """Replaces the errors by those after the motion of the world that best lays the bones on the truth."""
    posed = [
        (
            row,
            found[row["frame"]][row["bone"]],
            truth[row["frame"]][row["bone"]],
            bones[row["bone"]]["centre_mm"],
        )
        for row in poses
        if row["error_mm"] is not None
    ]
    if len(posed) < 3:
        return
    world = fitted_motion(
        [apply(pose, centre) for _, pose, _, centre in posed],
        [apply(true, centre) for _, _, true, centre in posed],
    )
    for row, pose, true, centre in posed:
        row["error_mm"], row["error_degrees"] = pose_error(product(world, pose), true, centre)


def track(program: Path, trial: Path, case: Case, name: str, flags: list[str]) -> Row:
    out, report_file, truth = (trial.with_name(n) for n in [f"{name}.tra", f"{name}.json", "truth.tra"])
    started = time.monotonic()
    run(program, "track", trial, "-o", out, "--truth", truth, "--report", report_file, *flags)
    seconds = time.monotonic() - started
    report = json.loads(report_file.read_text())
    poses = [row for row in report["poses"] if row["frame"] >= case.late_frames]
    if case.aligned:
        bones = json.loads(run(program, "info", trial, "--json"))["bones"]
        realign(poses, read_poses(out), read_poses(truth), bones)
    offset = report.get("cameras", [{}, {}])[1].get("time_offset_frames")
    return figures(poses, case) | {"time_offset_frames": offset, "seconds": seconds, "poses": poses}


def figures(poses: list[Row], case: Case) -> Row:
    units = ["mm", "degrees"]

    def within(row: Row, limits: list[float]) -> bool:
        return row["error_mm"] is not None and all(
            row[f"error_{unit}"] <= limit for unit, limit in zip(units, limits, strict=True)
        )

    def error(row: Row, unit: str) -> float:
        return math.inf if row["error_mm"] is None else float(row[f"error_{unit}"])

    def median(values: list[float]) -> float | None:
        return statistics.median(values) if values and math.isfinite(statistics.median(values)) else None

    good = [row for row in poses if within(row, list(case.limits))]
    unflagged = [row for row in poses if not row["suspect"]]
    stated = [row for row in unflagged if all(row[f"uncertainty_{unit}"] for unit in units)]
    covered = sum(within(row, [2 * row[f"uncertainty_{unit}"] for unit in units]) for row in stated)
    return {
        "count": len(poses),
        "good": len(good),
        "median": [median([error(row, unit) for row in poses]) for unit in units],
        "good_flagged": sum(row["suspect"] for row in good),
        "wrong_unflagged": sum(not within(row, list(case.limits)) for row in unflagged),
        "far_unflagged": sum(not within(row, [2 * limit for limit in case.limits]) for row in unflagged),
        "covered": covered / len(unflagged) if unflagged else None,
        "error_over_uncertainty": [
            median([error(row, unit) / row[f"uncertainty_{unit}"] for row in stated]) for unit in units
        ],
    }


def misses(row: Row, case: Case, release_seconds: float | None) -> list[str]:
    met = {"good": row["good"] >= case.least_good * row["count"]}
    if case.synthetic:
        offset = row["time_offset_frames"]
        met |= {
            "median": all(
                value is not None and value <= most
                for value, most in zip(row["median"], case.most_median, strict=True)
            ),
            "good-flagged": row["good_flagged"] <= 0.1 * row["good"],
            "wrong-unflagged": row["wrong_unflagged"] <= 0.01 * row["count"],
            "far-unflagged": row["far_unflagged"] == 0,
            "covered": (row["covered"] or 0) >= 0.9,
            "ratio": all((ratio or 0) >= 1 / 3 for ratio in row["error_over_uncertainty"]),
            "offset": offset is not None and abs(offset - case.late_frames) <= 0.05,
        }
    else:
        met["wrong-unflagged"] = row["wrong_unflagged"] <= 1
    met["time"] = release_seconds is None or row["seconds"] <= 1.5 * release_seconds
    return [name for name, reached in met.items() if not reached]


def one_trial(options: argparse.Namespace, flags: list[str], name: str, seed: int, folder: Path) -> list[Row]:
    """A row for the program, and then one for the release."""
    case = CASES[name]
    files, source_options = options.sources[case.source]
    if case.synthetic:
        run(
            options.program,
            *["synth", "-o", folder, "--ct", files[0], "--labels", files[1], "--seed", seed],
            *["--frames", options.frame_count, "--late", case.late_frames],
            *f"{source_options} {case.options}".split(),
        )
    else:
        make_late_knee(files[0], int(case.late_frames), folder)
    cfg, project = folder / "trial.cfg", folder / "trial.bonetrack"
    rows: list[Row] = [
        {"build": "this"} | track(options.program, project if project.exists() else cfg, case, "this", flags)
    ]
    if options.release:
        rows.append({"build": "release"} | track(options.release, cfg, case, "release", flags))
    rows[0]["misses"] = misses(rows[0], case, rows[1]["seconds"] if options.release else None)
    for row in rows[1:]:
        row["misses"] = misses(row, case, None)
    return [{"case": name, "seed": seed} | row for row in rows]


HEADINGS = [
    *["Case", "Seed", "Build", "Good", "Median mm, degrees", "Good flagged", "Wrong unflagged"],
    *["Far unflagged", "Within 2 x uncertainty", "Error / uncertainty", "Offset", "Seconds", "Misses"],
]


def line(cells: list[object]) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def summary(row: Row) -> str:
    def text(form: str, *values: float | None) -> str:
        return ", ".join("-" if value is None else format(value, form) for value in values)

    return line(
        [
            *[row["case"], row["seed"], row["build"], f"{row['good']} of {row['count']}"],
            text(".3f", *row["median"]),
            *[row["good_flagged"], row["wrong_unflagged"], row["far_unflagged"]],
            text(".0%", row["covered"]),
            text(".2f", *row["error_over_uncertainty"]),
            text(".3f", row["time_offset_frames"]),
            text(".1f", row["seconds"]),
            " ".join(row["misses"]) or "none",
        ]
    )


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other flags go to bonetrack track.", allow_abbrev=False
    )
    parser.add_argument("program", type=Path, help="bonetrack")
    parser.add_argument("data", type=Path, help="a folder with the CTs, or with foot/ and knee-implant/")
    parser.add_argument("--data", dest="more", type=Path, action="append", default=[], help="another one")
    parser.add_argument("--case", action="append", choices=list(CASES), help="default: all")
    parser.add_argument(
        "--seeds", type=lambda text: [int(word) for word in text.split(",")], default=[1], help="as in 1,2,3"
    )
    parser.add_argument("--jobs", type=int, default=1, help="trials at a time; times are fair only with 1")
    parser.add_argument("--frame-count", type=int, default=40, help="of each synthetic trial")
    parser.add_argument("--release", type=Path, help="an older bonetrack, which tracks each trial.cfg too")
    parser.add_argument("--poses", type=Path, help="write every row, with its poses, to this JSON file")
    parser.add_argument("--keep", type=Path, help="keep the trials and their reports in this folder")
    options, flags = parser.parse_known_args()
    options.program = options.program.resolve()
    options.release = options.release and options.release.resolve()
    options.sources = {name: find_source(name, [options.data, *options.more]) for name in SOURCES}
    return options, flags


def main() -> int:
    options, flags = parse_arguments()

    def work(name: str, seed: int) -> list[Row]:
        with tempfile.TemporaryDirectory() as folder:
            return one_trial(options, flags, name, seed, (options.keep or Path(folder)) / f"{name}-{seed}")

    trials = []
    for name in options.case or CASES:
        case = CASES[name]
        if options.sources[case.source]:
            trials += [(name, seed) for seed in options.seeds[: None if case.synthetic else 1]]
        else:
            wanted = ", or ".join(" and ".join(files) for files, _ in SOURCES[case.source])
            print(f"Skipped {name}: it needs {wanted}", file=sys.stderr)
    print(line(list(HEADINGS)), "|" + "---|" * len(HEADINGS), sep="\n")
    rows: list[Row] = []
    failed = not trials
    with ThreadPoolExecutor(options.jobs) as pool:
        for (name, seed), future in [(trial, pool.submit(work, *trial)) for trial in trials]:
            try:
                new_rows = future.result()
            except ProgramError as error:
                print(f"{name}, seed {seed}: {error}", file=sys.stderr)
                failed = True
                continue
            rows += new_rows
            print("\n".join(map(summary, new_rows)), flush=True)
            if options.poses:
                options.poses.write_text(json.dumps(rows))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
