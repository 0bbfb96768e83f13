"""The second promise: what a release stored opens whole. The window's part is in tests/ui/window."""

import html
import json
from pathlib import Path

import numpy as np
import pytest
from lab import RELEASE, bonetrack, copy_files
from layouts import missing

PROJECTS = sorted(str(file.relative_to(RELEASE / "files")) for file in RELEASE.glob("files/*.bonetrack"))
PROJECTS += [str(file.relative_to(RELEASE / "files")) for file in RELEASE.glob("files/data/**/*.bonetrack")]


@pytest.fixture
def files(tmp_path):
    return copy_files(tmp_path)


def content_of(file):
    """A project without what a writer is free to choose: its version, and the order within a track."""
    project = json.loads(file.read_text())
    del project["version"]
    for track in project["tracks"]:
        settings = track.pop("settings")
        for pose in track["poses"]:
            if "settings" in pose:
                pose["settings"] = settings[pose["settings"]]
        for part in ["poses", "notes"]:
            track[part] = {f"bone {one['bone']}, frame {one['frame']}": one for one in track.get(part, [])}
    return project


def marks_of(project):
    """Nothing of these may be added either."""
    return [
        (
            set(track["poses"]),
            {place for place, note in track["notes"].items() if note.get("locked")},
            {place for place, note in track["notes"].items() if note.get("doubt")},
        )
        for track in project["tracks"]
    ]


def check_whole(released, saved):
    assert not list(missing(released, saved, tolerance=1e-9))
    assert marks_of(saved) == marks_of(released)


@pytest.mark.parametrize("name", PROJECTS)
def test_a_project_is_whole_after_it_is_saved_again(name, files):
    project, released = files / name, content_of(files / name)
    copy = project.with_name("copy.bonetrack")
    bonetrack("new", "--from", project, "-o", copy)
    check_whole(released, content_of(copy))
    bonetrack("new", "--from", copy, "-o", copy)
    check_whole(released, content_of(copy))


@pytest.mark.parametrize("name", PROJECTS)
def test_a_project_is_whole_after_a_track_is_added(name, files):
    project, released = files / name, content_of(files / name)
    bonetrack("convert", project, "-o", files / "current.tra")
    bonetrack("convert", files / "current.tra", "-o", project, "--save-as", "added")
    saved = content_of(project)
    assert saved["tracks"].pop()["name"] == "added"
    check_whole(released | {"current_track": None}, saved)


@pytest.mark.parametrize("name", PROJECTS)
def test_each_named_track_gives_its_poses(name, files):
    for track in content_of(files / name)["tracks"]:
        bonetrack("convert", files / name, "--track", track["name"], "-o", files / "out.tra")
        table = np.loadtxt(files / "out.tra", delimiter=",", ndmin=2)
        poses = table.reshape(len(table), -1, 16)
        assert np.isfinite(poses).all(axis=-1).sum() == len(track["poses"])
        for pose in track["poses"].values():
            assert poses[pose["frame"], pose["bone"]] == pytest.approx(pose["matrix"], abs=1e-6)


def study(files, *flags):
    words = ["study", files / "study/trials.csv", "-o", files / "study/results", "--json", *flags]
    return json.loads(bonetrack(*words))["trials"]


def test_a_finished_study_is_done_and_is_not_tracked_again(files):
    results = files / "study/results"
    outputs = [file for name in ["poses.tra", "report.json", "log.txt"] for file in results.glob(f"*/{name}")]
    before = [(file.read_bytes(), file.stat().st_mtime_ns) for file in outputs]
    records = {file.parent.name: json.loads(file.read_text()) for file in results.glob("*/state.json")}
    summary = (results / "summary.csv").read_text().splitlines()
    assert records

    for flags in [["--status"], ["--backend", "cpu"]]:
        trials = {trial["name"]: trial for trial in study(files, *flags)}
        assert trials.keys() == records.keys()
        for name, record in records.items():
            kept = {key: record[key] for key in ["poses", "suspect_poses", "review"]} | {"state": "done"}
            assert not list(missing(kept, trials[name], tolerance=0))
    assert [(file.read_bytes(), file.stat().st_mtime_ns) for file in outputs] == before
    for old, new in zip(summary, (results / "summary.csv").read_text().splitlines(), strict=True):
        assert new.startswith(old)


def test_a_finished_study_still_notices_a_changed_input(files):
    with (files / "trial/start.tra").open("a") as start:
        start.write("\n")
    assert {trial["state"] for trial in study(files, "--status")} == {"changed"}


def test_a_studys_report_still_makes_a_page(files):
    trial = next(trial for trial in study(files, "--status") if trial["review"])
    poses, report = (Path(trial["folder"], name) for name in ["poses.tra", "report.json"])
    page = files / "page.html"
    bonetrack(
        "report", trial["trial"], "--poses", poses, "--track-report", report, "--backend", "cpu", "-o", page
    )
    assert json.loads(report.read_text())["review"][0]["reason"] in html.unescape(page.read_text())
