"""The cost and the settings that are stored with a pose are its own."""

import json

import pytest
from program import read_poses, run, write_poses
from projects import CPU, moved, stored


@pytest.mark.parametrize("cost", ["auto", "gradient", "hdist"])
def test_a_held_key_has_its_own_cost(project, trial, cost):
    def reported(mm):
        held = moved(read_poses("truth.tra"), mm)
        held[:, 1:] = float(
            "nan"
        )  # `track` would take the other bones out of the images, and `cost` does not.
        poses = write_poses(trial / "held.tra", held)
        options = ["--frames", 0, "--bones", 0, "--cost", cost, *CPU]
        run(
            "track",
            "trial.cfg",
            "--start",
            poses,
            "--keep-keys",
            *options,
            "--report",
            "r.json",
            "-o",
            "o.tra",
        )
        rows = json.loads(run("cost", "trial.cfg", "--poses", poses, *options, "--json").stdout)["costs"]
        found = json.loads((trial / "r.json").read_text())["poses"][0]["cost"]
        assert min(row["cost"] for row in rows) - 1e-3 <= found <= max(row["cost"] for row in rows) + 1e-3
        return found

    assert reported(0) < reported(0.6)


@pytest.mark.parametrize(
    "given, wanted, absent",
    [
        (
            "--cost ncc --particles 7 --max-epochs 2",
            {"method": "pso", "cost": "ncc", "particles": "7", "max-epochs": "2"},
            [],
        ),
        (
            "--method simplex --particles 7 --contact",
            {"method": "simplex", "cost": "ncc"},
            ["particles", "contact"],
        ),
        ("--no-steady --repeats 3 --seed 4", {"method": "auto", "no-steady": "on", "seed": "4"}, ["repeats"]),
    ],
)
def test_the_settings_that_ran_are_recorded(project, trial, given, wanted, absent):
    run(
        "track",
        project,
        *given.split(),
        "--frames",
        0,
        "--bones",
        0,
        *CPU,
        "--report",
        "r.json",
        "-o",
        project,
    )
    settings = stored(project)[0, 0]["settings"]
    assert settings == json.loads((trial / "r.json").read_text())["settings"]
    assert wanted.items() <= settings.items() and not set(absent) & set(settings)
