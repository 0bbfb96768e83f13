"""new, convert, info and batch, and tracking from the files that labs have."""

import json
import subprocess

import numpy as np
import pytest
import tifffile
from program import check_tracked, costs, info, read_poses, refusal, run, write_poses

BATCH = """<Batch>
  <GPUDevice Platform="3" Device="1"/>
  <Trial>D:\\lab\\trial.cfg</Trial>
  <TrackingData Matrix="0" Rows="0" Commas="0" cm="1" rad="1" interpolate="0">
    D:\\lab\\track_data.cfg
  </TrackingData>
  <TrackingOptions Start="3" End="1" Guess="1" Iterations="1"/>
</Batch>
"""
SIX_OUT = ["--layout", "six", "--separator", "space", "--unit", "cm", "--angles", "radians"]
SIX_IN = ["--track-unit", "cm", "--track-angles", "radians"]


def test_a_batch_from_another_computer_tracks_its_last_bone_backwards(trial):
    start = read_poses(trial / "truth.tra")
    start[:4] = np.nan
    run("convert", write_poses(trial / "key.tra", start), "-o", trial / "track_data.cfg", *SIX_OUT)
    for camera in ("cam1", "cam2"):
        (trial / f"{camera}.vie").write_text((trial / "edges.vie").read_text())
    (trial / "BATCH.XML").write_text(BATCH, encoding="utf-16", newline="\r\n")

    assert "only the last bone" in run(trial / "BATCH.XML", "--backend", "cpu").stderr
    assert np.loadtxt(trial / "track_data_tracked.tra").shape == (5, 12)
    run("convert", trial / "track_data_tracked.tra", *SIX_IN, "-o", trial / "out.tra")
    found = read_poses(trial / "out.tra")
    check_tracked(trial, found, [1, 2, 3], 1, "pso")
    np.testing.assert_allclose(found[:, 0], start[:, 0], atol=1e-9)
    assert np.isnan(found[0]).all()

    (trial / "BATCH.XML").write_text(BATCH.replace('Start="3"', 'Start="5"'))
    assert "frames 5 to 1, and the trial has 0 to 4" in run("batch", trial / "BATCH.XML", status=2).stderr


@pytest.mark.parametrize("method", ["auto", "simplex"])
def test_a_written_batch_runs_with_other_bones_and_methods(trial, method):
    options = [
        "--start",
        trial / "start.tra",
        "--frames",
        "0:1",
        "--guess",
        "previous",
        "--filters",
        trial / "edges.vie",
    ]
    run("batch", trial / "b.xml", "--create", trial / "trial.cfg", *options)
    assert info(trial / "b.xml")["trials"][0]["passes"] == [{"frames": [0, 1], "guess": 1, "repeats": 1}]
    assert info(trial / "cam2.vie") == info(trial / "edges.vie")
    run("batch", trial / "b.xml", "--bones", "0", "--method", method, "--backend", "cpu")
    found = read_poses(trial / "start_tracked.tra")
    check_tracked(trial, found, [0, 1], 0, method)
    assert np.isnan(found[1, 1]).all()


def test_tracks_are_split_joined_and_taken_through_xmalabs_table(trial):
    truth = read_poses(trial / "truth.tra")
    for bone, name in enumerate(("radius", "ulna")):
        run(
            "convert",
            trial / "truth.tra",
            "--bones",
            bone,
            "--layout",
            "columns",
            "-o",
            trial / f"{name}.tra",
        )
    run("convert", trial / "radius.tra", trial / "ulna.tra", "--unit", "cm", "-o", trial / "bodies.csv")
    table = np.genfromtxt(trial / "bodies.csv", delimiter=",", names=True)
    assert list(table["Frame"]) == [1, 2, 3, 4, 5]
    np.testing.assert_allclose(
        [10 * table["ulna_TY"], table["radius_R12"]], [truth[:, 1, 1, 3], truth[:, 0, 1, 0]]
    )
    run("convert", trial / "bodies.csv", "--track-unit", "cm", "-o", trial / "back.tra")
    np.testing.assert_allclose(read_poses(trial / "back.tra"), truth, atol=1e-9)
    run("convert", trial / "truth.tra", "-o", trial / "six.tra", *SIX_OUT)
    assert "--track-angles radians" in run("info", trial / "six.tra").stderr


def test_a_project_gathers_tracks_and_outlives_its_videos(trial):
    project = trial / "p.bonetrack"
    run("new", "--from", trial / "trial.cfg", "--poses", trial / "start.tra", "--names", "a,b", "-o", project)
    assert "--force" in refusal("new", "--from", trial / "trial.cfg", "-o", project)
    run("convert", trial / "truth.tra", "-o", project, "--save-as", "beads")
    run("track", project, "--track", "start", "--bones", "b", "--backend", "cpu", "-o", project)
    tracks = json.loads(project.read_text())["tracks"]
    assert [track["name"] for track in tracks] == ["start", "beads", "tracked"]
    assert tracks[2]["settings"][tracks[2]["poses"][-1]["settings"]]["method"] == "auto"

    (trial / "archive").mkdir()
    (trial / "cam1").rename(trial / "archive/cam1")
    assert len(info(project)["tracks"]) == 3 and "--relink" in run("info", project).stderr
    assert "--relink" in refusal("cost", project)
    run("convert", project, "-o", trial / "out.tra")
    run("new", "--from", project, "--relink", trial / "archive", "-o", project)
    np.testing.assert_allclose(
        costs(project, "--track", "beads"), costs(project, "--poses", trial / "truth.tra")
    )
    (trial / "archive/cam1").rename(trial / "cam1")
    check_tracked(trial, read_poses(trial / "out.tra"), range(5), 1)


def test_mirrored_late_and_stacked_recordings_in_cm_cost_as_the_clean_ones(trial):
    def record(camera, *options):
        command = ["ffmpeg", "-v", "error", "-framerate", "500", "-i", f"{camera}/%06d.tif", *options]
        subprocess.run(command, cwd=trial, check=True)

    record("cam1", "-vf", "hflip", "-c:v", "ffv1", "mirrored.avi")
    record("cam2", "-vf", "tpad=start=2", "-f", "rawvideo", "-pix_fmt", "gray", "late")
    tifffile.imwrite(trial / "late.tif", np.fromfile(trial / "late", np.uint8).reshape(7, -1, 440))
    wanted = costs(trial / "trial.cfg", "--poses", trial / "truth.tra")
    for file in (trial / "calibration").iterdir():
        head, translation = file.read_text().split("translation")
        file.write_text(head + "translation\n" + "".join(f"{float(mm) / 10}\n" for mm in translation.split()))
    cfg = trial / "trial.cfg"
    cfg.write_text(
        cfg.read_text().replace("Dir cam1", "Dir mirrored.avi").replace("Dir cam2", "Dir late.tif")
    )
    assert "--calibration-unit cm" in run("info", cfg).stderr

    options = ["--mirror", "0", "--frame-offset", "0", "--frame-offset", "2", "--calibration-unit", "cm"]
    run("new", "--from", cfg, *options, "-o", trial / "p.bonetrack")
    assert info(trial / "p.bonetrack")["frames_per_second"] == 500
    np.testing.assert_allclose(
        costs(trial / "p.bonetrack", "--poses", trial / "truth.tra"), wanted, atol=1e-5
    )


@pytest.mark.parametrize(("method", "start"), [("auto", "start.tra"), ("simplex", "truth.tra")])
def test_a_corrupt_frame_is_flagged_and_the_rest_is_tracked(trial, method, start):
    damaged = trial / "cam2/000002.tif"
    damaged.write_bytes(damaged.read_bytes()[:3000])
    options = ["--start", trial / start, "--method", method, "--filters", trial / "edges.vie"]
    options += ["--bones", "0", "--backend", "cpu", "--report", trial / "report.json"]
    result = run("track", trial / "trial.cfg", *options, "-o", trial / "out.tra")
    assert "000002.tif" in result.stdout + result.stderr
    assert json.loads((trial / "report.json").read_text())["poses"][2]["suspect"]
    check_tracked(trial, read_poses(trial / "out.tra"), [0, 1, 3, 4], 0, method)


@pytest.mark.parametrize(
    "remark, doubted",
    [
        ("# Euler XYZ", True),
        ("# rotation order: Z-X-Y", True),
        ("Knee 3, YXZ", True),
        ("# Euler ZYX", False),
        ("# position xyz, angles zyx", False),
        ("# order: x y z yaw pitch roll", False),
    ],
)
def test_a_remark_on_another_sequence_of_rotations_gets_a_warning(tmp_path, remark, doubted):
    (tmp_path / "in.tra").write_text(f"{remark}\n1,2,3,10,20,30\n")
    warnings = run("convert", tmp_path / "in.tra", "-o", tmp_path / "out.tra").stderr
    assert ("another sequence of rotations" in warnings) == doubted


def test_a_unit_that_is_joined_to_its_axis_counts(tmp_path):
    (tmp_path / "in.tra").write_text("xcm,ycm,zcm,yaw,pitch,roll\n1,2,3,10,20,30\n")
    run("convert", tmp_path / "in.tra", "-o", tmp_path / "out.tra")
    assert list(read_poses(tmp_path / "out.tra")[0, 0, :3, 3]) == [10, 20, 30]


def test_a_track_that_was_saved_with_no_name_gets_one(trial):
    project = trial / "old.bonetrack"
    run("new", "--from", trial / "trial.cfg", "--poses", trial / "truth.tra", "-o", project)
    run("convert", trial / "start.tra", "-o", project, "--save-as", "unnamed")
    content = json.loads(project.read_text())
    content["tracks"][0]["name"] = content["current_track"] = ""
    project.write_text(json.dumps(content))
    for choice in ([], ["--track", "unnamed 2"]):
        assert "now called 'unnamed 2'" in run("convert", project, *choice, "-o", trial / "out.tra").stderr
        np.testing.assert_allclose(read_poses(trial / "out.tra"), read_poses(trial / "truth.tra"), atol=1e-6)


def test_synth_warns_of_its_poses_and_matches_bodies_by_name(trial):
    names = [bone["name"] for bone in info(trial / "trial.cfg")["bones"]]
    table = trial / "bodies.csv"
    order = ["--names", ",".join(names), "--bones", ",".join(reversed(names))]
    run("convert", trial / "start.tra", *order, "--unit", "cm", "-o", table)
    table.write_text("# lengths in cm\n" + table.read_text())
    options = ["--from", trial / "trial.cfg", "--frames", 2, "--size", 64, "--without", "all"]
    assert "read in cm" in run("synth", *options, "--poses", table, "-o", trial / "named").stderr
    run("synth", *options, "--poses", trial / "start.tra", "-o", trial / "plain")
    np.testing.assert_allclose(
        read_poses(trial / "named/truth.tra"), read_poses(trial / "plain/truth.tra"), atol=1e-3
    )


def test_info_tells_each_kind_of_file(trial):
    (trial / "cam_LUT.csv").write_text("0,1\n0,0\n")
    (trial / "track_data.cfg").write_text((trial / "truth.tra").read_text())
    kinds = {
        "trial.cfg": "trial",
        "cam1": "images",
        "calibration/cam1.txt": "calibration",
        "edges.vie": "filters",
        "track_data.cfg": "track",
        "cam_LUT.csv": "lookup table",
    }
    assert {name: info(trial / name)["kind"] for name in kinds} == kinds
    assert "absent.tra: no such file" in refusal("info", trial / "absent.tra")
