"""Projects in Python: their tracks, saving side by side, and each workflow against its command."""

import html
import io
import json
import os
import shutil
import signal
import warnings
from concurrent.futures import ThreadPoolExecutor

import bonetrack
import numpy as np
import pytest
from bonetrack import InputError, InputWarning, Project
from motions import poses
from program import errors, info, read_poses, run
from projects import add_notes, add_rig, stored

CPU = ["--backend", "cpu"]
pytestmark = pytest.mark.filterwarnings("error::bonetrack.InputWarning")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("étude")
    run("synth", "-o", made, "--frames", 4, "--size", 330, "--bone-count", 2, "--peak-mm", 1)
    return made


@pytest.fixture
def truth(folder):
    return bonetrack.read_tracks(folder / "truth.tra")


@pytest.fixture
def project(folder, tmp_path):
    file = tmp_path / "p.bonetrack"
    return Project.create(file, from_=folder / "trial.cfg", poses=folder / "truth.tra", frame_rate=100)


@pytest.fixture
def flagged(project):
    add_notes(project.file, {"bone": 1, "frame": 2, "doubt": "looks wrong"})
    return Project.open(project.file)


def moved(track, mm):
    return poses(translation=[mm, 0, 0]) @ track


def pixels_of(trial, point):
    seen = [one.intrinsics @ (one.camera_from_world @ point)[:3] for one in trial.cameras]
    return [pixel[:2] / pixel[2] for pixel in seen]


def test_tracks_are_added_renamed_and_removed(project, truth):
    project.add_track("copy", project.tracks["truth"])
    project.add_track("empty")
    project.rename_track("empty", "mine")
    assert (list(project.tracks), project.current_track) == (["truth", "copy", "mine"], "mine")
    project.remove_track("mine")
    project.current_track = "truth"
    project.save()
    again = Project.open(project.file)
    assert (list(again.tracks), again.current_track, again.frame_rate) == (["truth", "copy"], "truth", 100)
    np.testing.assert_allclose(again.tracks["copy"].poses, truth, atol=1e-9)
    for call in [
        lambda: project.add_track("copy"),
        lambda: project.add_track(""),
        lambda: project.add_track("bad", truth[0]),
        lambda: project.rename_track("copy", "truth"),
        lambda: project.remove_track("gone"),
        lambda: project.remove_track(""),
        lambda: project.import_poses(truth, save_as=""),
    ]:
        with pytest.raises(InputError):
            call()
    assert list(project.tracks) == ["truth", "copy"]


def test_edits_keep_locks_and_the_flags_of_unchanged_poses(flagged, truth):
    flagged.lock(bones=["radius"], frames=(0, 1))
    edited = flagged.tracks["truth"].poses.copy()
    edited[0] = moved(edited[0], 3)
    edited[:, 1] = np.nan
    with pytest.warns(InputWarning, match="1 key stays"):
        flagged.set_poses(edited)
    flagged.set_poses(moved(truth[1:, 3:], 5), bones=["ulna"], first_frame=3)
    track = flagged.tracks["truth"]
    shifts = (track.poses - truth)[:, :, 0, 3]
    np.testing.assert_allclose(shifts, [[0, 0, 3, 3], [0, np.nan, 0, 5]], atol=1e-9)
    assert track.reasons == {(1, 2): "looks wrong"} and track.locked.sum() == 2
    assert track.settings[1, 2] == {"imported": "truth.tra"} and track.settings[1, 1] is None
    with pytest.raises(ValueError, match="read-only"):
        track.poses[0] = 0
    flagged.accept(bones=[1], frames=2)
    flagged.unlock(frames=0)
    flagged.save()
    records = stored(flagged.file)
    assert [place for place, one in records.items() if one.get("locked") or "doubt" in one] == [(0, 1)]


def test_saves_side_by_side_all_count_and_a_conflict_needs_a_winner(project, truth):
    other = Project.open(project.file)
    project.set_poses(moved(truth[:1], 1), bones=[0])
    other.set_poses(moved(truth[1:], 2), bones=[1])
    run("smooth", project.file, "--fill-only", "-o", project.file)
    project.save()
    other.save()
    assert list(other.tracks) == ["truth", "smoothed"]
    np.testing.assert_allclose((other.tracks["truth"].poses - truth)[:, 0, 0, 3], [1, 2])

    project.set_poses(moved(truth[1:], 7), bones=[1], track="truth")
    before = project.file.read_bytes()
    with pytest.raises(bonetrack.ConflictError, match="4 poses of ulna") as caught:
        project.save()
    assert len(caught.value.conflicts) == 1 and project.file.read_bytes() == before
    project.save(prefer="ours")
    other.set_poses(moved(truth[1:], 9), bones=[1], track="truth")
    other.save(prefer="theirs")
    np.testing.assert_allclose((other.tracks["truth"].poses - truth)[:, 0, 0, 3], [1, 7])


def test_no_output_replaces_an_input_or_another_project(project, folder, tmp_path):
    other = shutil.copy(project.file, tmp_path / "other.bonetrack")
    known, volume = folder / "truth.tra", folder / "volumes/ulna.tif"
    before = [file.read_bytes() for file in (other, known, volume, project.file)]
    for call in [
        lambda: project.save(other),
        lambda: project.save(volume, force=True),
        lambda: Project.create(other, from_=folder / "trial.cfg"),
        lambda: project.track(truth=known, report=known),
        lambda: project.write_track(volume),
        lambda: project.joints(output=project.file),
        lambda: project.smooth(poses=known, fill_only=True, residual=known),
        lambda: project.smooth(fill_only=True, save_as="truth"),
        lambda: project.compare(second=known, output=known),
        lambda: project.report(folder / "trial.cfg"),
        lambda: project.render(folder / "cam1"),
        lambda: bonetrack.convert(known, known),
    ]:
        with pytest.raises(InputError):
            call()
    assert [file.read_bytes() for file in (other, known, volume, project.file)] == before
    project.save(other, force=True)
    assert project.file == other


@pytest.mark.parametrize(
    ("call", "name"), [("write_track", "a.tra"), ("export", "a.glb"), ("joints", "a.mot")]
)
def test_a_format_without_flags_warns_and_is_the_command_s(flagged, tmp_path, call, name):
    file = tmp_path / name
    command = run({"write_track": "convert"}.get(call, call), flagged.file, "-o", file)
    wanted = file.read_bytes()
    file.unlink()
    with pytest.warns(InputWarning, match="cannot hold") as caught:
        flagged.joints(output=file) if call == "joints" else getattr(flagged, call)(file)
    assert file.read_bytes() == wanted and f"warning: {caught[0].message}\n" in command.stderr


def test_the_classic_settings_and_the_report_are_the_command_s(project, folder, truth, tmp_path):
    options = {"method": "pso", "particles": 5, "max_epochs": 2, "range": 0.5, "guess": "previous"}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    files = ["--truth", folder / "truth.tra", "--report", tmp_path / "a.json", "-o", tmp_path / "a.tra"]
    run("track", project.file, *CPU, *flags, "--bones", "ulna", "--frames", "1:2", *files)
    options |= {"bones": ["ulna"], "frames": (1, 2)}
    result = project.track(**options, truth=truth, report=tmp_path / "b.json", backend="cpu")
    alone = bonetrack.Tracker(project.trial, backend="cpu").track(truth, **options)
    for found in (result, alone, project.tracks["tracked"]):
        np.testing.assert_allclose(found.poses[1], read_poses(tmp_path / "a.tra")[:, 1], atol=1e-6)
    first, second = (json.loads((tmp_path / name).read_text()) for name in ["a.json", "b.json"])
    assert first["settings"] == second["settings"] == project.tracks["tracked"].settings[1, 1]
    assert first["poses"][0].keys() == second["poses"][0].keys() and result.accuracy.found == 2


def test_hints_start_a_bone_as_they_do_for_the_command(folder, truth, tmp_path):
    project = Project.open(folder / "trial.cfg")
    trial, centre = project.trial, project.trial.bones[1].centre
    places = centre + 10 * np.eye(3)
    marks = [("ulna", 0, place, pixels_of(trial, truth[1, 0] @ [*place, 1])) for place in places]
    options = {"bones": ["ulna"], "frames": (0, 0)}
    texts = [":".join(",".join(map(str, part)) for part in [place, *seen]) for _, _, place, seen in marks]
    flags = [f"--landmark=ulna:0:{text}" for text in texts]
    run("track", project.file, *CPU, *flags, "--bones", "ulna", "--frames", 0, "-o", tmp_path / "a.tra")
    wanted = read_poses(tmp_path / "a.tra")[0, 1]
    assert errors(wanted, truth[1, 0], centre)[0] < 1
    tracker = bonetrack.Tracker(trial, backend="cpu")
    for result in (
        project.track(landmark=marks, backend="cpu", **options),
        tracker.track(landmark=marks, **options),
    ):
        np.testing.assert_allclose(result.poses[1, 0], wanted, atol=1e-9)
    for call in (project.track, tracker.track):
        with pytest.raises(InputError, match="outside"):
            call(point=("ulna", 0, [(5000, 5), None]), **options)


def test_costs_pictures_and_comparisons_are_the_commands(project, folder, truth, tmp_path):
    table = run("cost", project.file, *CPU, "--cost", "ncc", "--background-threshold", 0.5).stdout
    wanted = np.loadtxt(io.StringIO(table), delimiter=",", skiprows=1)[:, 3].reshape(4, 2, 2)
    found = project.cost(cost="ncc", background_threshold=0.5, backend="cpu")
    np.testing.assert_allclose(found, np.where(wanted == 9999, np.inf, wanted).swapaxes(0, 1), atol=1e-5)
    assert np.isinf(project.cost(poses=moved(truth, 9000), frames=0, backend="cpu")[:, 0]).any()

    run("render", project.file, *CPU, "--frames", 1, "--width", 64, "-o", tmp_path / "a")
    assert project.render(tmp_path / "b", frames=1, width=64, backend="cpu") == 1
    name = "overlay_camera1_00001.png"
    assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()
    project.report(tmp_path / "page.html", frames=(0, 1), title="My <knee>", worst=1, backend="cpu")
    page = (tmp_path / "page.html").read_text()
    assert "<knee>" not in page and "My <knee>" in html.unescape(page)

    project.add_track("moved", moved(truth, 1.5))
    change = project.compare(track="truth", second_track="moved", limit_mm=2)["ulna"]
    assert (change.share_within, change.rms_mm) == pytest.approx((1, 1.5))
    np.testing.assert_allclose(change.differences["x_mm"], 1.5)
    assert project.compare(second=folder / "truth.tra")["radius"].axes["x_mm"].bias == pytest.approx(-1.5)


def test_judging_renews_the_flags_and_leaves_the_poses(project, truth):
    project.set_poses(moved(truth[:1, 2:3], 15), bones=[0], first_frame=2)
    before = project.tracks["truth"]
    project.add_track("other")
    result = project.judge(track="truth", backend="cpu")
    after = project.tracks["truth"]
    assert after.suspect[0, 2] and after.reasons == result.reasons and project.current_track == "other"
    assert np.isnan(before.cost).all() and np.isfinite(after.cost).all()
    np.testing.assert_array_equal(after.poses, before.poses)


def test_batch_files_info_and_devices(project, folder, tmp_path):
    start = shutil.copy(folder / "truth.tra", tmp_path)
    project.write_batch(tmp_path / "b.xml", start=start, frames=(1, 1), repeats=2)
    assert bonetrack.info(tmp_path / "b.xml")["trials"][0]["passes"][0]["repeats"] == 2
    with pytest.warns(InputWarning, match="only the last bone"):
        (written,) = bonetrack.run_batch(tmp_path / "b.xml", method="auto", backend="cpu")
    found = written.read_bytes()
    run("batch", tmp_path / "b.xml", "--method", "auto", *CPU)
    assert written.read_bytes() == found
    assert project.info()["tracks"] == bonetrack.info(project.file)["tracks"] == info(project.file)["tracks"]
    assert bonetrack.devices()[-1]["devices"][0]["name"] in run("devices").stdout


def test_tracks_are_within_reach_without_the_videos_or_the_trial(folder, truth, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "own"))
    made = Project.create("p.bonetrack", from_="trial.cfg", poses="truth.tra", names=["1", "0"])
    monkeypatch.chdir(tmp_path)
    made.lock(bones=[0])
    made.save()
    shutil.rmtree("own/cam1")
    with pytest.warns(InputWarning, match="cam1"):
        project = Project.open("own/p.bonetrack")
    assert project.trial is None and project.tracks["truth"].locked.all(axis=1).tolist() == [True, False]
    np.testing.assert_allclose(project.joints(distance=True)["tx_mm"], made.joints()["tx_mm"])
    with pytest.raises(InputError, match="cam1"):
        project.track()

    bonetrack.convert(folder / "truth.tra", "six.tra", layout="six", unit="cm")
    alone = Project.from_poses("six.tra", track_unit="cm")
    joint = alone.joints(proximal_frame=np.eye(4), distal_frame=np.eye(4))
    np.testing.assert_allclose(joint["tx_mm"], bonetrack.joint_motion(*truth)["tx_mm"], atol=1e-5)


def test_a_trial_in_memory_is_tracked_by_threads_and_cannot_be_saved(tmp_path):
    trial, truth = bonetrack.synthetic_trial(frames=3, bones=2, size=220)
    project = Project(trial, frame_rate=100)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda bone: project.track(truth, bones=[bone], backend="cpu"), [0, 1]))
    assert np.isfinite(project.tracks["tracked"].poses).all()
    assert list(project.smooth(cutoff=20)) == project.bone_names and project.current_track == "smoothed"
    with pytest.raises(InputError, match="has none"):
        project.save(tmp_path / "p.bonetrack")


def test_ctrl_c_merges_the_finished_frames():
    trial, truth = bonetrack.synthetic_trial(frames=2000, bones=1, size=220)
    project = Project(trial)
    sent = []

    def interrupt(done, _total):
        if done > 0 and not sent:
            sent.append(done)
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(bonetrack.Interrupted) as caught:
        project.track(truth, progress=interrupt, backend="cpu")
    kept = project.tracks["tracked"].poses
    assert 0 < np.isfinite(kept[0, :, 0, 0]).sum() < 2000
    np.testing.assert_array_equal(kept, caught.value.result.poses)


def test_an_edited_pose_keeps_its_rig_and_a_result_gives_the_cameras(project, truth, tmp_path):
    turn = poses(translation=[2, 0, 0])
    add_rig(project.file, turn, frames=1)
    project = Project.open(project.file)
    project.set_poses(moved(truth[:1, :2], 0.1), bones=[0])
    project.save()
    assert {record["rig"] for record in stored(project.file).values()} == {0}
    with pytest.warns(InputWarning, match="--write-calibrations"):
        project.write_track(tmp_path / "out.tra")
    with pytest.warns(InputWarning, match="holds no timing"):
        project.export(write_calibrations=tmp_path / "cameras")
    assert len(list((tmp_path / "cameras").iterdir())) == 2

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        result = project.judge(tolerance=(3, 4))
        tracker = bonetrack.Tracker(project.trial)
        again = tracker.track(
            result.poses, keep_keys=True, cameras=result.cameras, write_calibrations=tmp_path / "again"
        )
    np.testing.assert_allclose(
        *(
            np.loadtxt((tmp_path / name).read_text().split()[-3:])
            for name in ("again/camera1.txt", "cameras/cam2.txt")
        ),
        atol=1e-9,
    )
    given = project.trial.cameras[1].camera_from_world
    for found in (result, again):
        np.testing.assert_allclose(found.cameras[1].camera_from_world, turn @ given, atol=1e-9)
        assert found.cameras[1].time_offset_frames == 1
    drawn = tracker.poses_to_draw(result, 1)
    np.testing.assert_allclose(given @ drawn[:, :3], turn @ given @ result.poses[:, 1:], atol=1e-9)
    assert np.isnan(drawn[:, 3]).all()
