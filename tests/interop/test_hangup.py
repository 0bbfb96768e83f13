"""The terminal is closed in the middle of a run."""

import fcntl
import json
import os
import signal
import subprocess
import termios

import numpy as np
import pytest
from program import PROGRAM, read_poses, run
from studies import Study, wait_until

FRAMES = 60


@pytest.fixture(scope="module")
def long_trial(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    options = f"--frames {FRAMES} --size 440 --bone-count 1 --peak-mm 1 --peak-degrees 0.5 --without all"
    run("synth", "-o", folder, *options.split())
    return folder


def start_in_terminal(*words):
    """The process, and the window's side of its terminal, whose closing is a hang-up."""
    window, terminal = os.openpty()
    process = subprocess.Popen(
        list(map(str, words)),
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    )
    os.close(terminal)
    return process, window


def track_and_hang_up(trial, folder, *launcher):
    words = ["track", trial / "trial.cfg", "--start", trial / "start.tra", "--backend=cpu", "--threads=1"]
    words += ["-o", folder / "out.tra", "--report", folder / "out.json"]
    process, window = start_in_terminal(*launcher, PROGRAM, *words)
    shown = b""
    while b" left" not in shown:
        shown += os.read(window, 1000)
    os.close(window)
    return process


def test_the_finished_frames_are_saved(long_trial, tmp_path):
    process = track_and_hang_up(long_trial, tmp_path)

    def has_ended():
        # A shell passes the hang-up on once more, at a time of its own.
        process.send_signal(signal.SIGHUP)
        return process.poll() is not None

    wait_until(has_ended, pause=0.05)
    assert process.returncode == 130
    poses = read_poses(tmp_path / "out.tra")
    assert np.isfinite(poses[0]).all() and np.isnan(poses[-1]).all()
    assert json.loads((tmp_path / "out.json").read_text())["stopped"]


def test_a_run_that_ignores_hangups_goes_on_to_the_end(long_trial, tmp_path):
    process = track_and_hang_up(long_trial, tmp_path, "sh", "-c", 'trap "" HUP; exec "$@"', "sh")
    assert process.wait() == 0
    assert np.isfinite(read_poses(tmp_path / "out.tra")).all()


def test_a_warning_to_a_pipe_that_nobody_reads_does_not_cost_the_result(trial):
    (trial / "cam1/000004.tif").write_text("damaged")
    words = ["track", trial / "trial.cfg", "--start", trial / "start.tra", "--backend=cpu"]
    words += ["-o", trial / "out.tra"]
    process = subprocess.Popen([PROGRAM, *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert process.stderr.readline().startswith(b"Using")
    process.stderr.close()
    process.wait()
    assert np.isfinite(read_poses(trial / "out.tra")[:4]).all()


def test_a_study_writes_its_records(trial):
    study = Study(trial, {"a": {"start": "", "frames": ""}})
    process, window = start_in_terminal(PROGRAM, *study.words)
    wait_until(lambda: study.is_tracking("a"))
    os.close(window)
    assert process.wait() == 130
    assert "a,cut off" in (study.folder / "summary.csv").read_text()
