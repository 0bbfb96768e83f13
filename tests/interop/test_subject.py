"""`bonetrack subject`, and a study of one."""

import json
import os
import shutil
import signal
import subprocess

import nrrd
import numpy as np
import pytest
from program import PROGRAM, errors, info, read_poses, refusal, run, write_poses
from projects import add_notes
from small_limb import make_limb
from studies import wait_until

CPU = ["--backend", "cpu"]


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """Two bones, two calibrations, and the trials hop, run and walk."""
    lab = tmp_path_factory.mktemp("recorded")
    make_limb(lab / "made", frames=9)
    truth = read_poses(lab / "made/truth.tra")
    for index, name in enumerate(["hop", "run", "walk"]):
        for camera in "cam1", "cam2":
            (lab / "recordings" / camera / name).mkdir(parents=True)
            for image in sorted((lab / "made" / camera).iterdir())[:3]:
                shutil.move(image, lab / "recordings" / camera / name)
        write_poses(lab / f"{name}.tra", truth[3 * index : 3 * index + 3])
    return lab


@pytest.fixture
def lab(recorded, tmp_path, monkeypatch):
    folder = shutil.copytree(recorded, tmp_path / "it's étude 1")
    monkeypatch.chdir(folder)
    return folder


CAMERAS = ["--calibration", "made/calibration/cam1.txt", "--calibration", "made/calibration/cam2.txt"]


def subject(*arguments, **options):
    return json.loads(run("subject", "s.subject", "--json", *arguments, **options).stdout)


def content(file):
    return json.loads(file.read_text())


def states(facts=None):
    return {trial["name"]: trial["state"] for trial in (facts or subject())["trials"]}


def make(lab, *arguments):
    words = [line.split() for line in (lab / "made/trial.cfg").read_text().splitlines() if line]
    bones = [f"--bone=made/{line[1]}" for line in words if line[0] == "VolumeFile"]
    sizes = [f"--voxel-size={','.join(line[1:])}" for line in words if line[0] == "VoxelSize"]
    return run("subject", "s.subject", *bones, *sizes, *CAMERAS, "--recordings", "recordings", *arguments)


def study(*arguments, **options):
    result = run("study", "s.subject", "-o", "results", "--json", *CPU, *arguments, **options)
    return {trial["name"]: trial for trial in json.loads(result.stdout)["trials"]}


def test_the_pairing_is_shown_before_it_is_used_and_what_is_left_over_is_named(lab):
    (lab / "recordings/cam1/lone.avi").write_text("x")
    shown = make(lab, "--dry-run", "--cameras", "cam2,cam1", "--drop-trial", "hop")
    assert [line.split() for line in shown.stdout.splitlines()[2:]] == [
        [name, f"cam2/{name}", f"cam1/{name}"] for name in ("run", "walk")
    ]
    assert "lone.avi: its trial has no recording of cam2" in shown.stderr
    assert not list(lab.glob("s[._]*"))

    assert "Added:" in make(lab).stdout
    before = (lab / "s.subject").read_bytes()
    assert "No new trials" in make(lab).stdout
    assert (lab / "s.subject").read_bytes() == before

    # It moves with its data, and each project stands alone.
    moved = lab.rename(lab.with_name("moved"))
    assert states() == dict.fromkeys(["hop", "run", "walk"], "waiting")
    assert info("s.subject") == subject()
    (moved / "s.subject").unlink()
    assert len(info("s_trials/run.bonetrack")["bones"]) == 2


def test_bad_requests_name_their_cause_and_change_nothing(lab):
    assert "s.subject: no such subject" in refusal("subject", "s.subject", "--recordings", "recordings")
    assert "ends in .subject" in refusal("subject", "made/trial.cfg", *CAMERAS)
    make(lab)
    before = {file: file.read_bytes() for file in [lab / "s.subject", *lab.glob("s_trials/*")]}
    for words, cause in {
        "--bone none.nrrd": "none.nrrd",
        "--calibration hop.tra --calibration hop.tra": "hop.tra",
        "--calibration made/calibration/cam1.txt": "for 2 cameras",
        "--names a,a": "name of another bone",
        "--drop-bone 0 --drop-bone 0": "no bones left",
        "--drop-trial jump": "no trial is called",
        "--video recordings/cam1/hop": "goes with --trial",
        "--trial jump --video recordings/cam1/hop": "a video for each",
        "--trial ../jump": "cannot name",
        "--rig friday --mirror 0": "no rig is called",
        "--coordinate-system radius": "femur=inertia",
        "--correction-from hop": "track it first",
        "--track-trials --only hop --report s.subject": "would be lost",
    }.items():
        assert cause in refusal("subject", "s.subject", *words.split()), words
    assert "this is a subject" in refusal("track", "s.subject", "-o", "out.tra")
    assert "would be lost" in refusal("convert", "hop.tra", "-o", "s.subject")
    assert before == {file: file.read_bytes() for file in before}


def test_a_project_becomes_the_first_trial_with_its_tracks(lab):
    videos = ["--video", "recordings/cam1/hop", "--video", "recordings/cam2/hop"]
    run("new", "--from", "made/trial.cfg", *videos, "-o", "first.bonetrack")
    run("convert", "hop.tra", "-o", "first.bonetrack")
    facts = subject("--from", "first.bonetrack", "--recordings", "recordings", "--names", "a,b")
    assert states(facts) == {"first": "done", "run": "waiting", "walk": "waiting"}
    assert [bone["name"] for bone in info("first.bonetrack")["bones"]] == ["a", "b"]


def test_a_corrected_label_map_takes_each_bone_s_poses_along(lab):
    labels = np.zeros((12, 12, 30), np.uint8)
    for value in 1, 2, 3:
        labels[2:10, 2:10, 10 * value - 9 : 10 * value - 1] = value
    geometry = {"space": "left-posterior-superior", "space directions": np.eye(3), "space origin": [0, 0, 0]}

    def write_map(file, values, names):
        fields = {}
        for index, name in enumerate(names):
            fields |= {f"Segment{index}_Name": name, f"Segment{index}_LabelValue": index + 1}
        nrrd.write(file, values, geometry | fields)

    nrrd.write("ct.nrrd", np.where(labels > 0, 900, -1000).astype(np.int16), geometry)
    write_map("first.seg.nrrd", np.where(labels == 3, 0, labels), ["tibia", "talus"])
    subject("--ct", "ct.nrrd", "--labels", "first.seg.nrrd", *CAMERAS, "--recordings", "recordings")
    subject("--coordinate-system", "talus=inertia")
    project = lab / "s_trials/hop.bonetrack"
    run("convert", "hop.tra", "-o", project)
    add_notes(project, {"bone": 1, "frame": 1, "locked": True})
    poses = content(project)["tracks"][0]["poses"]

    # A bone is added, and the labels are numbered anew.
    write_map(
        "second.seg.nrrd", np.choose(labels, [0, 3, 1, 2]).astype(np.uint8), ["talus", "cuboid", "tibia"]
    )
    assert states(subject("--labels", "second.seg.nrrd"))["hop"] == "outdated"
    after = content(project)
    assert [
        (bone["name"], bone["label"]["value"], "coordinate_system" in bone) for bone in after["bones"]
    ] == [
        ("tibia", 3, False),
        ("talus", 1, True),
        ("cuboid", 2, False),
    ]
    assert after["tracks"][0]["poses"] == poses
    notes = after["tracks"][0]["notes"]
    assert len(notes) == 6 and all("label has changed" in note["doubt"] for note in notes)
    assert [(note["bone"], note["frame"]) for note in notes if note.get("locked")] == [(1, 1)]

    # The map had two names the wrong way round, and the next has them as the subject does.
    subject("--names", "talus,tibia,cuboid")
    write_map("third.seg.nrrd", labels, ["talus", "tibia", "cuboid"])
    subject("--labels", "third.seg.nrrd")
    assert [(bone["name"], bone["label"]["value"]) for bone in content(project)["bones"]] == [
        ("talus", 1),
        ("tibia", 2),
        ("cuboid", 3),
    ]
    assert "coordinate_system" in content(project)["bones"][1]


def test_a_corrected_label_map_keeps_the_choice_of_bones_and_knows_them_by_their_voxels(lab):
    labels = np.zeros((12, 12, 40), np.uint8)
    for value in 1, 2, 3, 4:
        labels[2:10, 2:10, 10 * value - 9 : 10 * value - 1] = value
    geometry = {"space": "left-posterior-superior", "space directions": np.eye(3), "space origin": [0, 0, 0]}
    nrrd.write("ct.nrrd", np.where(labels > 0, 900, -1000).astype(np.int16), geometry)

    def corrected(file, values, *arguments):
        nrrd.write(file, np.choose(labels, [0, *values]).astype(np.uint8), geometry)
        said = run("subject", "s.subject", "--labels", file, *arguments).stderr
        bones = content(lab / "s_trials/hop.bonetrack")["bones"]
        return [(bone["name"], bone["label"]["value"], "coordinate_system" in bone) for bone in bones], said

    corrected("a.nrrd", [1, 2, 3, 0], "--ct", "ct.nrrd", *CAMERAS, "--recordings", "recordings")
    subject("--drop-bone", "label3", "--names", "femur,tibia", "--coordinate-system", "femur=inertia")
    run("convert", "hop.tra", "-o", "s_trials/hop.bonetrack")
    poses = content(lab / "s_trials/hop.bonetrack")["tracks"][0]["poses"]

    # The values are exchanged, and a new bone has that of the one that was dropped.
    wanted = [("femur", 2, True), ("tibia", 1, False), ("label3", 3, False)]
    bones, said = corrected("b.nrrd", [2, 1, 4, 3])
    assert bones == wanted and "leaves out label4" in said and "for femur, tibia" in said
    assert content(lab / "s_trials/hop.bonetrack")["tracks"][0]["poses"] == poses
    assert corrected("b.nrrd", [2, 1, 4, 3])[0] == wanted
    assert corrected("c.nrrd", [1, 2, 3, 4], "--ct", "ct.nrrd")[0] == [
        ("femur", 1, True),
        ("tibia", 2, False),
        ("label3", 4, False),
        ("label3_new", 3, False),
    ]

    # A trial that has missed a renumbered map, and then one that hands such a map to the subject.
    subject("--drop-bone", "label3", "--drop-bone", "label3_new", "--drop-trial", "hop")
    corrected("d.nrrd", [2, 1, 3, 4])
    subject("--names", "thigh,shank", "--recordings", "recordings")
    assert corrected("d.nrrd", [2, 1, 3, 4])[0] == [("thigh", 2, True), ("shank", 1, False)]
    assert content(lab / "s_trials/hop.bonetrack")["tracks"][0]["poses"] == poses
    videos = ["--video", "recordings/cam1/run", "--video", "recordings/cam2/run"]
    run("new", "--ct", "ct.nrrd", "--labels", "a.nrrd", *CAMERAS, *videos, "-o", "other.bonetrack")
    subject("--from", "other.bonetrack")
    after = content(lab / "s_trials/hop.bonetrack")
    assert ["coordinate_system" in bone for bone in after["bones"]] == [True, False, False]
    assert after["tracks"][0]["poses"] == poses


def test_a_study_exports_only_the_frames_of_the_videos_and_tells_of_a_trial_that_differs(lab):
    make(lab, "--drop-trial", "hop", "--drop-trial", "walk")
    project = "s_trials/run.bonetrack"
    run("convert", "run.tra", "-o", project)
    for camera in "cam1", "cam2":
        max((lab / "recordings" / camera / "run").iterdir()).unlink()
    run("new", "--from", project, "--frame-rate", "123", "-o", project)
    result = study()["run"]
    assert len(read_poses("results/run/poses.tra")) == 2 and result["poses"] == 4
    assert "differs from the subject in the frame rate" in (lab / "results/summary.csv").read_text()


def test_a_study_fills_the_projects_and_follows_their_review(lab):
    make(lab)
    for image in (lab / "recordings/cam2/hop").iterdir():
        image.write_bytes(image.read_bytes()[:300])
    (lab / "s_trials/walk.bonetrack").unlink()  # It is made anew.
    first = study(status=2)
    assert [trial["state"] for trial in first.values()] == ["failed", "done", "done"]
    assert "cam2/hop" in first["hop"]["message"]
    assert {states()["run"], states()["walk"]} <= {"review", "done"}
    centre = info("s_trials/run.bonetrack")["bones"][0]["centre_mm"]
    mm, degrees = errors(read_poses("results/run/poses.tra")[:, 0], read_poses("run.tra")[:, 0], centre)
    assert mm.max() < 1 and degrees.max() < 2
    assert len(json.loads((lab / "results/run/report.json").read_text())["poses"]) == 6

    # What is corrected in the project is not tracked over.
    subject("--drop-trial", "hop")
    run("convert", "run.tra", "-o", "s_trials/run.bonetrack")
    reviewed = (lab / "s_trials/run.bonetrack").read_bytes()
    assert [trial["state"] for trial in study("--status").values()] == ["changed", "done"]
    assert study()["run"]["state"] == "done"
    assert (lab / "s_trials/run.bonetrack").read_bytes() == reviewed
    assert np.allclose(read_poses("results/run/poses.tra"), read_poses("run.tra"), atol=1e-5)


def test_the_tasks_of_a_job_array_give_the_same_in_any_order_as_a_run_that_was_killed(lab, tmp_path):
    make(lab)
    local = shutil.copytree(lab, tmp_path / "local")
    words = [PROGRAM, "subject", "s.subject", "--track-trials", *CPU]
    with subprocess.Popen(words, cwd=local, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: content(local / "s_trials/hop.bonetrack")["tracks"])
        process.send_signal(signal.SIGKILL)
    assert states(subject(cwd=local))["hop"] in ("review", "done")
    assert "hop: tracked" not in run(*words[1:], cwd=local).stderr

    # This stands in for Slurm, and runs the tasks from the last to the first.
    sbatch = tmp_path / "sbatch"
    sbatch.write_text(
        '#!/bin/sh\nfor last; do :; done\nfor n in 2 1 0; do SLURM_ARRAY_TASK_ID=$n sh "$last" >&2; done\n'
    )
    sbatch.chmod(0o755)
    done = study("--slurm", "--wait", env=os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert [trial["state"] for trial in done.values()] == ["done"] * 3
    for name in done:
        file = f"s_trials/{name}.bonetrack"
        assert (lab / file).read_bytes() == (local / file).read_bytes()
