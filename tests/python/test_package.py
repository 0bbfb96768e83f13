"""The Python package, against known poses and against the command line."""

import io
import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import bonetrack
import numpy as np
import pytest
import SimpleITK
import trimesh
from motions import columns, poses, random_poses
from program import errors, read_poses, run
from scipy.spatial.transform import Rotation


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("étude")
    run("synth", "-o", made, *["--frames", 4, "--size", 440, "--bone-count", 2, "--peak-mm", 1])
    return made


@pytest.fixture(scope="module")
def trial(folder):
    return bonetrack.load_trial(folder / "trial.cfg")


@pytest.fixture(scope="module")
def truth(folder, trial):
    return bonetrack.read_tracks(folder / "truth.tra", trial)


@pytest.fixture(scope="module")
def tracker(trial):
    return bonetrack.Tracker(trial, backend="cpu")


def test_tracking_gives_the_command_s_poses_and_flags(folder, trial, truth, tracker, tmp_path):
    steps = []
    start = bonetrack.read_tracks(folder / "start.tra")
    result = tracker.track(start, progress=lambda *step: steps.append((threading.current_thread(), *step)))
    assert steps and all(thread is threading.main_thread() and done <= total for thread, done, total in steps)
    mm, degrees = errors(result.poses[0], truth[0], trial.bones[0].centre)
    assert mm.max() < 1 and degrees.max() < 2
    files = ["--start", folder / "start.tra", "-o", tmp_path / "out.tra", "--report", tmp_path / "out.json"]
    run("track", folder / "trial.cfg", "--backend", "cpu", *files)
    bonetrack.write_tracks(tmp_path / "own.tra", result.poses)
    np.testing.assert_allclose(read_poses(tmp_path / "own.tra"), read_poses(tmp_path / "out.tra"), atol=1e-9)
    for pose in json.loads((tmp_path / "out.json").read_text())["poses"]:
        place = pose["bone"], pose["frame"]
        assert (result.suspect[place], result.reasons.get(place, "")) == (pose["suspect"], pose["reason"])
        for name in ["cost", "uncertainty_mm", "uncertainty_degrees"]:
            assert getattr(result, name)[place] == pytest.approx(pose[name], rel=1e-5)


def test_a_trial_from_arrays_renders_and_scores_as_the_one_from_files(folder, trial, truth, tracker):
    cfg = [line.split(maxsplit=1) for line in (folder / "trial.cfg").read_text().splitlines() if " " in line]
    files, sizes = ([value for key, value in cfg if key == wanted] for wanted in ["VolumeFile", "VoxelSize"])
    # Floats in Fortran order with air below 0, as readers of medical images give them.
    volumes = [
        np.asfortranarray(SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(folder / file)), dtype=float)
        for file in files
    ]
    bones = [
        bonetrack.Bone.from_volume(
            name, np.where(voxels == 0, -1000, voxels), voxel_size=np.array(size.split(), float)
        )
        for name, voxels, size in zip("ab", volumes, sizes, strict=True)
    ]
    cameras = [
        bonetrack.Camera.from_frames([one.frame(i) for i in range(4)], one.intrinsics, one.camera_from_world)
        for one in trial.cameras
    ]
    built = bonetrack.Tracker(bonetrack.Trial(cameras, bones), backend="cpu")
    np.testing.assert_allclose(bones[1].centre, trial.bones[1].centre)
    np.testing.assert_allclose(
        built.render("b", 1, truth[1, 2]), tracker.render(1, 1, truth[1, 2]), atol=1e-6
    )
    np.testing.assert_allclose(built.score("a", 2, truth[0]), tracker.score(0, 2, truth[0]), atol=1e-5)
    deep = 257 * np.stack([cameras[0].frame(0)]).astype(np.uint16) + 1
    again = bonetrack.Camera.from_frames(deep.astype(">u2"), cameras[0].intrinsics, np.eye(4))
    np.testing.assert_array_equal(again.frame(0), deep[0])


def test_a_mesh_is_drawn_where_the_camera_projects_it():
    intrinsics = np.array([[1000, 0, 70], [0, 900, 40], [0, 0, 1]])
    camera = bonetrack.Camera.from_frames(np.zeros((1, 100, 160), np.uint8), intrinsics, np.eye(4))
    ball = trimesh.creation.icosphere(radius=10)
    bone = bonetrack.Bone.from_mesh("ball", ball.vertices, ball.faces)
    tracker = bonetrack.Tracker(bonetrack.Trial([camera], [bone]), backend="cpu")
    drr = tracker.render("ball", 0, poses(translation=[20, 5, 500]))
    assert drr.shape == (100, 160)
    np.testing.assert_allclose(np.argwhere(drr > 0.01).mean(axis=0), [49, 110], atol=0.2)
    assert (drr > 0.01).sum() == pytest.approx(np.pi * 20 * 18, rel=0.1)


@pytest.mark.parametrize("cost", ["auto", "gradient", "zncc", "ncc", "sad", "hdist"])
def test_a_batch_has_the_command_s_costs(folder, truth, tracker, cost):
    table = run(
        "cost", folder / "trial.cfg", "--poses", folder / "truth.tra", "--cost", cost, "--backend", "cpu"
    )
    wanted = np.loadtxt(io.StringIO(table.stdout), delimiter=",", skiprows=1)[:, 3].reshape(4, 2, 2)
    for frame in [3, 0]:
        batch = poses(translation=[[0, 0, 0], [2, 2, 2], [0, 5000, 5000]]) @ truth[1, frame]
        found = tracker.score("ulna", frame, batch, cost=cost)
        np.testing.assert_allclose(found[0], wanted[frame, 1], rtol=1e-4, atol=1e-5)
        assert np.isfinite(found[1]).all() and (found[1] != found[0]).all() and np.isinf(found[2]).all()


def test_a_long_batch_keeps_its_order_and_threads_take_turns(truth, tracker):
    batch = poses(translation=np.outer(np.arange(140) - 133, [0.05, 0, 0.05])) @ truth[0, 1]
    found = tracker.score(0, 1, batch)
    assert abs(found.sum(axis=1).argmin() - 133) <= 3
    with ThreadPoolExecutor(4) as pool:
        singles = list(pool.map(lambda pose: tracker.score(0, 1, [pose])[0], batch[::20]))
    np.testing.assert_allclose(singles, found[::20], atol=1e-5)
    assert tracker.score(0, 1, batch[:0]).shape == (0, 2)


def test_ctrl_c_stops_tracking_and_keeps_the_finished_frames():
    trial, truth = bonetrack.synthetic_trial(frames=2000, bones=1, size=220)
    tracker = bonetrack.Tracker(trial, backend="cpu")
    # Only with the lock released can this thread run Python while the other one tracks.
    sent = []

    def interrupt(done, _total):
        if done > 0 and not sent:
            sent.append(done)
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(bonetrack.Interrupted) as caught:
        tracker.track(truth, progress=interrupt)
    assert 0 < np.isfinite(caught.value.result.poses[0, :, 0, 0]).sum() < 2000
    with pytest.raises(ZeroDivisionError):
        tracker.track(truth, progress=lambda *_: 1 / 0)
    assert np.isfinite(tracker.track(truth, frames=(5, 6)).cost[0]).nonzero()[0].tolist() == [5, 6]


def test_the_analysis_is_that_of_the_commands(folder, trial, truth, tmp_path):
    inputs = [folder / "trial.cfg", "--poses", folder / "truth.tra"]
    options = "--proximal-frame inertia --distal-frame inertia --angles zxy --neutral 1 --mirror y"
    table = columns(run("joints", *inputs, *options.split(), "--helical-step", 2, "--distance").stdout)
    radius, ulna = trial.bones
    found = bonetrack.joint_motion(
        *truth,
        proximal_frame=radius.inertia_frame(),
        distal_frame=ulna.inertia_frame(),
        angles="zxy",
        neutral=truth[:, 1],
        mirror="y",
        helical_step=2,
    )
    found["distance_mm"] = bonetrack.surface_distance(radius, truth[0], ulna, truth[1])
    assert ["frame", *found, "suspect", "uncertainty_mm", "uncertainty_degrees"] == list(table)[:-3]
    for name, values in found.items():
        np.testing.assert_allclose(values, table[name], rtol=1e-6, atol=1e-6)

    run("smooth", *inputs, "--frame-rate", 100, "--cutoff", 9, "--order", 3, "-o", tmp_path / "smooth.tra")
    smooth = bonetrack.smooth(truth[1], ulna.centre, frame_rate=100, cutoff=9, order=3)
    np.testing.assert_allclose(smooth, read_poses(tmp_path / "smooth.tra")[:, 1], atol=1e-9)
    gappy = poses(translation=[[0, 0, 0], [np.nan] * 3, [2, 4, 6]])
    np.testing.assert_allclose(bonetrack.fill_gaps(gappy, [0, 0, 0])[1], poses(translation=[1, 2, 3]))
    comparison = bonetrack.compare(
        truth[0], poses(translation=[0, 1.5, 0]) @ truth[0], radius.centre, limit_mm=2
    )
    assert (comparison.frames, comparison.share_within) == (4, 1)
    assert comparison.axes["y_mm"].bias == pytest.approx(1.5)
    frame = bonetrack.landmark_frame([[1, 2, 3], [1, 7, 3], [-4, 9, 3]], "xy")
    np.testing.assert_allclose(
        frame, poses(Rotation.from_euler("z", 90, degrees=True), [1, 2, 3]), atol=1e-12
    )


def test_tracks_in_a_table_are_matched_to_the_trial_by_name(trial, tmp_path):
    track = random_poses(1, 3)
    bonetrack.write_tracks(tmp_path / "one.csv", [track], ["ulna"])
    found = bonetrack.read_tracks(tmp_path / "one.csv", trial)
    np.testing.assert_allclose(found[1, :3], track, atol=1e-9)
    assert found.shape == (2, 4, 4, 4) and np.isnan(found[0]).all() and np.isnan(found[1, 3]).all()


def test_padding_and_unknown_names_give_warnings(trial, tmp_path):
    track = random_poses(1, 4)
    bonetrack.write_tracks(tmp_path / "padded.tra", [track[[0, 1, 1, 1]]])
    with pytest.warns(bonetrack.InputWarning, match="only repeat a neighbour") as caught:
        bonetrack.read_tracks(tmp_path / "padded.tra")
    assert caught[0].filename == __file__
    bonetrack.write_tracks(tmp_path / "others.csv", [track, track], ["femur", "tibia"])
    with pytest.warns(bonetrack.InputWarning, match="femur"):
        bonetrack.read_tracks(tmp_path / "others.csv", trial)


def test_bad_input_is_refused_with_its_cause(folder, trial, truth, tracker, tmp_path):
    cube, images = np.ones((4, 4, 4)), np.zeros((1, 8, 8), np.uint8)
    refusals = {
        "gone.cfg": lambda: bonetrack.load_trial(tmp_path / "gone.cfg"),
        "not 'metal'": lambda: bonetrack.Tracker(trial, backend="metal"),
        "no frame 4": lambda: tracker.score(0, 4, truth[0]),
        "no frame -1": lambda: trial.cameras[0].frame(-1),
        "no camera 2": lambda: tracker.render(0, 2, truth[0, 0]),
        "no bone 2": lambda: tracker.track(truth, bones=[2]),
        "'femur'": lambda: tracker.render("femur", 0, truth[0, 0]),
        "not 'mi'": lambda: tracker.score(0, 0, truth[0], cost="mi"),
        "frame 0: a pose must be a rotation": lambda: tracker.track(truth.mT),
        r"\(bones, frames, 4, 4\)": lambda: tracker.track(truth[0]),
        "frame rate": lambda: bonetrack.smooth(truth[0], [0, 0, 0], frame_rate=trial.frame_rate, cutoff=5),
        "above 0": lambda: bonetrack.Bone.from_volume("a", 0 * cube, voxel_size=[1, 1, 1]),
        "a voxel must be": lambda: bonetrack.Bone.from_volume(
            "a", cube, bone_from_voxel=np.diag([1, 0, 1, 1])
        ),
        "indices from 0 to 2": lambda: bonetrack.Bone.from_mesh("a", np.eye(3), [[1, 2, 3]]),
        "uint8 or uint16": lambda: bonetrack.Camera.from_frames(cube, np.eye(3), np.eye(4)),
        "intrinsics must be": lambda: bonetrack.Camera.from_frames(images, np.ones((3, 3)), np.eye(4)),
        "name of a trial": lambda: bonetrack.write_tracks(folder / "trial.cfg", truth),
    }
    for cause, call in refusals.items():
        with pytest.raises(bonetrack.InputError, match=cause):
            call()
    with pytest.raises(bonetrack.DeviceError):
        bonetrack.Tracker(trial, backend="cuda", device=99)
    with pytest.warns(bonetrack.InputWarning, match="unlikely"):
        bonetrack.load_trial(folder / "trial.cfg", calibration_unit="cm")


def test_the_package_loads_no_qt():
    script = "import bonetrack; print(open('/proc/self/maps').read())"
    libraries = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert "_core" in libraries and "libQt" not in libraries


def test_threads_may_make_the_first_call_to_the_devices_together():
    script = """
import threading, time, bonetrack
for _ in range(3):
    threading.Thread(target=bonetrack.devices).start()
    time.sleep(0.005)
"""
    for _ in range(4):
        assert subprocess.run([sys.executable, "-c", script]).returncode == 0
