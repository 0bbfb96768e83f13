"""Whole trials whose frames, rates and tracks are easily misread, and projects of format 1 among them."""

import json
import shutil
import subprocess

import numpy as np
import pytest
import SimpleITK
from program import check_tracked, info, read_poses, refusal, run


def test_a_missing_image_is_flagged_and_later_frames_stay_paired(trial):
    (trial / "cam2/000001.tif").unlink()
    report, out = trial / "report.json", trial / "out.tra"
    options = ["--start", trial / "truth.tra", "--backend", "cpu", "--report", report]
    assert "image 1 is missing" in run("track", trial / "trial.cfg", "-o", out, *options).stderr
    check_tracked(trial, read_poses(out), [0, 2, 3, 4], 0)
    assert all(pose["suspect"] for pose in json.loads(report.read_text())["poses"] if pose["frame"] == 1)
    cameras = info(trial / "trial.cfg")["cameras"]
    assert [camera.get("missing_frames") for camera in cameras] == [None, [1]]
    assert cameras[1]["pairing"] == "by image number"
    assert cameras[1]["order"] == "by name, from 000000.tif to 000004.tif"
    assert info(trial / "trial.cfg", "--pairing", "position")["frames"] == 4


def test_the_real_knee_and_wrist_pair_as_they_did(wrist):
    for file, frames in ((wrist / "wrist.cfg", 3), (wrist.parent / "knee-implant/knee.cfg", 40)):
        result = run("info", "--json", file)
        assert (json.loads(result.stdout)["frames"], result.stderr) == (frames, "")


def format_1_project(trial, frames, **camera):
    """Its pose in frame n has x = n."""
    cameras = [{"calibration": f"calibration/cam{n}.txt", "video": f"cam{n}", **camera} for n in (1, 2)]
    bone = {"file": f"volumes/{next((trial / 'volumes').iterdir()).name}", "voxel_size": [1, 1, 1]}
    matrices = [[1, 0, 0, frame, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] for frame in range(frames)]
    poses = [{"bone": 0, "frame": frame, "matrix": matrix} for frame, matrix in enumerate(matrices)]
    content = {"cameras": cameras, "bones": [bone], "tracks": [{"name": "old", "poses": poses}]}
    file = trial / "old.bonetrack"
    file.write_text(json.dumps({"format": "bonetrack-project", "version": 1, **content}))
    return file


def upgraded(project, *options):
    """The warnings, the old frame of each frame's pose, and how many poses are flagged."""
    warnings = run("new", "--from", project, "-o", project, *options).stderr
    out = project.with_suffix(".tra")
    again = run("convert", project, "-o", out).stderr
    assert "unchecked" not in again and "move" not in again
    flagged = int(again.split(": ")[-1].split()[0]) if "flagged" in again else 0
    return warnings, [None if np.isnan(x) else x for x in read_poses(out)[:, 0, 0, 3]], flagged


def test_a_sound_project_of_format_1_stays_as_it_is(trial):
    warnings, frames, flagged = upgraded(format_1_project(trial, 4, frame_offset=1))
    assert ("warning" in warnings, frames, flagged) == (False, [0, 1, 2, 3], 0)


@pytest.mark.parametrize(("camera", "frames"), [("cam1", [0, 1, None, 2, 3]), ("cam2", [0, 1, 2, 3])])
def test_poses_that_were_found_out_of_step_become_unchecked(camera, frames, trial):
    (trial / camera / "000002.tif").unlink()
    warnings, found, flagged = upgraded(format_1_project(trial, 4))
    assert "2 poses are flagged as unchecked" in warnings
    assert (found, flagged) == (frames, 2)


def test_poses_of_a_video_that_ran_backwards_stay_with_their_images_even_if_it_is_away(trial):
    for file in list(trial.glob("cam?/*.tif")):
        file.rename(file.with_name(f"Img{int(file.stem) - 4:07}.tif"))
    project = format_1_project(trial, 4)
    (trial / "cam1").rename(trial / "away")
    (trial / "one.tra").write_text("0,0,0,0,0,0\n")
    run("convert", trial / "one.tra", "-o", project, "--save-as", "old")
    assert json.loads(project.read_text())["version"] == 2
    (trial / "away").rename(trial / "cam1")
    warnings, frames, flagged = upgraded(project)
    assert "4 poses move to other frames" in warnings
    assert (frames, flagged) == ([3, 2, 1, 0], 0)


def test_pairing_by_position_leaves_the_poses_of_format_1_where_they_were(trial):
    (trial / "cam1/000002.tif").unlink()
    project = format_1_project(trial, 4)
    assert "poses" not in run("info", project, "--pairing", "position").stderr
    assert upgraded(project, "--pairing", "position")[1:] == ([0, 1, 2, 3], 0)


def test_so_do_the_flags_for_the_dash_and_for_undistortion(trial):
    for file in list(trial.glob("cam?/*.tif")):
        file.rename(file.with_name(f"run_UND_-{int(file.stem) + 1}.tif"))
    for file in (trial / "calibration").iterdir():
        file.write_text(file.read_text() + "\nundistortion\n-2\n0\n0\n0\n")
    options = ("--name-dash", "separator", "--distorted")
    assert upgraded(format_1_project(trial, 5), *options)[1:] == ([0, 1, 2, 3, 4], 0)
    assert upgraded(format_1_project(trial, 5), *options[:2], "--undistorted")[2] == 5


def test_a_track_as_long_as_the_older_count_gets_a_warning(trial):
    for file in list(trial.glob("cam?/*.tif")):
        file.rename(file.with_name(f"Img{int(file.stem) - 2:06}.tif"))
    rows, poses = (trial / "truth.tra").read_text().splitlines(keepends=True), trial / "old.tra"
    for length in (3, 4, 5):
        poses.write_text("".join(rows[:length]))
        result = run(
            "export", trial / "trial.cfg", "--poses", poses, "--frame-rate", 9, "-o", trial / "a.csv"
        )
        assert ("may lie on other images" in result.stderr) == (length == 3)


def test_images_that_were_undistorted_twice(trial):
    for file in list(trial.glob("cam?/*.tif")):
        file.rename(file.with_name(f"run_UND.{file.name}"))
    for file in (trial / "calibration").iterdir():
        file.write_text(file.read_text() + "\nundistortion\n-2\n0\n0\n0\n")
    project = format_1_project(trial, 5)
    warnings, _, flagged = upgraded(project)
    assert ("now undistorted otherwise" in warnings, flagged) == (True, 5)
    assert [camera["lens_applied"] for camera in info(project)["cameras"]] == [False, False]
    run("new", "--from", project, "-o", project, "--distorted")
    assert [camera["lens_applied"] for camera in info(project)["cameras"]] == [True, True]


def test_a_project_keeps_what_was_said_of_order_and_pairing(trial):
    for file in list(trial.glob("cam?/*.tif")):
        file.rename(file.with_name(f"run-{9 - int(file.stem)}.tif"))
    project = trial / "p.bonetrack"
    run("new", "--from", trial / "trial.cfg", "-o", project, "--name-dash", "minus", "--pairing", "number")
    camera = info(project)["cameras"][0]
    assert (camera["first_image_number"], camera["pairing"]) == (-9, "by image number")


def test_a_low_rate_of_a_video_file_gets_a_caution_where_time_matters(trial):
    cfg = trial / "trial.cfg"
    for name in ("cam1", "cam2"):
        command = f"ffmpeg -v error -r 30 -i {name}/%06d.tif -c:v ffv1 {name}.avi"
        subprocess.run(command.split(), cwd=trial, check=True)
        cfg.write_text(cfg.read_text().replace(f"CameraRootDir {name}", f"CameraRootDir {name}.avi"))
    poses = [cfg, "--poses", trial / "truth.tra"]
    timed = (
        ["smooth", *poses, "--cutoff", 5, "-o", trial / "a.tra"],
        ["joints", *poses, "--proximal", 0, "--distal", 1, "-o", trial / "a.csv"],
        ["export", *poses, "-o", trial / "a.mot"],
    )
    for command in timed:
        assert "30 Hz, which may be its rate for playback" in run(*command).stderr
        assert "playback" not in run(*command, "--frame-rate", 30).stderr
    assert "playback" not in run("export", *poses, "-o", trial / "b.csv").stderr
    (trial / "cam1.cih").write_text("Record Rate(fps) : 50\n")
    assert "playback" not in run(*timed[0]).stderr
    assert info(cfg)["cameras"][0]["frame_rate_from"] == "cam1.cih"


def test_a_padded_track_gets_a_warning_and_a_flag(tmp_path):
    file, out = tmp_path / "padded.tra", tmp_path / "out.tra"
    file.write_text("".join(f"{x},0,0,0,0,0\n" for x in (5, 5, 5, 6, 7, 7, 7)))
    assert "--repeated-poses missing" in run("convert", file, "-o", out).stderr
    assert run("convert", file, "-o", out, "--repeated-poses", "keep").stderr == ""
    assert run("convert", file, "-o", out, "--repeated-poses", "missing").stderr == ""
    np.testing.assert_array_equal(read_poses(out)[:, 0, 0, 3], [np.nan, np.nan, 5, 6, 7, np.nan, np.nan])


def test_bodies_go_to_the_bones_of_their_names(trial):
    first, second = (bone["name"] for bone in info(trial / "trial.cfg")["bones"])
    table, project = trial / "bodies.csv", trial / "p.bonetrack"
    run("convert", trial / "truth.tra", "--names", f"MC3,{second.upper()}", "--bones", "1,0", "-o", table)
    warnings = run("new", "--from", trial / "trial.cfg", "--poses", table, "-o", project).stderr
    assert f"'MC3' is taken for '{first}'" in warnings
    run("convert", project, "-o", trial / "out.tra")
    np.testing.assert_allclose(read_poses(trial / "out.tra"), read_poses(trial / "truth.tra"), atol=1e-9)


@pytest.mark.parametrize("command", ["convert", "export"])
def test_blender_gets_a_file_for_each_bone_whose_first_16_cells_are_the_matrix(command, trial):
    truth = trial / "truth.tra"
    inputs = (
        [truth, "--names", "a/b,a_b"] if command == "convert" else [trial / "trial.cfg", "--poses", truth]
    )
    run(command, *inputs, "--layout", "blender", "-o", trial / "out.csv")
    files = sorted(trial.glob("out*"))
    assert len(files) == 2
    for bone, file in enumerate(files):
        matrices = np.loadtxt(file, delimiter=",", skiprows=1)[:, :16].reshape(-1, 4, 4).transpose(0, 2, 1)
        np.testing.assert_allclose(matrices, read_poses(truth)[:, bone], atol=1e-9)


def test_a_trial_exported_for_jointtrack_shows_the_same_bones(trial):
    def drrs(cfg, poses, camera):
        shutil.rmtree(trial / "drr", ignore_errors=True)
        options = ["--image", "drr", "--frames", "3:3", "--backend", "cpu", "-o", trial / "drr"]
        run("render", cfg, "--poses", poses, *options)
        return SimpleITK.GetArrayFromImage(
            SimpleITK.ReadImage(next((trial / "drr").glob(f"*camera{camera}*")))
        )

    cfg, truth = trial / "trial.cfg", trial / "truth.tra"
    assert "the cameras are 0 to 1" in refusal(
        "export", cfg, "--poses", truth, "--camera", 2, "-o", trial / "jt.jts"
    )
    run("export", cfg, "--poses", truth, "--camera", 1, "-o", trial / "jt.jts")
    run("convert", *sorted(trial.glob("jt_*.jts")), "-o", trial / "jt.tra")
    kept = [line for line in cfg.read_text().splitlines() if "cam1" not in line]
    (trial / "jt.cfg").write_text("\n".join(kept).replace("calibration/cam2.txt", "jt_calibration.txt"))
    wanted = drrs(cfg, truth, 1).astype(int)
    assert wanted.max() > 20
    np.testing.assert_allclose(drrs(trial / "jt.cfg", trial / "jt.tra", 0), wanted, atol=1)
