"""Bad inputs are named, and no mishap costs the last good output."""

import os
import resource
import subprocess
import time

import numpy as np
import pytest
import tifffile
from program import PROGRAM, read_poses, refusal, run, write_poses


def remove(path):
    path.rename(path.with_name("gone"))


def cut(path):
    content = path.read_bytes()
    # Inside a line: a text file of whole lines may be a shorter, valid one.
    path.write_bytes(content[: content.index(b"\n", len(content) // 3) - 12])


def empty(path):
    path.write_bytes(b"")


def scramble(path):
    path.write_bytes(np.random.default_rng(0).bytes(2000))


def track(trial, source="trial.cfg"):
    options = ["--start", trial / "start.tra", "--filters", trial / "edges.vie", "--method", "simplex"]
    return ["track", trial / source, *options, "--backend", "cpu", "-o", trial / "out.tra"]


@pytest.mark.parametrize(
    "pattern", ["*.cfg", "*.bonetrack", "calibration/*", "volumes/*", "start.tra", "*.vie"]
)
def test_a_missing_or_damaged_input_is_named_with_its_cause(trial, pattern):
    run("new", "--from", trial / "trial.cfg", "-o", trial / "p.bonetrack")
    file = min(trial.glob(pattern))
    content = file.read_bytes()
    (trial / "out.tra").write_text("old")
    for damage, cause in [(remove, "no such file"), (empty, "empty"), (cut, ""), (scramble, "")]:
        damage(file)
        message = run(*track(trial, "p.bonetrack" if file.suffix == ".bonetrack" else "trial.cfg"), status=2)
        error = message.stderr.splitlines()[-1]
        print(error)
        assert error.startswith("error: ") and file.name in error and cause in error
        assert (trial / "out.tra").read_text() == "old"
        file.write_bytes(content)


def test_files_that_do_not_belong_together_are_named(trial):
    truth = read_poses(trial / "truth.tra")
    write_poses(trial / "start.tra", np.tile(truth, (2, 1, 1, 1)))
    assert "start.tra: it has poses for 10 frames, and the trial has 5" in refusal(*track(trial))
    write_poses(trial / "start.tra", truth[:, [0, 1, 1]])
    assert "start.tra: it holds poses of 3 bones, and the trial has 2" in refusal(*track(trial))
    for file in (trial / "cam2").iterdir():
        tifffile.imwrite(file, np.zeros((30, 40), np.uint8))
    assert "cam2: the images have 40 x 30 pixels, but" in refusal(*track(trial))
    remove(trial / "cam2")
    assert "no such file or folder" in refusal(*track(trial))


@pytest.fixture(params=["out.tra", "out.bonetrack"])
def output(request, trial):
    """A good result, alone in its folder."""
    file = trial / "results" / request.param
    file.parent.mkdir()
    if file.suffix == ".bonetrack":
        run("new", "--from", trial / "trial.cfg", "-o", file)
    run("convert", trial / "truth.tra", "-o", file)
    return file


def check_refused_and_intact(trial, output, cause, *launcher, **options):
    before = output.read_bytes()
    command = [*launcher, PROGRAM, "track", trial / "trial.cfg", "--start", trial / "start.tra"]
    command += ["--frames", "0:0", "--bones", "0", "--backend", "cpu", "-o", output]
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 2 and f"{output.name}: cannot be written: {cause}" in result.stderr
    assert output.read_bytes() == before and list(output.parent.iterdir()) == [output]


def test_a_full_disk_leaves_the_last_result(trial, output):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    check_refused_and_intact(trial, output, "File too large", preexec_fn=fill)


@pytest.mark.parametrize("locked", ["folder", "file"])
def test_a_read_only_place_leaves_the_last_result(trial, output, locked):
    # Root may write anywhere, unless it gives that up.
    launcher = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)
    (output.parent if locked == "folder" else output).chmod(0o555)
    check_refused_and_intact(trial, output, "Permission denied", *launcher)


def test_a_kill_while_saving_leaves_the_old_or_the_new_file(trial, output):
    long = write_poses(trial / "long.tra", np.tile(read_poses(trial / "truth.tra"), (200, 1, 1, 1)))
    old = output.read_bytes()
    run("convert", long, "-o", output)
    new = output.read_bytes()
    for delay in [0, 0, 0, 0.0001, 0.0003, 0.001, 0.003, 0.01]:
        output.write_bytes(old)
        names = set(output.parent.iterdir())
        process = subprocess.Popen([PROGRAM, "convert", long, "-o", output])
        # The delay counts from the first sign of writing.
        while (
            process.poll() is None
            and set(output.parent.iterdir()) == names
            and output.stat().st_size == len(old)
        ):
            pass
        time.sleep(delay)
        process.kill()
        process.wait()
        assert output.read_bytes() in (old, new)
    run("convert", long, "-o", output)
    assert output.read_bytes() == new


def test_with_no_driver_auto_takes_the_cpu_and_a_named_back_end_fails(trial):
    drivers = {"CUDA_VISIBLE_DEVICES": "", "OCL_ICD_VENDORS": str(trial / "volumes"), "OCL_ICD_FILENAMES": ""}
    bare = {"env": os.environ | drivers, "cwd": trial}
    listed = run("devices", **bare).stdout
    assert "cuda: absent: " in listed and "opencl: absent: " in listed and "compute units" in listed
    words = ["track", "trial.cfg", "--start", "start.tra", "--frames", "0:1", "-o", "out.tra"]
    run(*words, "--backend=cuda", status=3, **bare)
    assert not (trial / "out.tra").exists()
    assert "Using cpu" in run(*words, **bare).stderr
