"""Poses keep their correction of the cameras, and all that draws, scores or writes them heeds it."""

import csv
import io
import itertools
import json
import shutil

import numpy as np
import pytest
from program import costs, info, read_poses, refusal, run
from projects import add_notes, add_rig, edit, flags, stored

CPU = ["--backend", "cpu"]
ANGLE = np.radians(0.3)
TURN = np.eye(4)
TURN[1:3, 1:3] = [[np.cos(ANGLE), -np.sin(ANGLE)], [np.sin(ANGLE), np.cos(ANGLE)]]


def blocks(file):
    """The numbers of a MayaCam 2 file under each title."""
    parts = [part.split("\n", 1) for part in file.read_text().strip().split("\n\n")]
    return {title: np.loadtxt(io.StringIO(numbers), delimiter=",", ndmin=2) for title, numbers in parts}


def write_blocks(file, content):
    rows = {title: "\n".join(",".join(map(str, row)) for row in part) for title, part in content.items()}
    file.write_text("".join(f"{title}\n{text}\n\n" for title, text in rows.items()))


def new_project(trial, *options):
    file = trial / "p.bonetrack"
    run("new", "--from", "trial.cfg", "--frame-rate", 100, *options, "-o", file)
    run("convert", "truth.tra", "-o", file)
    return file


@pytest.fixture
def turned(trial, monkeypatch):
    """The true poses in a project whose second calibration is off, with the rig that mends it."""
    monkeypatch.chdir(trial)
    camera = blocks(trial / "calibration/cam2.txt")
    for title in ("rotation", "translation"):
        camera[title] = TURN[:3, :3].T @ camera[title]
    write_blocks(trial / "calibration/cam2.txt", camera)
    file = new_project(trial)
    add_rig(file, TURN)
    return file


@pytest.fixture
def late(trial, monkeypatch):
    """The true poses in a project whose second video has lost its first image, with the rig for that."""
    monkeypatch.chdir(trial)
    images = sorted((trial / "cam2").iterdir())
    for earlier, later in itertools.pairwise(images):
        shutil.copy(later, earlier)
    file = new_project(trial)
    add_rig(file, frames=1)
    return file


def true_costs(made):
    return costs(made / "trial.cfg", "--poses", made / "truth.tra")


def rigs(file, name=None):
    return {record.get("rig") for record in stored(file, name).values()}


def test_costs_and_pictures_are_those_of_the_true_cameras(turned, made, trial):
    np.testing.assert_allclose(costs(turned), true_costs(made), atol=1e-3)
    assert (costs(turned, "--poses", "truth.tra") > true_costs(made) + 0.01)[1::2].all()
    for folder, source in {"a": [turned], "b": [made / "trial.cfg", "--poses", "truth.tra"]}.items():
        run("render", *source, "--frames", 2, "-o", folder, *CPU)
    name = "overlay_camera1_00002.png"
    assert (trial / "a" / name).read_bytes() == (trial / "b" / name).read_bytes()


def test_a_late_image_is_scored_with_the_pose_of_its_moment(late, made):
    truth = true_costs(made).reshape(5, 2, 2)
    wanted = np.stack([truth[:4, :, 0], truth[1:, :, 1]], axis=-1).ravel()
    np.testing.assert_allclose(costs(late), [*wanted, *truth[4, :, 0]], atol=1e-6)
    np.testing.assert_allclose(costs(late, "--frames", 1), wanted[4:8], atol=1e-6)
    assert "must also change by -1.00" in run("export", late, "--write-calibrations", "cameras").stderr


def test_a_negative_offset_pairs_a_late_camera_and_takes_the_rigs_place(late, made, trial):
    assert (
        "unchecked"
        in run("new", "--from", late, "--frame-offset", 0, "--frame-offset", -1, "-o", late).stderr
    )
    assert rigs(late) == {None} and json.loads(late.read_text())["cameras"][1]["frame_offset"] == -1
    np.testing.assert_allclose(costs(late), true_costs(made)[4:], atol=1e-6)
    said = run("track", late, "--start", "truth.tra", "--fixed-cameras", "-o", "out.tra", *CPU)
    assert "8 of 8 poses" in said.stdout and "0 suspect" in said.stdout
    assert np.isnan(read_poses("out.tra")[0]).all()
    run("new", "--from", late, "--frame-offset", 0, "--frame-offset", -0.25, "-o", late)
    assert info(late)["cameras"][1]["frame_offset"] == -0.25


def test_written_calibrations_are_the_true_ones_and_never_replace_an_input(turned, made, trial):
    for command in ("convert", "export"):
        assert run(command, turned, "-o", "out.csv").stderr.count("--write-calibrations") == 1
    assert "warning" not in run("export", turned, "-o", "out.csv", "--write-calibrations", "new").stderr
    for name in ("cam1.txt", "cam2.txt"):
        written = blocks(trial / "new" / name)
        for title, numbers in blocks(made / "calibration" / name).items():
            np.testing.assert_allclose(written[title], numbers, atol=1e-9)
    assert "would be lost" in refusal("export", turned, "--write-calibrations", "calibration")
    assert "poses alone" in refusal("export", "truth.tra", "--write-calibrations", "new")
    assert "-o" in refusal("export", turned)

    shutil.copy("new/cam2.txt", "calibration")
    assert "unchecked" in run("new", "--from", turned, "-o", turned).stderr
    assert rigs(turned) == {None} and len(flags(turned)) == 10


def test_written_calibrations_keep_their_unit_and_the_lens_that_is_applied(trial, monkeypatch):
    monkeypatch.chdir(trial)
    file = trial / "calibration/cam2.txt"
    camera = blocks(file) | {"undistortion": np.arange(8).reshape(8, 1) / 100}
    write_blocks(file, camera)
    project = new_project(trial, "--calibration-unit", "cm", "--mirror", 1)
    run("export", project, "--write-calibrations", "new")
    for title, numbers in camera.items():
        np.testing.assert_allclose(blocks(trial / "new/cam2.txt")[title], numbers, atol=1e-9)
    run("new", "--from", project, "--undistorted", "-o", project)
    run("export", project, "--write-calibrations", "new")
    assert "undistortion" not in blocks(trial / "new/cam2.txt")


def test_a_part_is_tracked_and_judged_in_its_tracks_world(turned):
    rig = json.loads(turned.read_text())["tracks"][0]["rigs"]
    said = run("track", turned, "--frames", "1:2", "--start", "truth.tra", "-o", turned, *CPU)
    assert "Corrected camera 0 by 0.0 pixels, camera 1 by 4.0 pixels" in said.stdout
    assert "warning" not in said.stderr
    assert rigs(turned) == {0} and json.loads(turned.read_text())["tracks"][0]["rigs"] == rig
    run("judge", turned, *CPU)
    assert rigs(turned) == {0} and all("cost" in record for record in stored(turned).values())

    run("track", turned, "--fixed-cameras", "-o", turned, *CPU)
    assert rigs(turned) == {None} and stored(turned)[0, 0]["settings"]["fixed-cameras"] == "on"


def test_smoothing_keeps_the_rig_also_in_a_gap(turned):
    edit(turned, lambda project: project["tracks"][0]["poses"].pop(2))
    run("smooth", turned, "--cutoff", 20, "--bones", 0, "-o", turned)
    assert len(stored(turned, "smoothed")) == 10 and rigs(turned, "smoothed") == {0}


def test_the_tolerance_is_kept_with_the_poses_and_smoothing_goes_by_it(trial, monkeypatch):
    monkeypatch.chdir(trial)
    project = new_project(trial)
    for bad in ("1", "0,2", "1,-2", "nan,1", "1,2,3"):
        assert "two positive numbers" in refusal("judge", project, "--tolerance", bad)
    run("track", project, "--tolerance", "20,30", "--report", "r.json", "-o", project, *CPU)
    report = json.loads((trial / "r.json").read_text())
    assert report["settings"]["tolerance"] == "20,30" and report["findings"] == []
    run("judge", project, *CPU)
    assert all(record["tolerance"] == [20, 30] for record in stored(project).values())

    def displace(content):
        content["tracks"][0]["poses"][2]["matrix"][3] += 8

    edit(project, displace)
    add_notes(project, {"bone": 0, "frame": 2, "doubt": "wrong"})
    run("smooth", project, "--cutoff", 20, "--save-as", "loose", "-o", project)
    assert list(flags(project, "loose")) == [(0, 2)]
    edit(project, lambda content: [note.pop("tolerance", None) for note in content["tracks"][0]["notes"]])
    run("smooth", project, "--track", "tracked", "--cutoff", 20, "--save-as", "usual", "-o", project)
    assert len(flags(project, "usual")) > 1


def test_joints_give_the_uncertainty_of_both_poses(turned):
    add_notes(turned, *({"bone": bone, "frame": 1, "uncertainty": [0.3 + bone / 10, 1]} for bone in (0, 1)))
    rows = list(csv.DictReader(io.StringIO(run("joints", turned).stdout)))
    of_angles = [f"r{axis}_uncertainty_degrees" for axis in "xyz"]
    assert list(rows[0])[-6:] == ["suspect", "uncertainty_mm", "uncertainty_degrees", *of_angles]
    about_one_axis = np.sqrt(2 / 3)
    outer = about_one_axis / np.cos(np.radians(float(rows[1]["ry_degrees"])))
    assert [float(rows[1][name]) for name in of_angles] == pytest.approx([outer, about_one_axis, outer])
    assert rows[0]["uncertainty_mm"] == "NaN"
    lever = np.linalg.norm([float(rows[1][f"t{axis}_mm"]) for axis in "xyz"])
    assert float(rows[1]["uncertainty_mm"]) == pytest.approx(
        np.hypot(0.5, np.sqrt(2 / 3) * np.radians(lever))
    )
    assert float(rows[1]["uncertainty_degrees"]) == pytest.approx(np.sqrt(2))


def test_a_study_writes_each_trials_calibrations_in_its_own_folder(turned, made, trial):
    (trial / "study.csv").write_text(
        'trial,frames,keep-keys,tolerance,write-calibrations\np.bonetrack,0:1,yes,"2,3",yes\n'
    )
    run("study", "study.csv", "-o", "results", *CPU)
    written = blocks(trial / "results/p/calibrations/cam2.txt")
    np.testing.assert_allclose(
        written["rotation"], blocks(made / "calibration/cam2.txt")["rotation"], atol=1e-9
    )
    assert "Tracking" not in run("study", "study.csv", "-o", "results", *CPU).stderr


def test_poses_are_sound_only_under_their_own_rig(turned):
    assert "; 0 suspect" in run("judge", turned, *CPU).stdout


def test_a_turned_camera_is_said_once_and_its_written_calibrations_are_sound(turned, trial):
    words = ["track", "trial.cfg", "--start", "truth.tra", "-o", "out.tra", "--report", "r.json", *CPU]
    said = run(*words)
    assert said.stderr.count("motion capture") == 1 and "does not hold them" in said.stderr
    assert "Corrected camera" in said.stdout
    assert [one["cause"] for one in json.loads((trial / "r.json").read_text())["findings"]] == ["calibration"]
    assert "does not hold them" not in run(*words, "--write-calibrations", "new").stderr
    shutil.copytree("new", "calibration", dirs_exist_ok=True)
    assert "warning" not in run(*words).stderr
