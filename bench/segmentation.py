#!/usr/bin/env python3
"""Segments the CTs of docs/segment.md, and prints each bone's Dice, the time and the memory.

It needs NumPy, SciPy and SimpleITK, which the tests' environment has: .cache/interop-tools/bin/python.
"""

import argparse
import json
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import SimpleITK
from limbs import CASES, FOOT, FOOT_BONES, run, track
from scipy import ndimage

Array = Any
Seeds = list[tuple[str, Array]]

HINDFOOT = ["tibia", "fibula", "talus", "calcaneus"]
# TotalSegmentator's values.
VERTEBRAE = {f"T{number}": 44 - number for number in range(1, 13)} | {"L1": 31, "L2": 30}


@dataclass(frozen=True)
class Scan:
    """Arrays and `spacing` run along pages, rows and columns."""

    values: Array
    labels: Array
    spacing: tuple[float, ...]
    names: dict[str, int]

    def mask(self, name: str) -> Array:
        return self.labels == self.names[name]


def read(ct: Path, labels: Path, names: dict[str, int] | None = None) -> Scan:
    image, given = SimpleITK.ReadImage(str(ct)), SimpleITK.ReadImage(str(labels))
    keys = [key.removesuffix("Name") for key in given.GetMetaDataKeys() if key.endswith("_Name")]
    named = {given.GetMetaData(key + "Name"): int(given.GetMetaData(key + "LabelValue")) for key in keys}
    on_grid = SimpleITK.Resample(given, image, interpolator=SimpleITK.sitkNearestNeighbor)
    return Scan(
        SimpleITK.GetArrayFromImage(image),
        SimpleITK.GetArrayFromImage(on_grid),
        image.GetSpacing()[::-1],
        names or named,
    )


def weak(scan: Scan) -> Scan:
    """Mirrored, with 70% of the bone's contrast, and with noise of 30 HU."""
    values = np.where(scan.values > 50, 50 + 0.7 * (scan.values - 50), scan.values)
    values += np.random.default_rng(1).normal(0, 30, values.shape)
    return replace(scan, values=values[:, :, ::-1], labels=scan.labels[:, :, ::-1])


def thick(scan: Scan, count: int) -> Scan:
    pages = len(scan.values) // count * count
    values = scan.values[:pages].reshape(-1, count, *scan.values.shape[1:]).mean(axis=1)
    spacing = (count * scan.spacing[0], *scan.spacing[1:])
    return Scan(values, scan.labels[count // 2 : pages : count], spacing, scan.names)


def micro(scan: Scan) -> Scan:
    """A twentieth of the size, in 8 bits."""
    values = np.clip((scan.values + 1000.0) / 11, 0, 255)
    return replace(scan, values=values, spacing=tuple(step / 20 for step in scan.spacing))


def large(scan: Scan) -> Scan:
    """512 x 512 x 1000 voxels, filled with copies of the scan at 0.7 mm."""
    shape = (1000, 512, 512)

    def tiled(array: Array, order: int) -> Array:
        fine = ndimage.zoom(array, [step / 0.7 for step in scan.spacing], order=order)
        return np.pad(fine, [(0, side - own) for side, own in zip(shape, fine.shape, strict=True)], "wrap")

    return Scan(tiled(scan.values, 1), None, (0.7, 0.7, 0.7), {})


def deepest(scan: Scan, mask: Array) -> Array:
    box = ndimage.find_objects(mask.astype(np.uint8))[0]
    depths = ndimage.distance_transform_edt(np.pad(mask[box], 1), sampling=scan.spacing)
    return np.array(np.unravel_index(depths.argmax(), depths.shape)) - 1 + [part.start for part in box]


def in_thirds(scan: Scan, name: str) -> Seeds:
    """The deepest voxel in each third of the bone's length."""
    voxels = np.argwhere(scan.mask(name))
    centred = (voxels - voxels.mean(axis=0)) * scan.spacing
    along = centred @ np.linalg.eigh(np.cov(centred.T))[1][:, -1]
    thirds = np.minimum((3 * (along - along.min()) / np.ptp(along)).astype(int), 2)
    seeds = []
    for third in range(3):
        part = np.zeros(scan.labels.shape, bool)
        part[tuple(voxels[thirds == third].T)] = True
        seeds.append((name, deepest(scan, part)))
    return seeds


class Runs:
    """`bonetrack segment` on one scan."""

    def __init__(self, program: Path, folder: Path, scan: Scan) -> None:
        self.program, self.scan = program, scan
        self.ct, self.output = folder / "ct.nrrd", folder / "bones.seg.nrrd"
        image = SimpleITK.GetImageFromArray(
            np.rint(scan.values).astype(np.int16) if scan.values.dtype.kind == "f" else scan.values
        )
        image.SetSpacing(scan.spacing[::-1])
        SimpleITK.WriteImage(image, str(self.ct))

    def segment(self, seeds: Seeds) -> None:
        self.output.unlink(missing_ok=True)
        command = [str(self.program), "segment", str(self.ct), "-o", str(self.output), "--json"]
        for name, voxel in seeds:
            command += ["--seed", f"{name}:" + ",".join(map(str, (voxel * self.scan.spacing)[::-1]))]
        started = time.monotonic()
        answer = self.output.with_suffix(".json")
        with (
            answer.open("w") as stream,
            subprocess.Popen(command, stdout=stream, stderr=subprocess.DEVNULL) as process,
        ):
            peak_kib = 0
            # What wait4 gives would count this program's memory too.
            while found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                peak_kib = int(found[1])
                time.sleep(0.02)
        self.values = {bone["name"]: bone["value"] for bone in json.loads(answer.read_text())["bones"]}
        self.cost = (
            f"{time.monotonic() - started:.1f} s, {peak_kib / 2**20:.2f} GiB, {len(self.values)} labels"
        )
        self.found = SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(str(self.output)))

    def mask(self, name: str) -> Array:
        """The label of that name, or else the one that covers most of the bone."""
        counts = np.bincount(self.found[self.scan.mask(name)], minlength=2)
        return self.found == self.values.get(name, counts[1:].argmax() + 1)

    def dice(self, name: str) -> float:
        given, found = self.scan.mask(name), self.mask(name)
        return float(2 * (given & found).sum() / (given.sum() + found.sum()))

    def report(self, title: str, names: list[str]) -> None:
        print(
            f"{title}: {self.cost}",
            *(f"{name} {self.dice(name):.3f}" for name in names),
            sep="; ",
            flush=True,
        )


def seed_foot(runs: Runs) -> None:
    scan = runs.scan
    bones = [name for name in scan.names if name != "toes"]
    seeds = [seed for name in bones for seed in in_thirds(scan, name)]
    runs.segment(seeds)
    runs.report("a seed in each third", bones)
    toes = [runs.mask(name) & scan.mask("toes") for name in bones if runs.dice(name) < 0.85]
    seeds += [("toes", deepest(scan, toe)) for toe in toes if toe.any()]
    runs.segment(seeds)
    runs.report("and one in each toe that a bone under 0.85 has taken", bones)


def track_foot(program: Path, foot: Path, folder: Path, seed: int) -> None:
    """Tracks one trial with the labels that it was made from, and with those that seeds give in its CT."""
    source = ["--ct", foot / "ct.nrrd", "--labels", foot / "bones.seg.nrrd"]
    run(program, "synth", "-o", folder, *source, *FOOT.split(), "--seed", seed)
    given = folder / "trial.bonetrack"
    project = json.loads(given.read_text())
    size = project["bones"][0]["voxel_size"]
    values, labels = (
        SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(str(folder / name)))
        for name in ["ct.tif", "labels.tif"]
    )
    scan = Scan(
        values,
        labels,
        tuple(size[::-1]),
        {name: value + 1 for value, name in enumerate(FOOT_BONES.split(","))},
    )
    runs = Runs(program, folder, scan)
    seeds = []
    for name in scan.names:
        is_long = name.startswith(("tibia", "fibula", "metatarsal"))
        seeds += in_thirds(scan, name) if is_long else [(name, np.argwhere(scan.mask(name)).mean(axis=0))]
    runs.segment(seeds)
    # As a user would who sees a toe on its metatarsal.
    far = ndimage.distance_transform_edt(labels == 0) > 4
    toes = [runs.mask(name) & far for name in scan.names if name.startswith("metatarsal")]
    runs.segment(seeds + [("toes", deepest(scan, toe)) for toe in toes if toe.sum() > 300])
    runs.report(f"the CT of trial {seed}", list(scan.names))
    for bone in project["bones"]:
        bone["label"] = {"file": runs.output.name, "value": runs.values[bone["name"]]}
    own = folder / "own.bonetrack"
    own.write_text(json.dumps(project))
    for trial in (own, given):
        row = track(program, trial, CASES["foot"], trial.stem, [])
        keys = ["count", "good", "median", "good_flagged", "wrong_unflagged", "far_unflagged", "seconds"]
        print("own labels" if trial == own else "given labels", {key: row[key] for key in keys}, flush=True)


def seed_spine(runs: Runs) -> None:
    for first in (2, 5, 8):
        bones = [f"T{number}" for number in range(first, first + 5)]
        runs.segment([(name, deepest(runs.scan, runs.scan.mask(name))) for name in bones])
        runs.report("one seed each", bones)


def main() -> None:
    variants: dict[str, Callable[[Scan], Scan]] = {
        "foot": lambda scan: scan,
        "weak": weak,
        "slices-2mm": lambda scan: thick(scan, 2),
        "slices-3mm": lambda scan: thick(scan, 3),
        "micro": micro,
        "large": large,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "cases", nargs="*", default=[*variants, "seeds"], help="of these, spine and tracking: %(default)s"
    )
    parser.add_argument("--foot", type=Path, help="the folder of ct.nrrd and bones.seg.nrrd")
    parser.add_argument("--chest", type=Path, help="for spine, the folder of cxr.nii.gz and mask.nii.gz")
    parser.add_argument("--seed", type=int, default=601, help="of the trial for tracking")
    parser.add_argument("--program", type=Path, default=Path(__file__).parents[1] / "build/bin/bonetrack")
    arguments = parser.parse_args()
    for case in arguments.cases:
        with tempfile.TemporaryDirectory() as folder:
            if case == "spine":
                chest = read(arguments.chest / "cxr.nii.gz", arguments.chest / "mask.nii.gz", VERTEBRAE)
                seed_spine(Runs(arguments.program, Path(folder), chest))
                continue
            if case == "tracking":
                track_foot(arguments.program, arguments.foot, Path(folder), arguments.seed)
                continue
            foot = read(arguments.foot / "ct.nrrd", arguments.foot / "bones.seg.nrrd")
            runs = Runs(arguments.program, Path(folder), variants["foot" if case == "seeds" else case](foot))
            if case == "seeds":
                seed_foot(runs)
                continue
            runs.segment([])
            runs.report(case, HINDFOOT if runs.scan.names else [])


if __name__ == "__main__":
    main()
