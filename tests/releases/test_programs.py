"""The first promise: a program written against a release keeps working."""

import json
import os

import numpy as np
import pytest
from lab import PROGRAMS, RELEASE, bonetrack, run_program
from layouts import describe_outputs, missing
from names import command_names, python_names

NAMES = json.loads((RELEASE / "names.json").read_text())
OUTPUTS = json.loads((RELEASE / "outputs.json").read_text())


def require(variable):
    if not os.environ.get(variable):
        pytest.skip(f"this build lacks that part, so {variable} is not set")


def check(faults):
    lines = list(faults)
    assert not lines, "\n".join(lines)


def read_poses(file):
    table = np.loadtxt(file, delimiter=",", ndmin=2)
    return table.reshape(len(table), -1, 4, 4)


def wrong_poses(files):
    """Which frames have a pose is a part of the layout, and is checked with it."""
    truth = read_poses(files / "trial/truth.tra")
    bones = json.loads(bonetrack("info", "--json", files / "trial/trial.cfg"))["bones"]
    centres = np.array([[*bone["centre_mm"], 1] for bone in bones])
    for file in (files / "poses").iterdir():
        found = read_poses(file)
        mm = np.linalg.norm(np.einsum("fbij,bj->fbi", found - truth, centres), axis=-1)
        cosine = (np.einsum("fbij,fbij->fb", found[..., :3, :3], truth[..., :3, :3]) - 1) / 2
        degrees = np.degrees(np.arccos(np.clip(cosine, -1, 1)))
        if (mm > 1).any() or (degrees > 2).any():
            yield f"poses/{file.name} is off by {np.nanmax(mm):.2f} mm and {np.nanmax(degrees):.2f} degrees"


def unused_flags(files, commands):
    calls = [line.replace("=", " ").split() for line in (files / "calls.txt").read_text().splitlines()]
    for command in commands:
        used = {word for call in calls if call[:1] == [command] for word in call}
        yield from (
            f"{command} {flag} is not tried" for flag in NAMES["commands"][command] if flag not in used
        )


@pytest.mark.parametrize("program", OUTPUTS)
def test_the_program_runs_and_its_outputs_keep_their_layout(program, tmp_path):
    require(PROGRAMS[program][1])
    files = run_program(program, tmp_path)
    check(missing(OUTPUTS[program], describe_outputs(files), tolerance=1e-3))
    check(wrong_poses(files))
    if program == "script.sh":
        check(unused_flags(files, NAMES["commands"].keys() - {"serve"}))
    if program == "client.py":
        check(unused_flags(files, ["serve"]))


def test_every_command_flag_and_choice_is_still_there():
    check(missing(NAMES["commands"], command_names(), tolerance=0))


def test_every_python_name_parameter_and_default_is_still_there():
    require("PYTHONPATH")
    present = python_names()
    check(missing(NAMES["python"], present, tolerance=0))
    check(
        f"{name} has a new parameter without a default, {parameter}"
        for name, released in NAMES["python"].items()
        for parameter, facts in present[name].get("parameters", {}).items()
        if parameter not in released["parameters"] and "default" not in facts
    )
