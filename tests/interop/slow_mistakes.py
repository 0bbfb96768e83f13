"""The mistakes that take a whole check to name."""

from pathlib import Path

import numpy as np
import pytest
from program import run
from setups import (
    change_images,
    change_lines,
    change_volumes,
    check_is_named_and_mended,
    findings,
    scale_voxels,
    tracked,
)


@pytest.fixture(autouse=True)
def in_trial(trial, monkeypatch):
    monkeypatch.chdir(trial)


def calibrate_in_cm():
    for file in Path("calibration").iterdir():
        head, translation = file.read_text().split("translation\n")
        file.write_text(head + "translation\n" + "".join(f"{float(mm) / 10}\n" for mm in translation.split()))


MISTAKES = {
    "background": lambda: change_volumes(lambda voxels: voxels.astype("u2") + 1024),
    "mirrored": lambda: change_images("cam2", np.fliplr),
    "flipped": lambda: change_images("cam1", np.flipud),
    "swapped": lambda: change_lines("CameraRootDir", lambda folders: folders[::-1]),
    "unit": calibrate_in_cm,
    "voxel-size": lambda: scale_voxels(1, 1, 1.6),
    "volume-flip": lambda: change_lines("VolumeFlip", lambda flips: ["0 0 1"] * len(flips)),
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_it_is_the_first_finding_and_its_remedy_makes_the_trial_track(cause):
    MISTAKES[cause]()
    check_is_named_and_mended(cause)


def test_track_names_voxels_that_are_a_little_too_large_and_flags_the_poses():
    scale_voxels(1.03, 1.03, 1.03)
    report, _ = tracked("trial.cfg", "--start", "start.tra")
    assert report["findings"][0]["cause"] == "voxel-size" and all(pose["suspect"] for pose in report["poses"])


def test_a_remedy_keeps_a_name_one_word_and_replaces_no_project():
    change_images("cam1", lambda image: 255 - image)
    Path("trial.cfg").rename("Müller's; trial.cfg")
    Path("Müller's; trial.bonetrack").touch()
    assert findings("Müller's; trial.cfg")[0]["remedy"] == (
        r"bonetrack new --from 'Müller'\''s; trial.cfg' --invert 0 -o 'Müller'\''s; trial-2.bonetrack'"
    )


def test_the_other_sides_bones_are_named_and_their_poses_flagged():
    change_volumes(lambda voxels: voxels[:, :, ::-1])
    report, _ = tracked("trial.cfg")
    assert {one["cause"] for one in report["findings"][:2]} == {"volume-flip", "wrong-bone"}
    assert all(pose["suspect"] for pose in report["poses"])


def test_exact_keys_on_images_that_are_nearly_black_are_not_left():
    random = np.random.default_rng(1)
    for camera in ["cam1", "cam2"]:
        change_images(camera, lambda image: random.poisson(image / 60).astype("u1"))
    run("new", "--from", "trial.cfg", "--no-invert", 0, "--no-invert", 1, "-o", "p.bonetrack")
    report, _ = tracked("p.bonetrack", "--start", "truth.tra", "--fixed-cameras")
    assert max(pose["error_mm"] for pose in report["poses"]) < 3


def test_a_camera_that_is_several_frames_late_is_named_with_its_whole_offset():
    run(
        "synth",
        "-o",
        "late",
        *["--frames", 30, "--size", 330, "--bone-count", 1, "--peak-mm", 6, "--without", "all"],
    )
    for file in sorted(Path("late/cam2").iterdir())[:4]:
        file.unlink()
    (finding,) = findings("late/trial.cfg")
    assert "4.0" in finding["seen"] and "--frame-offset 0 --frame-offset -4 " in finding["remedy"]
