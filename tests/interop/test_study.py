"""`bonetrack study` on this machine, and the job script that it gives to a stand-in for sbatch."""

import csv
import json
import os
import shutil
import signal
import subprocess

import pytest
from program import PROGRAM, refusal, run
from studies import Study, wait_until

SBATCH = """#!/bin/sh
printf '%s\\n' "$@" >"$0.arguments"
for script; do :; done
for task in $(seq 0 "$(sed -n 's/^#SBATCH --array=0-\\([0-9]*\\).*/\\1/p' "$script")"); do
  SLURM_ARRAY_TASK_ID=$task sh "$script" || true
done
"""


def test_a_bad_trial_stops_no_other_and_a_rerun_does_only_what_is_left(trial):
    (trial / "bad.cfg").write_text("VolumeFile")
    study = Study(trial, {"bad": {"trial": "bad.cfg"}, "=a": {}, "b": {"frames": "0:2"}})
    frame = trial / "cam2/000002.tif"
    whole = frame.read_bytes()
    frame.write_text("damaged")
    assert "2 done, 1 failed" in study.run("--jobs", 2, status=2).stdout
    options = ["--start", trial / "start.tra", "--frames", "0:1", "--bones", "0", "--backend", "cpu"]
    run("track", trial / "trial.cfg", *options, "-o", trial / "alone.tra")
    assert study.poses("=a") == (trial / "alone.tra").read_bytes()
    with (study.folder / "summary.csv").open() as file:
        bad, first, second = csv.DictReader(file)
    assert bad["state"] == "failed" and "bad.cfg" in bad["message"] and "a path must follow" in bad["message"]
    assert (first["name"], first["poses"], second["poses"]) == ("'=a", "2", "3")
    assert second["suspect_frames"].endswith("2") and study.status()["b"]["review"][-1]["last"] == 2

    (trial / "bad.cfg").write_text((trial / "trial.cfg").read_text())
    assert "Tracking 1 of 3" in study.run().stderr
    assert "Tracking" not in study.run().stderr
    frame.write_bytes(whole)
    assert study.status()["b"]["message"] == "cam2 has changed"


def test_a_result_is_made_again_when_its_inputs_change(trial):
    study = Study(trial, {"a": {}})
    study.run()
    calibration = trial / "calibration/cam1.txt"
    content = calibration.read_text()
    calibration.write_text(content + "\n")
    assert study.status()["a"]["message"] == "calibration/cam1.txt has changed"
    calibration.write_text(content)
    (trial / "cam2/Thumbs.db").write_text("Explorer's")
    (trial / "cam1").rename(trial / "archived")
    assert study.states() == ["done"]

    before = study.poses("a")
    study = Study(trial, {"a": {"bones": "1"}})
    assert study.states() == ["changed"]
    study.run(status=2)
    assert study.states() == ["failed"] and study.poses("a") == before
    (trial / "archived").rename(trial / "cam1")
    study.run()
    assert study.poses("a") != before


def test_a_record_that_counted_explorer_s_files_still_stands(trial):
    study = Study(trial, {"a": {}})
    (trial / "cam2/notes.txt").write_text("Explorer's")
    study.run()
    (trial / "cam2/notes.txt").rename(trial / "cam2/Thumbs.db")
    assert study.states() == ["done"]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_trial_that_was_cut_off_leaves_no_result_and_is_run_again(trial, stop):
    # The search for a bone with no start leaves time for the signal.
    study = Study(trial, {"a": {"start": "", "frames": ""}})
    process = subprocess.Popen([PROGRAM, *study.words], start_new_session=True)
    wait_until(lambda: study.is_tracking("a"))
    (os.killpg if stop == signal.SIGKILL else os.kill)(process.pid, stop)
    assert process.wait() in (-signal.SIGKILL, 130)
    wait_until(lambda: study.states() == ["cut off"])
    assert not (study.folder / "a/poses.tra").exists()
    Study(trial, {"a": {}}).run()
    assert sorted(file.name for file in (study.folder / "a").glob("[!.]*")) == [
        "log.txt",
        "poses.tra",
        "report.json",
        "state.json",
    ]


def test_a_run_starts_without_the_partial_files_of_the_last(trial):
    study = Study(trial, {"a": {"bones": "7"}})
    (study.folder / "a").mkdir(parents=True)
    for name in ["partial.tra", "partial.json"]:
        (study.folder / "a" / name).write_text("stale")
    study.run(status=2)
    assert not list(study.folder.glob("a/partial*"))


def run_with_mishap(study, frame, before, after):
    """Tracks trial 'a'. `before` is called once its files are open, and `after` once `frame` has failed."""
    # The run reads its start after it has opened the videos, and waits at a pipe until that is filled.
    start = study.table.with_name("start.tra")
    poses = start.read_bytes()
    start.unlink()
    os.mkfifo(start)
    process = subprocess.Popen([PROGRAM, *study.words, "--threads=1"])
    with start.open("wb") as pipe:
        before()
        pipe.write(poses)
    start.unlink()
    start.write_bytes(poses)
    wait_until(lambda: frame in (study.folder / "a/log.txt").read_text(), pause=0.001)
    after()
    return process.wait()


@pytest.mark.parametrize("mishap", ["folder", "folder for a while", "file"])
def test_a_trial_whose_images_were_away_fails_and_is_tried_again(trial, mishap):
    study = Study(trial, {"a": {"frames": "1:4", "bones": ""}})
    frame = trial / "cam2/000002.tif"
    place = frame if mishap == "file" else frame.parent

    def leave():
        place.rename(trial / "away")

    def come_back():
        (trial / "away").rename(place)

    stays_away = mishap in ["folder", "file"]
    assert run_with_mishap(study, frame.name, leave, (lambda: None) if stays_away else come_back) == 2
    row = study.status()["a"]
    assert row["state"] == "failed" and "were away" in row["message"] and "cam2" in row["message"]
    assert not (study.folder / "a/poses.tra").exists()
    if stays_away:
        come_back()
    study.run()
    assert study.states() == ["done"] and "be read" not in (study.folder / "a/report.json").read_text()


def test_one_damaged_frame_is_flagged_and_many_fail_the_trial(trial):
    study = Study(trial, {"all": {"frames": ""}, "one": {"frames": "0:2"}, "only": {"frames": "2:2"}})
    for name in ["cam1/000002.tif", "cam2/000002.tif", "cam1/000004.tif"]:
        (trial / name).write_text("damaged")
    study.run(status=2)
    assert study.states() == ["failed", "done", "failed"]
    message = study.status()["all"]["message"]
    assert "2 of 5 frames cannot be read" in message and "000002.tif" in message
    assert (study.folder / "all/partial.tra").exists()
    poses = json.loads((study.folder / "one/report.json").read_text())["poses"]
    assert ["could not be read" in pose["reason"] for pose in poses] == [False, False, True]


def test_two_runs_at_once_share_the_trials(trial):
    study = Study(trial, {name: {} for name in "abc"})
    runs = [subprocess.Popen([PROGRAM, *study.words], stderr=subprocess.PIPE, text=True) for _ in range(2)]
    log = "".join(process.communicate()[1] for process in runs)
    assert [process.returncode for process in runs] == [0, 0]
    assert [log.count(f"{name}: done") for name in "abc"] == [1, 1, 1]


def test_any_name_reaches_its_task_as_text(trial, tmp_path):
    names = ["it's $(touch hit) `touch hit`", '-x "y"; %A *']
    study = Study(trial.rename(tmp_path / "a 'b' $c"), {name: {} for name in names})
    assert "login node" in study.run("--slurm", status=2, env={"PATH": tmp_path}).stderr
    (tmp_path / "sbatch").write_text(SBATCH)
    (tmp_path / "sbatch").chmod(0o755)
    options = {"env": os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}, "cwd": tmp_path}
    study.run("--slurm", "--wait", "--sbatch=--comment=a b", **options)
    assert list(study.status()) == names and study.states() == ["done"] * 2
    assert "--comment=a b" in (tmp_path / "sbatch.arguments").read_text().splitlines()
    assert not list(tmp_path.rglob("hit"))
    assert (
        "backslash" in Study(study.table.parent, {"a": {}}, "a\\b").run("--slurm", status=2, **options).stderr
    )


def test_a_limit_on_the_device_s_memory_reaches_each_trial(trial, tmp_path):
    study = Study(trial, {"a": {}})
    (tmp_path / "sbatch").write_text(SBATCH)
    (tmp_path / "sbatch").chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    for words in [], ["--slurm", "--wait"]:
        study.run("--device-memory=1", *words, status=3, env=environment)
        assert "--device-memory" in study.status()["a"]["message"]
        shutil.rmtree(study.folder)


def test_a_table_reads_alike_however_it_was_saved(trial):
    study = Study(trial, {"a": {"bones": "0,1", "frames": "0"}})
    study.run()
    study.table.write_text(
        "Wrist study;;\n\n;Bones;Subject;Trial;NAME;Frames;Start;Keep keys;\n"
        ";0,1;7;trial.cfg;a;0;start.tra;no;\n;;;\n",
        encoding="utf-16",
        newline="\r\n",
    )
    assert study.states() == ["done"] and "'subject' is no setting" in study.run().stderr
    study.table.write_text("s1/walk, fast.cfg\n..\\s2\\walk.bonetrack\n")
    assert list(study.status()) == ["s1_walk, fast", "s2_walk"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("trial\n", "lists no trials"),
        ("file,frames\na.cfg,1\n", "needs a header"),
        ("trial\na.cfg\nA.bonetrack\n", "line 2 is also called 'A'"),
        ("trial,name\na.cfg,../b\n", "cannot name"),
        ("trial,name\n,b\n", "'trial' is empty"),
        ("trial,bones\na.cfg,0,1\n", "more cells than the header"),
        ("trial,contact\na.cfg,maybe\n", "yes or no"),
        ("trial,seed,seed\na.cfg,1,2\n", "comes twice"),
    ],
)
def test_a_bad_table_is_refused_before_any_work(tmp_path, table, cause):
    (tmp_path / "t.csv").write_text(table)
    message = refusal("study", tmp_path / "t.csv", "-o", tmp_path / "out")
    assert "t.csv" in message and cause in message and not (tmp_path / "out").exists()
