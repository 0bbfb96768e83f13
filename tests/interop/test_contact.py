"""`contact` and `ligaments` against formulas and against brute force."""

import json
import xml.etree.ElementTree as ET
import zlib

import numpy as np
import pytest
import tifffile
import trimesh
from motions import columns, poses, random_poses, stacked
from program import info, refusal, run, write_poses
from projects import FLAG, add_notes
from scipy.spatial.transform import Rotation
from shapes import as_text, blocks, project_of, table

GAPS = np.array([25, 6, 2, 1, 0.25, -0.5])
TOWARDS = np.array([2, -1, 2]) / 3


@pytest.fixture
def spheres(tmp_path):
    """One of 20 mm, and one of 15 mm that comes ever nearer to it."""
    shapes = {"upper": trimesh.creation.icosphere(5, 20), "lower": trimesh.creation.icosphere(5, 15)}
    world = random_poses(1, len(GAPS))
    return project_of(tmp_path, shapes, world @ poses(translation=np.outer(35 + GAPS, TOWARDS)), world)


def test_two_spheres_have_the_distance_the_area_and_the_centre_of_their_formulas(spheres):
    found = table("contact", spheres, "--threshold", 3)
    np.testing.assert_allclose(found["distance_mm"], GAPS, atol=0.02)
    apart = 35 + GAPS
    cosine = np.minimum((apart**2 + 15**2 - 23**2) / (2 * 15 * apart), 1)
    np.testing.assert_allclose(found["area_mm2"], 2 * np.pi * 15**2 * (1 - cosine), rtol=0.01)
    centres = stacked(found, "centre_x_mm", "centre_y_mm", "centre_z_mm")
    assert np.isnan(centres[:2]).all()
    np.testing.assert_allclose(np.cross(centres[2:], TOWARDS), 0, atol=0.02)
    assert (centres[2:] @ TOWARDS > 15 * cosine[2:]).all()


def arrays_in(file):
    """The arrays of one of ParaView's surfaces, by their names."""
    head, data = file.read_bytes().split(b'<AppendedData encoding="raw">\n_', 1)
    return {
        array.get("Name"): np.frombuffer(
            zlib.decompress(data[int(array.get("offset")) + 32 :]), array.get("type").lower()
        )
        for array in ET.fromstring(head + b"</VTKFile>").iterfind(".//DataArray[@offset]")
    }


def brute_force(surface, points):
    """The distance to each triangle, and the sign from the winding number."""
    distances = []
    for point in points:
        nearest = trimesh.triangles.closest_point(surface.triangles, np.tile(point, (len(surface.faces), 1)))
        rays = surface.triangles - point
        a, b, c = np.moveaxis(rays / np.linalg.norm(rays, axis=2, keepdims=True), 1, 0)
        turns = np.arctan2((a * np.cross(b, c)).sum(1), 1 + (a * b + b * c + c * a).sum(1)).sum() / (
            2 * np.pi
        )
        distances.append(np.linalg.norm(nearest - point, axis=1).min() * (-1 if abs(turns) > 0.5 else 1))
    return np.array(distances)


@pytest.mark.parametrize("is_inside_out", [False, True])
def test_the_maps_of_knobbly_surfaces_agree_with_brute_force(tmp_path, is_inside_out):
    random = np.random.default_rng(2)
    shapes = {name: trimesh.creation.icosphere(2, 14) for name in ("upper", "lower")}
    for shape in shapes.values():
        shape.vertices *= random.uniform(0.7, 1.3, (len(shape.vertices), 1))
    if is_inside_out:
        shapes["upper"].invert()
    near = poses(Rotation.random(3, rng=3), [[0, 0, 33], [20, 15, 0], [-12, 3, 9]])
    file = project_of(tmp_path, shapes, near, poses())
    run("contact", file, "--maps", tmp_path / "maps & more.pvd")
    steps = list(ET.parse(tmp_path / "maps & more.pvd").getroot().iter("DataSet"))
    assert [float(step.get("timestep")) for step in steps] == [0, 0.01, 0.02]
    for step, pose in zip(steps, near, strict=True):
        arrays = arrays_in(tmp_path / step.get("file"))
        chosen = random.choice(len(arrays["distance_mm"]), 300, replace=False)
        found = arrays["distance_mm"][chosen]
        wanted = brute_force(
            shapes["upper"].copy().apply_transform(pose), arrays["points"].reshape(-1, 3)[chosen]
        )
        within = np.abs(wanted) <= 10
        assert within.sum() > 20
        np.testing.assert_allclose(found[within], wanted[within], atol=0.02)
        assert not (np.abs(found - wanted) > 0.02).any()
    assert wanted.min() < -3


@pytest.mark.parametrize("is_inside_out", [False, True])
def test_an_open_surface_gives_the_signs_of_the_closed_one_and_is_named(tmp_path, is_inside_out):
    shell = trimesh.creation.icosphere(4, 20)
    shell.update_faces(shell.triangles_center[:, 2] < -8)
    if is_inside_out:
        shell.invert()
    gaps = np.array([4, 1, -0.5])
    shapes = {"upper": shell, "lower": trimesh.creation.icosphere(4, 15)}
    result = run(
        "contact", project_of(tmp_path, shapes, poses(translation=np.outer(35 + gaps, [0, 0, 1])), poses())
    )
    np.testing.assert_allclose(columns(result.stdout)["distance_mm"], gaps, atol=0.04)
    assert "the surface of upper is open" in result.stderr


def test_the_area_between_large_flat_faces_does_not_depend_on_their_few_triangles(tmp_path):
    file = project_of(tmp_path, blocks(), poses(translation=[[20, 0, 82]]), poses())
    found = table("contact", file, "--threshold", 2.5)
    # Half the top, the strip beside it that is within reach of the other's edge, and the rims below.
    assert found["area_mm2"][0] == pytest.approx(40 * 21.5 + 0.5 * (40 + 2 * 21), rel=0.02)


def test_suspect_and_missing_poses_are_marked_in_tables_and_figures(tmp_path):
    upper = poses(translation=np.outer(np.linspace(84, 81, 8), [0, 0, 1]))
    upper[2] = np.nan
    file = project_of(tmp_path, blocks(), upper, poses())
    add_notes(file, {"bone": 1, "frame": 5, "doubt": FLAG})
    run("anatomy", file, "--ligament", "<L>", "--origin", "upper=0,0,0", "--insertion", "lower=0,0,0")
    for command, prefix in [("contact", ""), ("ligaments", "<L>_")]:
        found = table(command, file)
        assert np.flatnonzero(found[f"{prefix}suspect"]).tolist() == [5]
        assert np.flatnonzero(found[f"{prefix}missing"]).tolist() == [2]
    for command in ("contact", "ligaments", "joints"):
        run(command, file, "-o", tmp_path / "figure.svg")
        words = " ".join(ET.parse(tmp_path / "figure.svg").getroot().itertext())
        assert "Suspect" in words and "Time (s)" in words and "(mm)" in words
        assert "Missing pose" in words
    assert "frame 2 has no map" in refusal("contact", file, "--map-frame", 2)


def string_over_cylinder(first, second, radius):
    """The two tangents and the arc between them, unrolled along the cylinder's z axis."""
    far = np.hypot(first[0], first[1]), np.hypot(second[..., 0], second[..., 1])
    angle = np.arccos(second[..., :2] @ first[:2] / (far[0] * far[1]))
    arc = angle - sum(np.arccos(radius / one) for one in far)
    around = sum(np.sqrt(one**2 - radius**2) for one in far) + radius * arc
    return np.where(
        arc > 0, np.hypot(around, second[..., 2] - first[2]), np.linalg.norm(second - first, axis=-1)
    )


def test_a_string_over_a_cylinder_has_the_length_of_its_formula(tmp_path):
    origin, angles = np.array([25.0, 0, -12]), np.radians(np.linspace(60, 175, 9))
    ends = np.column_stack([30 * np.cos(angles), 30 * np.sin(angles), np.full(9, 15)])
    shapes = {
        "post": trimesh.creation.cylinder(15, 120, sections=256),
        "peg": trimesh.creation.box((4, 4, 4)),
    }
    shapes["pin"] = shapes["peg"]
    world = random_poses(4, 9)
    file = project_of(
        tmp_path, shapes, world, world @ poses(translation=origin), world @ poses(translation=ends)
    )
    patch = as_text([[1, 0, 0], [-1, 1, 0], [0, -1, 0]])
    stated = ["--ligament", "L", "--origin", "peg=0,0,0", "--insertion", f"pin={patch}"]
    run("anatomy", file, *stated, "--wrap", "post", "--rest-length", 50)
    found, wanted = table("ligaments", file), string_over_cylinder(origin, ends, 15)
    straight = np.linalg.norm(ends - origin, axis=1)
    assert wanted[0] == straight[0] and wanted[-1] > straight[-1] + 5
    np.testing.assert_allclose(found["L_length_mm"], wanted, atol=0.02)
    np.testing.assert_allclose(found["L_strain_percent"], 2 * (found["L_length_mm"] - 50), atol=1e-6)
    found = table("ligaments", file, "--wrap", "none", "--neutral", 3)
    np.testing.assert_allclose(found["L_strain_percent"], 100 * (straight / straight[3] - 1), atol=1e-6)


def test_a_ligament_between_two_points_of_a_sphere_follows_its_great_circle(tmp_path):
    shapes = {"ball": trimesh.creation.icosphere(5, 20), "peg": trimesh.creation.box((2, 2, 2))}
    angles = np.radians([40, 90, 150])
    ends = 20 * np.column_stack([np.cos(angles), 0.6 * np.sin(angles), 0.8 * np.sin(angles)])
    file = project_of(tmp_path, shapes, poses(), poses(translation=ends))
    found = table("ligaments", file, "--origin", "ball=20,0,0", "--insertion", "peg=0,0,0", "--wrap", "ball")
    np.testing.assert_allclose(found["ligament_length_mm"], 20 * angles, atol=0.05)


def test_the_inner_wall_of_a_hollow_surface_is_no_contact(tmp_path):
    upper = poses(translation=np.outer([36, 31], TOWARDS))
    tables = []
    for walls in ([0], [0, 1.5]):
        shapes = {
            name: trimesh.util.concatenate([trimesh.creation.icosphere(3, radius - wall) for wall in walls])
            for name, radius in {"upper": 20, "lower": 15}.items()
        }
        tables.append(
            run("contact", project_of(tmp_path, shapes, upper, poses(), options=["--force"])).stdout
        )
    assert tables[0] == tables[1]


def test_a_long_bone_with_a_thin_cortex_keeps_its_end(tmp_path):
    voxels = np.ones((900, 40, 40), np.uint8)
    voxels[2:-2, 2:-2, 2:-2] = 0
    tifffile.imwrite(tmp_path / "shaft.tif", np.pad(voxels, 2), photometric="minisblack")
    trimesh.creation.box((10, 10, 10)).export(tmp_path / "block.stl")
    file, bones = (
        tmp_path / "p.bonetrack",
        ["--bone", tmp_path / "shaft.tif", "--bone", tmp_path / "block.stl"],
    )
    options = [*bones, "--voxel-size", "0.5,0.5,0.5", "--force", "-o", file, "--poses", tmp_path / "p.tra"]
    write_poses(tmp_path / "p.tra", np.tile(np.eye(4), (1, 2, 1, 1)))
    run("new", *options)
    end = np.add(info(file)["bones"][0]["centre_mm"], [0, 0, 225 + 2 + 5])
    write_poses(tmp_path / "p.tra", np.array([[poses(), poses(translation=end)]]))
    run("new", *options)
    assert table("contact", file)["distance_mm"][0] == pytest.approx(2, abs=0.15)


def test_the_centre_of_contact_of_a_left_joint_is_mirrored_in_an_ensemble(tmp_path):
    means = []
    for side, x in {"right": 15, "left": -15}.items():
        file = project_of(tmp_path, blocks(), poses(translation=[[x, 0, 82]] * 2), poses(), name=side)
        run(
            "anatomy",
            file,
            "--joint",
            "knee",
            "--proximal",
            0,
            "--distal",
            1,
            "--angles",
            "grood-suntay",
            "--side",
            side,
        )
        means.append(
            json.loads(run("ensemble", file, "--signal", "knee.contact_x", "--json").stdout)["mean"][0]
        )
    assert means[0] > 5 and means[1] == pytest.approx(means[0], abs=0.05)
