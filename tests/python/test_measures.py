"""Axes, contact, ligaments, events and ensembles give in Python what their commands give."""

import bonetrack
import numpy as np
import pytest
import trimesh
from bonetrack import Project
from motions import poses
from program import run
from scipy.spatial.transform import Rotation
from shapes import project_of, table


@pytest.fixture
def file(tmp_path):
    swing = Rotation.from_euler("x", 30 * np.sin((np.arange(50)[:, None] - 2.5) * np.pi / 10), degrees=True)
    shapes = {"upper": trimesh.creation.icosphere(3, 10), "lower": trimesh.creation.icosphere(3, 10)}
    return project_of(tmp_path, shapes, poses(translation=(0, 0, 21)), poses(swing))


def assert_same(found, wanted):
    assert ["frame", "time_s", *found] == list(wanted)
    for name, values in found.items():
        np.testing.assert_allclose(values, wanted[name], rtol=1e-6, atol=1e-6)


def test_a_study_goes_from_landmarks_to_an_ensemble(file):
    project = Project.open(file)
    marks = {"a": (0, 0, 0), "b": [[0, 1, 9], [0, -1, 9]], "c": np.array([0.0, 9, 0])}
    made = project.anatomy(bone="lower", landmark=marks, axis=["z=a,b", "y=a,c"], axes_origin="a")
    assert made["axes"][0]["x_axis"] == pytest.approx([1, 0, 0])
    project.anatomy(joint="hinge", proximal="upper", distal="lower")
    project.anatomy(
        ligament="L", origin=("upper", (0, 10, 0)), insertion=("lower", (0, 10, 0)), rest_length=21
    )
    assert {"hinge.rx", "hinge.contact_area", "L.strain"} <= set(project.signals())
    events = project.events(detect="strike", signal="hinge.rx", threshold=0, set={"look": [1.5]})
    assert events == {"look": [1.5], "strike": pytest.approx([2.5, 22.5, 42.5])}
    project.save(file)

    assert_same(project.joints(joint="hinge"), table("joints", file, "--joint", "hinge"))
    assert_same(project.ligaments(), table("ligaments", file))
    contact = project.contact(threshold=2, output=file.with_name("ours.svg"))
    assert_same(contact.columns, table("contact", file, "--threshold", 2))
    assert contact.columns["suspect"].dtype == bool and len(contact.distances(3)) == len(contact.vertices)
    assert np.nanmin(contact.distances(3)) == pytest.approx(1, abs=0.1)
    run("contact", file, "--threshold", 2, "-o", file.with_name("theirs.svg"))
    assert file.with_name("ours.svg").read_text() == file.with_name("theirs.svg").read_text()

    means = bonetrack.ensemble(
        file, start="strike", signal=["hinge.rx"], level="trial", output=file.with_name("a.pdf")
    )
    np.testing.assert_allclose(means["mean"], 30 * np.sin(means["percent"] * np.pi / 50), atol=0.4)
    assert set(means["signal"]) == {"hinge.rx"} and file.with_name("a.pdf").read_bytes().startswith(b"%PDF")


def test_a_refused_change_names_its_cause_and_leaves_the_project(file):
    project = Project.open(file)
    with pytest.raises(bonetrack.InputError, match="not placed yet"):
        project.anatomy(bone=0, guide="knee-femur", side="left", landmark={"hip": (0, 0, 9)})
    with pytest.raises(bonetrack.InputError, match="a row of x, y and z"):
        project.ligaments(origin=(0, np.zeros((3, 4))), insertion=(1, (0, 0, 0)))
    with pytest.raises(bonetrack.InputError, match="no C3D"):
        project.markers()
    assert project.anatomy() == {"axes": [], "joints": [], "ligaments": []}
    assert "knee-femur" in [guide["name"] for guide in bonetrack.guides()]
