"""Plants mistakes in a copy of a trial, and follows what `check` says."""

import json
import shlex
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image, ImageSequence
from program import run

CPU = ["--backend", "cpu"]


def change_images(camera, change):
    for file in Path(camera).iterdir():
        with Image.open(file) as image:
            pixels = np.array(image)
        tifffile.imwrite(file, np.ascontiguousarray(change(pixels)))


def read_stack(file):
    with Image.open(file) as stack:
        return np.array([np.array(page) for page in ImageSequence.Iterator(stack)])


def change_volumes(change):
    for file in Path("volumes").glob("*.tif"):
        tifffile.imwrite(file, change(read_stack(file)), photometric="minisblack")


def change_lines(key, change):
    """`change` takes and gives what follows the key, for all its lines."""
    cfg = Path("trial.cfg")
    lines = cfg.read_text().splitlines()
    places = [place for place, line in enumerate(lines) if line.startswith(key)]
    for place, value in zip(
        places, change([lines[place].split(maxsplit=1)[1] for place in places]), strict=True
    ):
        lines[place] = f"{key} {value}"
    cfg.write_text("\n".join(lines))


def scale_voxels(*factors):
    change_lines(
        "VoxelSize",
        lambda sizes: [" ".join(map(str, np.array(size.split(), float) * factors)) for size in sizes],
    )


def findings(trial="trial.cfg"):
    return json.loads(run("check", trial, "--json", *CPU).stdout)["findings"]


def tracked(trial, *options):
    """The report, and what was said on the way."""
    said = run(
        "track", trial, "-o", "out.tra", "--truth", "truth.tra", "--report", "report.json", *options, *CPU
    )
    return json.loads(Path("report.json").read_text()), said.stderr


def is_good(pose):
    return not pose["suspect"] and pose["error_mm"] < 1 and pose["error_degrees"] < 2


def check_is_named_and_mended(cause):
    first = findings()[0]
    assert first["cause"] == cause
    command = shlex.split(first["remedy"])
    assert command[:3] == ["bonetrack", "new", "--from"]
    run(*command[1:])
    report, _ = tracked(command[-1])
    assert all(map(is_good, report["poses"])) and not report["findings"]
