"""`joints` and `compare` against SciPy, and against motions with known answers."""

import itertools
import json

import numpy as np
import pytest
import trimesh
from motions import BOX_CENTRES, about, box_trial, columns, poses, random_poses, side_by_side, stacked
from program import refusal, run, write_poses
from scipy.optimize import lsq_linear
from scipy.spatial.transform import Rotation

FRAMES = 30
SHIFTS = ["tx_mm", "ty_mm", "tz_mm"]
KNEE = ["flexion_degrees", "adduction_degrees", "external_rotation_degrees"]
KNEE += ["lateral_mm", "anterior_mm", "distraction_mm"]


@pytest.fixture
def joints(tmp_path):
    """The table for two bones that tumble through the world, with anatomical frames that move by `motion`."""

    def call(motion, *options):
        frames = random_poses(1, 2)
        proximal = random_poses(2, len(motion))
        distal = proximal @ frames[0] @ motion @ np.linalg.inv(frames[1])
        np.savetxt(tmp_path / "proximal.txt", frames[0])
        # The other frame as three named landmarks, as a spreadsheet saves them.
        landmarks = (frames[1] @ np.array([[0, 0, 0, 1], [0, 0, 35, 1], [0, 12, -7, 1]]).T)[:3].T
        rows = [f"{name},{x},{y},{z}" for name, (x, y, z) in zip("ABC", landmarks, strict=True)]
        (tmp_path / "distal.csv").write_bytes("\r\n".join(["\ufeffname,x,y,z", *rows]).encode())
        files = ["--proximal-frame", tmp_path / "proximal.txt", "--distal-frame", tmp_path / "distal.csv"]
        track = write_poses(tmp_path / "joint.tra", side_by_side(proximal, distal))
        return columns(run("joints", track, *files, *options).stdout)

    return call


@pytest.mark.parametrize("order", ["".join(order) for order in itertools.permutations("xyz")])
def test_cardan_angles_in_every_order_are_scipy_s_and_do_not_jump_at_half_a_turn(joints, order):
    angles = np.linspace([-170, -75, 100], [400, 75, -300], FRAMES)
    shifts = np.linspace([1, 2, 3], [-9, 5, 0], FRAMES)
    table = joints(poses(Rotation.from_euler(order.upper(), angles, degrees=True), shifts), "--angles", order)
    np.testing.assert_allclose(stacked(table, *(f"r{axis}_degrees" for axis in order)), angles, atol=1e-6)
    np.testing.assert_allclose(stacked(table, *SHIFTS), shifts, atol=1e-6)


def knee_by_definition(pose):
    """For a right knee, from the femur's flexion axis, the tibia's long axis and the floating axis."""
    right, forwards, up = np.eye(3)
    tibia_right, tibia_forwards, long_axis, origin = pose[:3].T
    floating = np.cross(long_axis, right) / np.linalg.norm(np.cross(long_axis, right))
    flexion = np.arctan2(-floating @ up, floating @ forwards)
    adduction = np.pi / 2 - np.arccos(right @ long_axis)
    external = np.arctan2(-floating @ tibia_right, floating @ tibia_forwards)
    return [
        *np.degrees([flexion, adduction, external]),
        origin @ right,
        origin @ floating,
        -origin @ long_axis,
    ]


def test_grood_suntay_angles_follow_their_definition_and_a_mirrored_left_knee_gives_the_same(joints):
    turns = Rotation.from_rotvec(np.linspace([10, 3, -9], [-120, -14, 25], FRAMES), degrees=True)
    right = poses(turns, np.linspace([1, -2, -30], [-3, 8, -24], FRAMES))
    wanted = [knee_by_definition(pose) for pose in right]
    assert wanted[-1][0] > 100  # The ankle has swung backwards.
    np.testing.assert_allclose(stacked(joints(right, "--angles", "grood-suntay"), *KNEE), wanted, atol=1e-6)
    mirror = np.diag([-1, 1, 1, 1])
    left = joints(mirror @ right @ mirror, "--angles", "grood-suntay", "--mirror", "x")
    np.testing.assert_allclose(stacked(left, *KNEE), wanted, atol=1e-6)


def test_angles_and_shifts_count_from_the_neutral_pose(joints, tmp_path):
    turn = np.arange(FRAMES) - 4.0
    motion = poses(Rotation.from_rotvec(np.outer(turn, [0, 0, 1]), degrees=True)) @ random_poses(7)
    motion[:, :3, 3] = np.outer(turn, [0.5, 0, 0]) + np.array([3, 4, 5])
    table = joints(motion, "--neutral", 4)
    wanted = np.outer(turn, [0, 0, 1, 0.5, 0, 0])
    np.testing.assert_allclose(
        stacked(table, "rx_degrees", "ry_degrees", "rz_degrees", *SHIFTS), wanted, atol=1e-6
    )
    static = (tmp_path / "joint.tra").rename(tmp_path / "static.tra")
    later = joints(motion[10:], "--neutral-poses", static, "--neutral", 4)
    np.testing.assert_allclose(later["rz_degrees"], turn[10:], atol=1e-6)


@pytest.mark.parametrize(
    ("options", "steps"), [(["--helical"], np.arange(FRAMES)), (["--helical-step", 3], 3)]
)
def test_a_screw_gives_back_its_axis(joints, options, steps):
    direction, point = np.array([2, -1, 2]) / 3, np.array([5.0, 10, 0])
    count = np.arange(FRAMES)
    turns = Rotation.from_rotvec(np.outer(4 * count, direction), degrees=True)
    table = joints(about(point, turns, point + np.outer(0.2 * count, direction)) @ random_poses(8), *options)
    found = stacked(table, *(name for name in table if name.startswith("helical")))
    wanted = [[4 * step, 0.2 * step, *direction, *point] for step in np.broadcast_to(steps, FRAMES)]
    np.testing.assert_allclose(found[3:], wanted[3:], atol=1e-6)
    assert np.isnan(found[0, 1:]).all()


def test_landmarks_are_read_by_their_columns_names(tmp_path):
    track = write_poses(tmp_path / "two.tra", side_by_side(random_poses(1, 2), random_poses(2, 2)))
    texts = ["1 2 3\n2 4 30\n0 9 5", "Tibia\nid;Z;Y;X;note\n1;3;2;1;top\n2;30;4;2;\n3;5,0;9;0;faint\n;;;;"]
    tables = []
    for text in texts:
        (tmp_path / "marks.csv").write_text(text)
        tables.append(run("joints", track, "--distal-frame", tmp_path / "marks.csv").stdout)
    assert tables[0] == tables[1] != run("joints", track).stdout


def test_inertia_axes_do_not_depend_on_how_the_bone_lay_in_the_scanner(tmp_path):
    trial = box_trial(tmp_path)
    # A wedge that tapers towards +z and +y, and is thinnest along y.
    corners = [[x, 0, 0] for x in (-9, 9)] + [[x, 8, 0] for x in (-3, 3)] + [[0, 0, 50]]
    scanner = random_poses(9, 2)
    for name, pose in zip(["upper", "lower"], scanner, strict=True):
        trimesh.convex.convex_hull(corners).apply_transform(pose).export(tmp_path / f"{name}.stl")
    track = write_poses(tmp_path / "same.tra", np.linalg.inv(scanner)[None])
    inertia = ["--proximal-frame", "inertia", "--distal-frame", "inertia"]
    table = columns(run("joints", trial, "--poses", track, *inertia).stdout)
    np.testing.assert_allclose([table[name] for name in table if "uncertainty" not in name], 0, atol=0.2)
    np.savetxt(tmp_path / "wedge.txt", scanner[0])
    inertia[1] = tmp_path / "wedge.txt"
    table = columns(run("joints", trial, "--poses", track, *inertia).stdout)
    solid = trimesh.convex.convex_hull(corners)
    axes = np.linalg.eigh(solid.moment_inertia).eigenvectors
    assert table["rx_degrees"][0] == pytest.approx(np.degrees(np.arctan(-axes[1, 0] / axes[2, 0])), abs=0.2)
    np.testing.assert_allclose(stacked(table, *SHIFTS)[0], solid.center_mass, atol=0.05)


def test_the_distance_between_two_boxes_is_the_least_that_scipy_finds(tmp_path):
    turns = Rotation.random(FRAMES, rng=10)
    places = np.random.default_rng(11).uniform(-16, 16, (FRAMES, 3))
    world = random_poses(12, FRAMES)
    tracks = side_by_side(world @ about(BOX_CENTRES[0]), world @ about(BOX_CENTRES[1], turns, places))
    tracks[5, 1] = np.nan
    file = write_poses(tmp_path / "boxes.tra", tracks)
    table = columns(run("joints", box_trial(tmp_path), "--poses", file, "--distance").stdout)
    half = np.array([5, 3, 20, 6, 2, 15])
    fits = [
        lsq_linear(np.hstack([np.eye(3), -turn]), place, (-half, half), method="bvls")
        for turn, place in zip(turns.as_matrix(), places, strict=True)
    ]
    wanted = np.array([np.linalg.norm(fit.fun) for fit in fits])
    assert (wanted > 1).sum() > 5 and (wanted < 1e-9).sum() > 2
    wanted[5] = places[5] = np.nan
    np.testing.assert_allclose(table["distance_mm"], wanted, atol=1e-5)
    np.testing.assert_allclose(stacked(table, *SHIFTS), places, atol=0.02)


def test_joints_refuses_what_has_no_answer(tmp_path):
    tracks = side_by_side(random_poses(1, 3), random_poses(2, 3))
    tracks[0, 0] = np.nan
    file = write_poses(tmp_path / "two.tra", tracks)
    (tmp_path / "line.txt").write_text("0 0 0\n0 0 1\n0 0 2\n")
    assert "--distal: there is no bone" in refusal("joints", file, "--distal", "tibia")
    assert "same bone" in refusal("joints", file, "--proximal", 1)
    assert "neutral" in refusal("joints", file, "--neutral", 0)
    assert "in no frame" in refusal("joints", file, "--frames", 0)
    assert "line.txt" in refusal("joints", file, "--distal-frame", tmp_path / "line.txt")
    assert "name the trial" in refusal("joints", file, "--distal-frame", "inertia")
    assert json.loads(run("joints", file, "--json").stdout)["tx_mm"][0] is None


@pytest.fixture
def compare(tmp_path):
    """The figures for two tracks of the first box."""
    trial = box_trial(tmp_path)

    def call(first, second, *options):
        files = [write_poses(tmp_path / f"{i}.tra", track) for i, track in enumerate([first, second])]
        result = run("compare", *files, "--trial", trial, "--bones", "upper", "--json", *options)
        return json.loads(result.stdout)["bones"][0]

    return call


def test_compare_gives_bland_and_altman_s_figures_at_the_centre(compare, tmp_path):
    random = np.random.default_rng(13)
    differences = random.normal([0.3, 0, -0.1, 0, 0.6, 0], [0.4, 0.3, 0.5, 1, 0.5, 0.8], (200, 6))
    turns, path = Rotation.random(200, rng=random), random.uniform(-50, 50, (200, 3))
    first = about(BOX_CENTRES[0], turns, path)
    turned = Rotation.from_rotvec(differences[:, 3:], degrees=True) * turns
    second = about(BOX_CENTRES[0], turned, path + differences[:, :3])
    first[:2] = second[2] = np.nan
    found = compare(first, second[:-4], "-o", tmp_path / "by_frame.csv")
    both = differences[3:-4]
    assert (found["frames"], found["only_first"], found["only_second"], found["mismatch"]) == (193, 5, 2, "")
    bias, precision = both.mean(axis=0), both.std(axis=0, ddof=1)
    np.testing.assert_allclose(
        [[axis["bias"], axis["precision"], *axis["limits_of_agreement"]] for axis in found["axes"]],
        np.column_stack([bias, precision, bias - 1.96 * precision, bias + 1.96 * precision]),
        atol=1e-3,
    )
    mm, degrees = np.linalg.norm(both.reshape(-1, 2, 3), axis=2).T
    assert found["share_within"] == pytest.approx(np.mean((mm <= 1) & (degrees <= 2)))
    table = columns((tmp_path / "by_frame.csv").read_text())
    np.testing.assert_allclose(table["upper_angle_degrees"][3:-4], degrees, atol=1e-6)


def test_compare_names_a_constant_offset_and_reads_each_file_in_its_own_unit(compare):
    track, offset = random_poses(14, FRAMES), random_poses(15)
    assert "in the bone" in compare(track, track @ offset)["mismatch"]
    assert "in the world" in compare(track, offset @ track)["mismatch"]
    assert "frame f-1 of the second" in compare(track, track[1:])["mismatch"]
    in_cm = track.copy()
    in_cm[:, :3, 3] /= 10
    assert compare(track, in_cm, "--second-track-unit", "cm")["worst_mm"] < 1e-9
    assert compare(track, track, "--frames", 4)["axes"][0]["precision"] is None


def test_compare_refuses_tracks_with_nothing_in_common(tmp_path):
    one, two = random_poses(1, 2), random_poses(2, 2)
    one[0] = two[1] = np.nan
    files = [write_poses(tmp_path / f"{i}.tra", track) for i, track in enumerate([one, two])]
    assert "in no frame" in refusal("compare", *files)
    assert (
        "100.0% of those in both are within 1 mm and 2 degrees" in run("compare", files[0], files[0]).stdout
    )


@pytest.mark.parametrize("as_maya", [True, False])
def test_info_shows_the_axes_of_a_coordinate_system(as_maya, tmp_path):
    matrix = np.array([[0, -1, 0, 12], [1, 0, 0, 15], [0, 0, 1, -30], [0, 0, 0, 1]])
    rows = np.tile(matrix.T.ravel(), (3, 1)) if as_maya else matrix
    header = ",".join(f"acs.m{index}" for index in range(16)) if as_maya else ""
    np.savetxt(tmp_path / "acs.csv", rows, delimiter=",", header=header, comments="")
    facts = json.loads(run("info", tmp_path / "acs.csv", "--json").stdout)
    assert "the bone's own" in facts["coordinate_system"]
    shown = [facts[key] for key in ("x_axis", "y_axis", "z_axis", "origin_mm")]
    np.testing.assert_allclose(shown, matrix[:3].T, atol=1e-9)


@pytest.mark.parametrize("neutral", [0, 3])
@pytest.mark.parametrize("mirror", [[], ["--mirror", "x"]])
def test_a_pure_hinge_has_no_translation_from_its_neutral_pose(tmp_path, neutral, mirror):
    poses = np.tile(np.eye(4), (7, 2, 1, 1))
    for frame, angle in enumerate(np.radians(np.linspace(10, 130, 7))):
        cosine, sine = np.cos(angle), np.sin(angle)
        poses[frame, 1, 1:3, 1:3] = [[cosine, sine], [-sine, cosine]]
        poses[frame, 1, :3, 3] = poses[frame, 1, :3, :3] @ [2, 5, -40]
    options = ["--angles", "grood-suntay", "--neutral", neutral, *mirror, "--json"]
    table = json.loads(run("joints", write_poses(tmp_path / "hinge.tra", poses), *options).stdout)
    assert np.allclose([table[f"{name}_mm"] for name in ("lateral", "anterior", "distraction")], 0, atol=1e-9)
    assert np.allclose(table["flexion_degrees"], 20 * (np.arange(7) - neutral))
