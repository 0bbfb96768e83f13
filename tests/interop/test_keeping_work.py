"""Results are merged: no command loses a saved pose or a lock, even beside another."""

import json
import signal
import subprocess
import time

import numpy as np
import pytest
from program import PROGRAM, read_poses, refusal, run, write_poses
from projects import CPU, matrix, moved, stored
from watch import Watch


def test_an_import_is_merged_and_keeps_locked_keys(project, trial):
    before = stored(project)
    truth = read_poses("truth.tra")
    run("convert", write_poses(trial / "one.tra", moved(truth[:2, :1], 3)), "--names", "a", "-o", "a.csv")
    assert "1 key stays as locked" in run("convert", "a.csv", "-o", project).stderr
    after = stored(project)
    assert np.allclose(matrix(after[0, 0]), moved(truth[0, 0], 3))
    assert after.pop((0, 0))["settings"] == {"imported": "a.csv"}
    del before[0, 0]
    assert after == before


def test_poses_keep_their_flags_and_locks_through_a_file_and_into_another_project(project, trial):
    before = stored(project)
    assert "1 pose is flagged" in run("convert", project, "-o", "out.tra").stderr
    run("convert", "out.tra", "-o", project)
    assert stored(project) == before
    run("new", "--from", "trial.cfg", "--names", "a,b", "--poses", project, "-o", "q.bonetrack")
    run("convert", project, "--save-as", "copy", "-o", "q.bonetrack")
    assert stored(trial / "q.bonetrack", "p") == stored(trial / "q.bonetrack", "copy") == before


def side_by_side(*commands):
    processes = [subprocess.Popen([PROGRAM, *map(str, one)], stdout=subprocess.DEVNULL) for one in commands]
    assert [process.wait() for process in processes] == [0] * len(commands)


def test_many_writers_at_once_all_count(project, trial):
    long = write_poses(trial / "long.tra", np.tile(read_poses("truth.tra"), (300, 1, 1, 1)))
    (trial / "elsewhere").symlink_to(trial)
    names = [f"rater{index}" for index in range(8)]
    spellings = [project, "p.bonetrack", "elsewhere/p.bonetrack", "./p.bonetrack"] * 2
    files = set(trial.iterdir())
    side_by_side(
        *[
            ["convert", long, "--save-as", name, "-o", file]
            for name, file in zip(names, spellings, strict=True)
        ],
        ["new", "--from", project, "--frame-rate", 250, "-o", project],
    )
    assert [len(stored(project, name)) for name in names] == [3000] * 8
    assert json.loads(project.read_text())["frames_per_second"] == 250
    assert set(trial.iterdir()) == files


@pytest.mark.parametrize("output", ["p.bonetrack", "new.bonetrack", "start.tra"])
def test_two_bones_tracked_at_once_both_count(project, trial, output):
    common = [
        "track",
        project,
        "--start",
        "start.tra",
        "--save-as",
        "both",
        *CPU,
        "--threads",
        1,
        "-o",
        output,
    ]
    side_by_side([*common, "--bones", "a"], [*common, "--bones", "b"])
    run("convert", output, "-o", "out.tra")
    assert np.abs(read_poses("out.tra") - read_poses("truth.tra"))[..., :3, :3].max() < 0.04


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_rerun_goes_beside_the_complete_files(project, trial, number):
    complete = {name: (trial / "truth.tra").read_bytes() for name in ["out.tra", "out.partial.tra"]} | {
        "out.json": b"{}"
    }
    for name, content in complete.items():
        (trial / name).write_bytes(content)
    # Once the second frame is read, the first is finished and the rest will take a while.
    frame = trial / "cam1/000001.tif"
    command = [
        PROGRAM,
        "track",
        "trial.cfg",
        "--start",
        "truth.tra",
        "--method",
        "simplex",
        "--filters",
        "edges.vie",
    ]
    command += ["--repeats", "20", "--report", "out.json", *CPU, "-o", "out.tra"]
    with Watch(frame) as watch, subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and watch.opens() == 0:
            time.sleep(0.002)
        process.send_signal(number)
        said = process.communicate()[1]
    assert process.returncode == 130 and "out.partial2.tra" in said
    assert {name: (trial / name).read_bytes() for name in complete} == complete
    assert 0 < np.isfinite(read_poses("out.partial2.tra")[..., 0, 0]).sum() < 10
    assert json.loads((trial / "out.partial.json").read_text())["stopped"]


@pytest.mark.parametrize("source", [[], ["--track", "tracked"], ["--poses", "truth.tra"]])
def test_bones_that_are_smoothed_in_turn_all_stay_smoothed(project, source):
    raw = stored(project)
    run("smooth", project, *source, "--bones", "a", "--cutoff", 10, "-o", project)
    first = stored(project)
    run("smooth", project, *source, "--bones", "b", "--cutoff", 20, "-o", project)
    both = stored(project, "smoothed")
    assert both[0, 2] == first[0, 2] and both[0, 2]["matrix"] != raw[0, 2]["matrix"]
    assert [both[bone, 2]["settings"]["cutoff"] for bone in (0, 1)] == ["10", "20"]
    assert stored(project, "tracked") == raw
    assert "would replace itself" in refusal("smooth", project, "--cutoff", 10, "-o", project)


def test_keeping_the_keys_of_a_smoothed_track_leaves_the_raw_one(project):
    raw = stored(project)
    run("smooth", project, "--cutoff", 10, "-o", project)
    run("track", project, "--keep-keys", "--frames", 2, *CPU, "-o", project)
    assert stored(project, "tracked") == raw and "cost" in stored(project, "smoothed")[0, 2]


def test_a_bone_that_was_only_copied_by_smooth_follows_the_raw_track(project, trial):
    run("smooth", project, "--bones", "a", "--cutoff", 10, "-o", project)
    run("convert", write_poses(trial / "fix.tra", moved(read_poses("truth.tra"), 10)), "-o", project)
    run("smooth", project, "--bones", "a", "--cutoff", 10, "-o", project)
    assert stored(project, "smoothed")[1, 3]["matrix"] == stored(project, "tracked")[1, 3]["matrix"]
