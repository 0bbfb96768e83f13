"""Anatomical axes and named joints, on shapes and motions with known answers."""

import json

import numpy as np
import pytest
import trimesh
from motions import about, poses, random_poses, stacked
from program import refusal, run
from projects import FLAG, add_notes
from scipy.spatial.transform import Rotation
from shapes import as_text, blocks, project_of, stored_axes, table

# The landmarks of a right limb that stands in the anatomical position, as (right, forwards, up).
STANDING = {
    "knee-femur": {"medial": (-9, -8, 0), "lateral": (9, -8, 1), "notch": (0, 0, 0), "hip": (0, 0, 30)},
    "knee-tibia": {"medial": (-9, 0, 0), "lateral": (9, 0, -1), "eminence": (0, 0, 0), "ankle": (0, 0, -30)},
    "ankle-tibia": {"MM": (-9, 0, 0), "LM": (9, 0, 0), "IC": (2, 0, 30)},
    "wrist-radius": {"ridge": (0, 0, -15), "head": (0, 0, 15), "notch": (-6, 0, -14), "styloid": (9, 0, -18)},
    "wrist-metacarpal": {"radial": (4, 0, -15), "ulnar": (-4, 0, -15), "base": (0, 0, 15)},
    "shoulder-scapula": {"AA": (0, 0, 0), "TS": (-15, 0, 0), "AI": (-12, 0, -20)},
    "spine-vertebra": {"upper": (0, 0, 9), "lower": (0, 0, -9), "left": (-8, -9, 2), "right": (8, -9, 2)},
}
ISB = poses(Rotation.from_matrix([[0, 0, 1], [1, 0, 0], [0, 1, 0]]))
MIRROR = np.diag([-1, 1, 1, 1])


def landmark_options(landmarks, matrix):
    return [
        word
        for name, point in landmarks.items()
        for word in ("--landmark", f"{name}={as_text((matrix @ [*point, 1])[:3])}")
    ]


def turned(seed):
    return poses(Rotation.random(rng=seed), (1, -2, 3))


@pytest.fixture
def still(tmp_path):
    return project_of(tmp_path, blocks(), random_poses(1, 2), random_poses(2, 2))


@pytest.mark.parametrize("side", ["right", "left"])
@pytest.mark.parametrize("guide", STANDING)
def test_a_guide_s_axes_point_the_same_ways_in_the_body_on_both_sides(still, guide, side):
    scan = turned(3)
    is_mirrored = side == "left" and guide != "spine-vertebra"
    options = landmark_options(STANDING[guide], scan @ MIRROR if is_mirrored else scan)
    found = stored_axes(still, "upper", "--guide", guide, "--side", side, *options)
    np.testing.assert_allclose(found, scan if guide.startswith("knee") else scan @ ISB, atol=1e-5)


def test_every_guide_cites_its_source_and_needs_a_side(still):
    guides = json.loads(run("anatomy", "--guides", "--json").stdout)["guides"]
    assert {guide["name"].split("-")[0] for guide in guides} == {
        "knee",
        "ankle",
        "wrist",
        "shoulder",
        "spine",
    }
    assert all("J Biomech" in guide["source"] for guide in guides)
    assert "--side" in refusal("anatomy", still, "--bone", "upper", "--guide", "knee-femur")
    message = refusal("anatomy", still, "--bone", "upper", "--guide", "knee-femur", "--side", "left")
    assert "is not placed yet" in message


def test_spheres_and_cylinders_are_fitted_to_parts_of_them(still):
    random = np.random.default_rng(4)
    cap = random.normal([0, 0, 2], 1, (60, 3))
    cap = [2, -3, 4] + 11 * cap / np.linalg.norm(cap, axis=1, keepdims=True)
    arc, along = random.uniform(0, 2, 80), np.linspace(-12, 12, 80)
    scan = turned(5)
    trough = np.column_stack([along, 9 * np.cos(arc), 9 * np.sin(arc), np.ones(80)]) @ scan[:3].T
    options = ["--landmark", f"head={as_text(cap)}", "--landmark", f"trochlea={as_text(trough)}"]
    options += ["--axis", "x=cylinder.trochlea", "--axis", "z=bone.z", "--axes-origin", "sphere.head"]
    facts = json.loads(run("anatomy", still, "--bone", "upper", *options, "--json").stdout)
    radii = {fit["name"]: fit["radius_mm"] for fit in facts["fits"]}
    assert radii == pytest.approx({"sphere.head": 11, "cylinder.trochlea": 9}, abs=1e-5)
    np.testing.assert_allclose(facts["axes"][0]["origin_mm"], [2, -3, 4], atol=1e-5)
    np.testing.assert_allclose(facts["axes"][0]["x_axis"], scan[:3, 0], atol=1e-5)


def test_the_mean_helical_axis_of_a_hinge_is_its_pin_whatever_a_suspect_pose_says(tmp_path):
    pin, point = np.array([2, -1, 2]) / 3, np.array([5.0, 10, 0])
    swing = about(point, Rotation.from_rotvec(np.outer(np.linspace(0, 70, 20), pin), degrees=True), point)
    swing[7] = random_poses(6)
    world = random_poses(7, 20)
    file = project_of(tmp_path, blocks(), world, world @ swing)
    add_notes(file, {"bone": 1, "frame": 7, "doubt": FLAG})
    options = [
        "--axis",
        "x=helical",
        "--axis",
        "z=bone.z",
        "--axes-origin",
        "helical",
        "--reference",
        "upper",
    ]
    axes = stored_axes(file, "lower", *options)
    np.testing.assert_allclose(axes[:3, 0], pin, atol=1e-5)
    np.testing.assert_allclose(np.cross(axes[:3, 3] - point, pin), 0, atol=1e-4)


def knee_project(folder, motion, side):
    """Its bones lay anyhow in their scans, and tumble through the world."""
    scans, world = [turned(8), turned(9)], random_poses(10, len(motion))
    mirror = MIRROR if side == "left" else np.eye(4)
    tracks = [world @ np.linalg.inv(scans[0]), world @ mirror @ motion @ mirror @ np.linalg.inv(scans[1])]
    file = project_of(folder, blocks(), *tracks)
    for bone, guide, scan in zip(["upper", "lower"], ["knee-femur", "knee-tibia"], scans, strict=True):
        stored_axes(
            file, bone, "--guide", guide, "--side", side, *landmark_options(STANDING[guide], scan @ mirror)
        )
    run("anatomy", file, "--joint", "knee", "--proximal", "upper", "--distal", "lower")
    return file


@pytest.mark.parametrize("side", ["right", "left"])
def test_a_stored_knee_gives_the_same_clinical_angles_on_both_sides(tmp_path, side):
    angles = np.linspace([0, -2, -10], [100, 5, 15], 12)
    motion = poses(Rotation.from_euler("XYZ", angles * [-1, 1, -1], degrees=True))
    result = run("joints", knee_project(tmp_path, motion, side), "--joint", "knee", "--json")
    names = ["flexion_degrees", "adduction_degrees", "external_rotation_degrees"]
    np.testing.assert_allclose(stacked(json.loads(result.stdout), *names), angles, atol=1e-5)
    assert "warning" not in result.stderr


def test_an_implausible_knee_gets_a_warning(tmp_path):
    motion = poses(Rotation.from_euler("y", np.linspace(0, 65, 9)[:, None], degrees=True))
    message = run("joints", knee_project(tmp_path, motion, "right"), "--joint", "knee").stderr
    assert "adduction reaches 65 degrees, which is implausible for a knee" in message


# Each turns the distal bone of a right limb by 20 degrees about an axis of the body.
RIGHT, FORWARDS, UP = np.eye(3)


@pytest.mark.parametrize(
    ("angles", "axis", "column"),
    [
        ("ankle", RIGHT, "dorsiflexion"),  # The toes rise.
        ("ankle", FORWARDS, "inversion"),  # The sole turns to the left.
        ("ankle", UP, "internal_rotation"),  # The toes turn to the left.
        ("wrist", RIGHT, "flexion"),  # The hanging hand swings forwards, the way that its palm faces.
        ("wrist", FORWARDS, "ulnar_deviation"),
        ("wrist", UP, "pronation"),
        ("spine", RIGHT, "flexion"),  # The lower vertebra swings forwards.
        ("spine", FORWARDS, "left_bending"),
        ("spine", UP, "right_rotation"),
        ("shoulder", -FORWARDS, "elevation"),  # The hanging arm swings out to the right.
    ],
)
def test_clinical_angles_have_the_signs_of_their_names(tmp_path, angles, axis, column):
    motion = poses(Rotation.from_rotvec([20 * axis], degrees=True))
    file = project_of(tmp_path, blocks(), ISB[None], motion @ ISB)
    found = table("joints", file, "--angles", angles)
    values = {name: found[name][0] for name in list(found) if name.endswith("degrees") and "unc" not in name}
    assert values == pytest.approx(dict.fromkeys(values, 0) | {f"{column}_degrees": 20}, abs=1e-6)


def test_anatomy_follows_its_bones_into_a_changed_project_and_a_refusal_changes_nothing(tmp_path):
    file = knee_project(tmp_path, random_poses(11, 2), "left")
    run("anatomy", file, "--ligament", "ACL", "--origin", "upper=1,2,3", "--insertion", "lower=0,0,9")
    saved, listed = file.read_bytes(), run("anatomy", file).stdout
    assert "no joint or ligament is called 'hip'" in refusal("anatomy", file, "--remove", "hip")
    assert file.read_bytes() == saved
    run("new", "--from", file, "--names", "femur,tibia", "-o", tmp_path / "named.bonetrack")
    renamed = run("anatomy", tmp_path / "named.bonetrack").stdout
    assert renamed.split() == listed.replace("upper", "femur").replace("lower", "tibia").split()
    run("anatomy", file, "--remove", "knee")
    assert "knee" in refusal("joints", file, "--joint", "knee")


def test_a_reference_s_axes_are_copied_in_the_neutral_frame(tmp_path):
    shapes = {"upper": trimesh.creation.box((40, 40, 80)), "lower": trimesh.creation.icosphere(2, 20)}
    file = project_of(tmp_path, shapes, random_poses(12, 3), random_poses(13, 3))
    options = landmark_options(STANDING["ankle-tibia"], turned(14))
    stored_axes(file, "upper", "--guide", "ankle-tibia", "--side", "left", *options)
    stored_axes(file, "lower", "--guide", "ankle-calcaneus", "--reference", "upper", "--neutral", 1)
    run("anatomy", file, "--joint", "ankle", "--proximal", "upper", "--distal", "lower")
    found = table("joints", file, "--joint", "ankle")
    np.testing.assert_allclose(
        stacked(found, "dorsiflexion_degrees", "inversion_degrees", "lateral_mm")[1], 0, atol=1e-6
    )


def test_guides_that_are_swapped_or_lettered_apart_and_stale_copies_do_not_pass_unseen(tmp_path):
    file = project_of(tmp_path, blocks(), poses()[None], poses())
    for bone, guide in {"upper": "knee-tibia", "lower": "knee-femur"}.items():
        stored_axes(
            file, bone, "--guide", guide, "--side", "right", *landmark_options(STANDING[guide], poses())
        )
    result = run("joints", file)
    assert "its guide, knee-tibia, is that of the distal one" in result.stderr and "flexion" in result.stdout
    stored_axes(
        file,
        "lower",
        "--guide",
        "ankle-tibia",
        "--side",
        "right",
        *landmark_options(STANDING["ankle-tibia"], poses()),
    )
    np.testing.assert_allclose(
        stacked(table("joints", file), "rx_degrees", "ry_degrees", "rz_degrees"), 0, atol=1e-6
    )
    stored_axes(file, "upper", "--guide", "ankle-calcaneus", "--reference", "lower", "--neutral", 0)
    assert "make them again" in run("anatomy", file, "--bone", "lower", "--landmark", "LM=9,3,0").stderr
