"""Subjects in Python, against the command."""

import json
import shutil

import pytest
from bonetrack import InputError, InputWarning, Subject, read_tracks
from program import errors, run
from small_limb import make_limb

pytestmark = pytest.mark.filterwarnings("error::bonetrack.InputWarning")


@pytest.fixture
def subject(tmp_path):
    make_limb(tmp_path, frames=3)
    for name in "bad", "walk":
        shutil.copytree(tmp_path / "cam1", tmp_path / "day" / f"{name}_ap")
        shutil.copytree(tmp_path / "cam2", tmp_path / "day" / f"{name}_lat")
    return Subject.create(tmp_path / "s.subject", from_=tmp_path / "trial.cfg", names=["a", "b"])


def test_a_folder_is_paired_tracked_and_reviewed(subject, tmp_path):
    with pytest.warns(InputWarning) as caught:
        assert len(subject.change(recordings=tmp_path / "day")["unpaired"]) == 4
    assert "--cameras ap,lat" in str(caught[-1].message)
    added = subject.change(recordings=tmp_path / "day", cameras=["ap", "lat"], drop_trial="trial")
    assert [trial["name"] for trial in added["paired"]] == list(subject.trials) == ["bad", "walk"]

    shutil.rmtree(tmp_path / "day/bad_lat")
    with pytest.warns(InputWarning, match="bad has failed.*bad_lat"):
        trials = subject.track(backend="cpu")
    assert trials["bad"]["state"] == "failed" and trials["walk"]["poses"] == 6

    project = subject.project("walk")
    centre = project.info()["bones"][0]["centre_mm"]
    mm, degrees = errors(project.tracks["tracked"].poses[0], read_tracks(tmp_path / "truth.tra")[0], centre)
    assert mm.max() < 1 and degrees.max() < 2
    project.accept()
    project.save()
    subject.change(arrangement_from="walk", coordinate_system=["a=inertia", "b=inertia"])
    assert subject.trials["walk"]["state"] == "done"
    assert all(bone["has_arrangement"] and bone["has_coordinate_system"] for bone in subject.info()["bones"])
    assert Subject(subject.file).info() == json.loads(run("subject", subject.file, "--json").stdout)


def test_what_is_not_there_or_would_be_lost_is_refused(subject, tmp_path):
    assert subject.bone_names == ["a", "b"]
    with pytest.raises(InputError, match="it exists"):
        Subject.create(subject.file, from_=tmp_path / "trial.cfg")
    with pytest.raises(InputError, match=r"other\.subject"):
        Subject(tmp_path / "other.subject")
    with pytest.raises(InputError, match="no trial is called"):
        subject.project("hop")
    with pytest.raises(InputError, match="no trial is called"):
        subject.track(only="hop")
