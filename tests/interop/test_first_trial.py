"""Polarity, material, and the flags that mend a set-up."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest
import trimesh
from program import costs, info, refusal, run
from setups import (
    CPU,
    change_images,
    change_volumes,
    is_good,
    tracked,
)

START = ["--start", "start.tra"]


@pytest.fixture(autouse=True)
def in_trial(trial, monkeypatch):
    monkeypatch.chdir(trial)


def true_costs(trial):
    return costs(trial, "--poses", "truth.tra")


@pytest.mark.parametrize(
    ("flag", "change"),
    [("invert", lambda image: 255 - image), ("mirror", np.fliplr), ("flip-vertical", np.flipud)],
)
def test_a_stated_change_of_the_images_is_undone_and_can_be_taken_back(flag, change):
    before = true_costs("trial.cfg")
    change_images("cam2", change)
    run("new", "--from", "trial.cfg", f"--{flag}", 1, "-o", "p.bonetrack")
    np.testing.assert_array_equal(true_costs("p.bonetrack"), before)
    run("new", "--from", "p.bonetrack", f"--no-{flag}", 1, "-o", "p.bonetrack")
    np.testing.assert_array_equal(true_costs("p.bonetrack"), true_costs("trial.cfg"))
    assert "not both" in refusal(
        "new", "--from", "trial.cfg", f"--{flag}", 1, f"--no-{flag}", 1, "-o", "q.bonetrack"
    )
    assert "the cameras are 0 to 1" in refusal(
        "new", "--from", "trial.cfg", f"--{flag}", 2, "-o", "q.bonetrack"
    )


def test_a_camera_is_moved_until_it_gets_a_new_calibration():
    run("new", "--from", "trial.cfg", "--move-camera", "1:0,3,0,0,0,0", "-o", "p.bonetrack")
    assert (true_costs("p.bonetrack")[1::2] > true_costs("trial.cfg")[1::2]).all()
    files = [word for camera in (1, 2) for word in ("--calibration", f"calibration/cam{camera}.txt")]
    run("new", "--from", "p.bonetrack", *files, "-o", "p.bonetrack")
    np.testing.assert_array_equal(true_costs("p.bonetrack"), true_costs("trial.cfg"))
    assert "six numbers" in refusal(
        "new", "--from", "trial.cfg", "--move-camera", "1:2,3", "-o", "q.bonetrack"
    )


@pytest.mark.parametrize("invert", [lambda image: 255 - image, lambda image: 4095 - 16 * image.astype("u2")])
def test_bright_bone_is_tracked_with_a_note_unless_it_is_stated_to_be_dark(invert):
    change_images("cam2", invert)
    report, said = tracked("trial.cfg", *START)
    assert all(map(is_good, report["poses"])) and "bone is bright in camera 1" in said
    assert [(one["cause"], one["camera"]) for one in report["findings"]] == [("inverted", 1)]
    run("new", "--from", "trial.cfg", "--no-invert", 1, "-o", "p.bonetrack")
    report, _ = tracked("p.bonetrack", *START, "--fixed-cameras", "--frames", "0:0")
    assert all(pose["suspect"] for pose in report["poses"])


def test_a_mask_is_drawn_as_bone_by_the_images_and_as_stored_in_a_project_that_does_not_say():
    change_volumes(lambda voxels: 255 * (voxels > 0).astype("u1"))
    report, said = tracked("trial.cfg", *START, "--fixed-cameras")
    assert "are drawn as bone" in said and max(pose["error_mm"] for pose in report["poses"]) < 1
    run("new", "--from", "trial.cfg", "-o", "p.bonetrack")
    project = json.loads(Path("p.bonetrack").read_text())
    assert [bone.pop("material") for bone in project["bones"]] == ["auto", "auto"]
    Path("p.bonetrack").write_text(json.dumps(project))
    np.testing.assert_array_equal(true_costs("p.bonetrack"), true_costs("trial.cfg"))
    assert "drawn as" not in tracked("p.bonetrack", *START, "--fixed-cameras", "--frames", "0:0")[1]
    assert info("p.bonetrack", "--material", "metal")["bones"][0]["kind"] == "opaque"


def test_a_surface_with_holes_is_drawn_as_bone():
    run("export", "trial.cfg", "--poses", "truth.tra", "-o", "bones.glb")
    names = []
    for bone, mesh in enumerate(trimesh.load("bones.glb").geometry.values()):
        mesh.apply_scale(1000)
        mesh.update_faces(np.arange(len(mesh.faces)) % 50 > 0)
        names += ["--bone", f"{bone}.stl"]
        mesh.export(names[-1])
    for camera in ["cam1", "cam2"]:
        names += ["--calibration", f"calibration/{camera}.txt", "--video", camera]
    run("new", *names, "-o", "p.bonetrack")
    report, said = tracked("p.bonetrack", *START, "--fixed-cameras", "--frames", "0:1")
    assert "are drawn as bone" in said and max(pose["error_mm"] for pose in report["poses"]) < 0.3
    assert all(pose["error_degrees"] < 2 * pose["uncertainty_degrees"] < 5 for pose in report["poses"])


def test_a_sound_trial_has_no_finding():
    assert run("check", "trial.cfg", *START, *CPU).stdout == "No mistake was found in the set-up.\n"


def test_a_run_that_corrects_a_camera_gives_the_command_that_states_it():
    run("new", "--from", "trial.cfg", "--move-camera", "1:0,1.5,0,0,0,0", "-o", "p.bonetrack")
    (finding,) = tracked("p.bonetrack", *START)[0]["findings"]
    assert finding["cause"] == "calibration"
    run(*shlex.split(finding["remedy"])[1:])
    assert not tracked("p.bonetrack", *START)[0]["findings"]


def test_a_classic_run_that_fails_on_bright_bone_points_to_the_check():
    change_images("cam1", lambda image: 255 - image)
    change_images("cam2", lambda image: 255 - image)
    assert "`bonetrack check`" in tracked("trial.cfg", *START, "--method", "simplex", "--frames", "0:0")[1]
