"""Stored poses follow a changed offset, and are flagged when their files change."""

import json
import shutil

import numpy as np
import pytest
from program import read_poses, run
from projects import CPU, FLAG, add_notes, edit, flags, matrix, stored


def test_an_offset_moves_the_poses_and_loses_none(project):
    before = stored(project)
    said = run("new", "--from", project, "--frame-offset", 2, "--frame-offset", 2, "-o", project).stderr
    assert "move by -2 frames" in said
    assert stored(project) == {
        (bone, frame - 2): record for (bone, frame), record in before.items() if frame >= 2
    }
    run("new", "--from", project, "--frame-offset", 0, "--frame-offset", 0, "-o", project)
    assert stored(project) == before


def replace_frames(trial):
    for file in (trial / "cam2").iterdir():
        shutil.copy(trial / "cam1" / file.name, file)


def swap_videos(content):
    first, second = content["cameras"]
    first["video"], second["video"] = second["video"], first["video"]


CHANGES = {
    "offset": lambda p: run("new", "--from", p, "--frame-offset", 0, "--frame-offset", 1, "-o", p),
    "mirror": lambda p: run("new", "--from", p, "--mirror", 1, "-o", p),
    "unit": lambda p: run("new", "--from", p, "--calibration-unit", "cm", "-o", p),
    "videos": lambda p: run("new", "--from", p, "--video", "cam2", "--video", "cam1", "-o", p),
    "edited": lambda p: edit(p, swap_videos),
    "frames": lambda p: replace_frames(p.parent),
    "calibration": lambda p: shutil.copy("calibration/cam1.txt", "calibration/cam2.txt"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_camera_leaves_every_pose_unchecked(project, change):
    before = stored(project)
    said = (
        getattr(CHANGES[change](project), "stderr", "") + run("new", "--from", project, "-o", project).stderr
    )
    assert said.count("flagged as unchecked") == 1
    assert [record["matrix"] for record in stored(project).values()] == [
        record["matrix"] for record in before.values()
    ]
    after = flags(project)
    assert (
        after.pop((1, 2)) == FLAG
        and len(after) == 9
        and all(flag.startswith("unchecked") for flag in after.values())
    )


def test_a_changed_volume_leaves_its_own_bone_unchecked_until_that_is_judged(project):
    edit(
        project,
        lambda content: content["bones"][0]["voxel_size"].__setitem__(
            0, 1.001 * content["bones"][0]["voxel_size"][0]
        ),
    )
    run("new", "--from", project, "-o", project)
    assert set(flags(project)) == {(0, frame) for frame in range(5)} | {(1, 2)}
    run("convert", "truth.tra", "--save-as", "other", "-o", project)
    run("judge", project, *CPU)
    assert flags(project, "tracked") == {(1, 2): FLAG} and stored(project, "tracked")[0, 1]["locked"]
    assert json.loads(project.read_text())["current_track"] == "other" and "cost" in stored(project)[0, 0]


def test_judging_lifts_a_flag_that_the_images_no_longer_bear_out(project):
    add_notes(project, {"bone": 0, "frame": 3, "doubt": "the bone fits the images poorly"})
    run("judge", project, "--frames", "2:3", *CPU)
    assert flags(project) == {(1, 2): FLAG}


def test_files_that_are_moved_saved_again_or_away_change_nothing(project, trial):
    before = stored(project)
    calibration = trial / "calibration/cam1.txt"
    calibration.write_bytes(calibration.read_bytes().replace(b"\n", b"\r\n"))
    (trial / "cam1/notes.txt").write_text("left wrist")
    (trial / "archive").mkdir()
    shutil.copytree("cam2", "archive/cam2", copy_function=shutil.copyfile)
    shutil.rmtree("cam2")
    run("convert", "truth.tra", "-o", project)
    assert "unchecked" not in run("new", "--from", project, "--relink", "archive", "-o", project).stderr
    assert stored(project) == before


def test_other_videos_make_a_sibling_without_tracks(project, trial):
    run("new", "--from", project, "--video", "cam2", "--video", "cam1", "-o", "q.bonetrack")
    sibling = json.loads((trial / "q.bonetrack").read_text())
    assert sibling["tracks"] == [] and [camera["video"] for camera in sibling["cameras"]] == ["cam2", "cam1"]


def test_a_result_follows_the_offset_of_the_project_that_takes_it(project, trial):
    run("new", "--from", "trial.cfg", "--frame-offset", 1, "--frame-offset", 1, "-o", "q.bonetrack")
    run("track", "trial.cfg", "--start", "truth.tra", "--keep-keys", "--frames", 3, *CPU, "-o", "q.bonetrack")
    assert np.allclose(matrix(stored(trial / "q.bonetrack")[0, 2]), read_poses("truth.tra")[3, 0])
