"""Flags travel with their poses, or a warning says that they cannot."""

import json

import pytest
from program import run
from projects import CPU, FLAG, edit, flags, stored


def test_a_suspect_pose_that_smoothing_spreads_takes_its_flag_along(project):
    edit(project, lambda content: content["tracks"][0]["poses"][7]["matrix"].__setitem__(3, 500))
    run("smooth", project, "--cutoff", 30, "-o", project)
    spread = flags(project, "smoothed")
    assert spread[1, 2] == FLAG and "towards a suspect pose" in spread[1, 1] and (0, 1) not in spread


def test_flags_travel_into_projects_and_tables(project, trial):
    run("smooth", project, "--cutoff", 10, "-o", project)
    assert flags(project, "smoothed") == {(1, 2): FLAG} and stored(project)[1, 2]["uncertainty"] == [1, 2]
    rows = [line.split(",") for line in run("joints", project).stdout.split()]
    assert [row[-6] for row in rows] == ["suspect", "0", "0", "1", "0", "0"]
    assert json.loads(run("joints", project, "--json", "--helical-step", 1).stdout)["suspect"] == [
        0,
        0,
        1,
        1,
        0,
    ]
    assert "neutral frame, 2, is flagged" in run("joints", project, "--neutral", 2).stderr
    assert "1 of the 10 pairs" in run("compare", project, "truth.tra").stderr
    run("report", project, *CPU, "--worst", 0, "-o", "page.html")
    assert FLAG in (trial / "page.html").read_text()


@pytest.mark.parametrize(
    "command",
    [
        "convert -o o.tra",
        "convert -o o.csv",
        "smooth --cutoff 10 -o o.tra",
        "joints -o o.mot",
        "export -o o.csv",
        "export -o o.mot",
        "export -o o.glb",
        "track --keep-keys --frames 0 --backend cpu -o o.tra",
    ],
)
def test_a_format_without_flags_gives_a_warning(project, command):
    name, *rest = command.split()
    assert "cannot hold flags" in run(name, project, *rest).stderr
    edit(project, lambda content: content["tracks"][0].pop("notes"))
    assert "flags" not in run(name, project, *rest).stderr
