"""Surfaces, landmarks and tracks between a CT's coordinates and those of a bone, by way of SimpleITK."""

import json

import numpy as np
import pytest
import SimpleITK
import tifffile
import trimesh
from program import info, read_poses, refusal, run, write_poses
from scans import RAS_FROM_LPS, Scan, oblique, write_itk
from test_volumes import bones_of

SIZE = np.array([0.5, 0.4, 0.8])
ORIGIN = np.array([-40.0, 12, 300])


def matrix(linear, offset):
    result = np.diag([*linear, 1.0])
    result[:3, 3] = offset
    return result


def write_tfm(file, shown_in_ras):
    stored = np.linalg.inv(RAS_FROM_LPS @ shown_in_ras @ RAS_FROM_LPS)
    SimpleITK.WriteTransform(SimpleITK.AffineTransform(stored[:3, :3].ravel(), stored[:3, 3]), str(file))


class Lab:
    """An L-shaped bone in a CT, and cropped from it into the folders of SlicerAutoscoperM."""

    def __init__(self, made, folder):
        self.made, self.folder = made, folder
        values = np.zeros((30, 40, 50), np.int16)
        values[2:28, 2:14, 2:48] = values[2:12, 2:38, 2:12] = 900
        self.in_ct = Scan(values, matrix(SIZE, ORIGIN))
        self.cropped = Scan.from_pages(values.T, SIZE)
        self.tiff_from_ct = self.cropped.lps_from_voxel @ np.linalg.inv(self.in_ct.lps_from_voxel)
        self.transforms = folder / "Transforms"
        for inner in (self.transforms, folder / "Volumes"):
            inner.mkdir()
        tifffile.imwrite(folder / "Volumes/rad.tif", values.T.astype("u2"))
        write_itk(folder / "rad.nrrd", self.in_ct)
        ras = ORIGIN * [-1, -1, 1]
        write_tfm(self.transforms / "rad.tfm", matrix(SIZE, ras))
        write_tfm(self.transforms / "rad_t.tfm", matrix([1, 1, 1], ras))
        write_tfm(
            self.transforms / "rad-DICOM2AUT.tfm",
            matrix([1, -1, -1], [-ras[0], ras[1] - 40 * SIZE[1], ras[2]]),
        )

    def surface(self, name, file_from_ct=None, mark=""):
        corners = [([1.5, 1.5, 1.5], [27.5, 13.5, 47.5]), ([1.5, 13.5, 1.5], [11.5, 37.5, 11.5])]
        mesh = trimesh.util.concatenate([trimesh.creation.box(bounds=box).subdivide() for box in corners])
        mesh.apply_transform(
            (np.eye(4) if file_from_ct is None else file_from_ct) @ self.in_ct.lps_from_voxel
        )
        (self.folder / name).write_bytes(mark.encode().ljust(80) + mesh.export(file_type="stl")[80:])
        return self.folder / name

    def trial(self, *bones):
        """Each bone is its volume and its surface, or None."""
        lines = ["Version 1.2"]
        for camera in info(self.made / "trial.cfg")["cameras"]:
            lines += [f"mayaCam_csv {camera['calibration']}", f"CameraRootDir {camera['video']}"]
        for volume, surface in bones:
            lines += [
                f"VolumeFile {volume}",
                "VoxelSize 0.5 0.4 0.8",
                *[f"MeshFile {surface}"] * bool(surface),
            ]
        (self.folder / "trial.cfg").write_text("\n".join(lines))
        return self.folder / "trial.cfg"

    def joint(self, first, second, first_from_ct, *options):
        """The table of a second bone that lies 25 mm beside the first, and the warnings."""
        poses = np.array([[np.linalg.inv(first_from_ct), matrix([1, 1, 1], [38, 0, 0])]])
        track = write_poses(self.folder / "p.tra", poses)
        result = run("joints", self.trial(first, second), "--poses", track, *options)
        heads, values = (line.split(",") for line in result.stdout.splitlines()[:2])
        return dict(zip(heads, map(float, values), strict=True)), result.stderr


@pytest.fixture
def lab(made, tmp_path):
    return Lab(made, tmp_path)


def joint_space(lab, volume, surface, *options):
    from_ct = lab.tiff_from_ct if volume.endswith(".tif") else np.eye(4)
    table, warnings = lab.joint(
        (volume, surface), ("rad.nrrd", lab.surface("other.stl")), from_ct, "--distance", *options
    )
    return next(value for key, value in table.items() if "distance" in key or "space" in key), warnings


@pytest.mark.parametrize("volume", ["rad.nrrd", "Volumes/rad.tif"])
def test_a_surface_is_put_on_its_bone_where_the_files_say_how(lab, volume):
    surfaces = [lab.surface("lps.stl"), lab.surface("ras.stl", RAS_FROM_LPS, "3D Slicer output. SPACE=RAS")]
    if volume.endswith(".tif"):
        surfaces.append(lab.surface("own.stl", lab.tiff_from_ct, "SPACE=LPS"))
    for surface in surfaces:
        assert joint_space(lab, volume, surface) == (pytest.approx(25, abs=1e-3), "")


def test_a_surface_that_is_not_on_its_bone_is_named(lab):
    for file in lab.transforms.iterdir():
        file.unlink()
    causes = [
        ("Volumes/rad.tif", None, ".tfm"),
        ("rad.nrrd", RAS_FROM_LPS, "RAS"),
        ("rad.nrrd", matrix([0.1] * 3, 0), "--mesh-unit cm"),
        ("rad.nrrd", matrix([1] * 3, [0, 0, 3]), "3 mm apart"),
    ]
    for volume, motion, cause in causes:
        warning = run("info", lab.trial((volume, lab.surface("a.stl", motion)))).stderr
        assert "a.stl: this surface is not on the bone 'rad'" in warning and cause in warning


@pytest.mark.parametrize(("unit", "scale"), [("cm", 0.1), ("m", 0.001)])
def test_a_mesh_in_another_unit(made, lab, unit, scale, tmp_path):
    wanted = bones_of(made, tmp_path, "--bone", lab.surface("mm.stl"))[0]
    found = bones_of(
        made, tmp_path, "--bone", lab.surface("a.stl", matrix([scale] * 3, 0)), "--mesh-unit", unit
    )[0]
    np.testing.assert_allclose(found["centre_mm"], wanted["centre_mm"], atol=0.01)
    assert found["unit"] == unit
    np.testing.assert_allclose(
        info(tmp_path / "a.stl", "--mesh-unit", unit)["size_mm"], [13, 14.4, 36.8], atol=1e-3
    )


@pytest.mark.parametrize(("kind", "options"), [("obj", {}), ("ply", {"encoding": "ascii"})])
def test_text_meshes_as_editors_save_them(kind, options, tmp_path):
    text = trimesh.creation.box(extents=[1.5, 2.5, 3.5]).export(file_type=kind, **options)
    text = text if isinstance(text, str) else text.decode()
    forms = (
        text.upper().encode(),
        text.replace("\n", "\r").encode(),
        text.encode("utf-16"),
        text.encode("utf-8-sig"),
    )
    for content in forms:
        (tmp_path / f"a.{kind}").write_bytes(content)
        assert info(tmp_path / f"a.{kind}")["size_mm"] == [1.5, 2.5, 3.5]


def test_landmarks_from_the_ct_suit_every_kind_of_bone(lab):
    points = (lab.in_ct.lps_from_voxel @ [[5, 6, 20], [5, 9, 8], [5, 40, 6], [1, 1, 1]]).T[:, :3]
    markups = [
        {
            "coordinateSystem": "RAS",
            "controlPoints": [{"position": list(point * [-1, -1, 1])} for point in points],
        }
    ]
    file = lab.folder / "F.mrk.json"
    file.write_text(json.dumps({"markups": markups}))
    assert info(file)["coordinate_system"].startswith("RAS")
    np.savetxt(lab.folder / "plain.csv", points, delimiter=",")
    ras_mesh = lab.surface("ras.stl", RAS_FROM_LPS, "SPACE=RAS")
    for volume, from_ct in (
        ("rad.nrrd", np.eye(4)),
        ("Volumes/rad.tif", lab.tiff_from_ct),
        (ras_mesh, RAS_FROM_LPS),
    ):
        axes = ["--proximal-frame", file, "--distal-frame", lab.folder / "plain.csv"]
        table, warnings = lab.joint((volume, None), ("rad.nrrd", None), from_ct, *axes)
        np.testing.assert_allclose(
            [value for key, value in table.items() if key.endswith("degrees")][:3], [0, 0, 0], atol=1e-6
        )
        assert np.linalg.norm(
            [value for key, value in table.items() if key.endswith("mm")][:3]
        ) == pytest.approx(38)
        assert warnings == ""


@pytest.mark.parametrize(
    ("given", "absent"),
    [
        ("trial.cfg", "rad.tfm"),
        ("trial.cfg", "rad-DICOM2AUT.tfm"),
        ("Transforms/rad.tfm", "rad_t.tfm"),
        ("Transforms/rad.tfm", "rad-DICOM2AUT.tfm"),
        ("Transforms/rad-DICOM2AUT.tfm", "rad_t.tfm"),
    ],
)
def test_tracks_go_into_the_cts_coordinates_and_back(lab, given, absent, tmp_path):
    lab.trial(("Volumes/rad.tif", None))
    (lab.transforms / absent).unlink()
    poses = np.array([[oblique()], [np.full((4, 4), np.nan)], [np.eye(4)]])
    run(
        "convert",
        write_poses(tmp_path / "a.tra", poses),
        "--to-ct",
        tmp_path / given,
        "-o",
        tmp_path / "ct.tra",
    )
    # Every voxel is where it was.
    found = read_poses(tmp_path / "ct.tra") @ lab.in_ct.lps_from_voxel
    np.testing.assert_allclose(found, poses @ lab.cropped.lps_from_voxel, atol=1e-6)
    run("convert", tmp_path / "ct.tra", "--from-ct", tmp_path / given, "-o", tmp_path / "back.tra")
    np.testing.assert_allclose(read_poses(tmp_path / "back.tra"), poses, atol=1e-6)


def test_transforms_that_do_not_suffice_are_named(lab, tmp_path):
    convert = [
        "convert",
        write_poses(tmp_path / "a.tra", np.eye(4)[None]),
        "-o",
        tmp_path / "b.tra",
        "--to-ct",
    ]
    assert "give BONE.tfm" in refusal(*convert, lab.transforms / "rad_t.tfm")
    (lab.transforms / "rad.tfm").unlink()
    assert "half a voxel" in run(*convert, lab.transforms / "rad-DICOM2AUT.tfm").stderr
    (lab.transforms / "rad-DICOM2AUT.tfm").unlink()
    assert "rad.tfm" in refusal(*convert, lab.trial(("Volumes/rad.tif", None)))


def test_tracks_find_their_transforms_by_any_word_of_their_names(lab, tmp_path):
    write_tfm(lab.transforms / "uln-DICOM2AUT.tfm", matrix([1, -1, -1], [5, 6, 7]))
    write_tfm(lab.transforms / "uln.tfm", matrix(SIZE, [1, 2, 3]))
    given = ["--to-ct", lab.transforms / "rad.tfm", "--to-ct", lab.transforms / "uln.tfm"]

    def converted(*names):
        tracks = [write_poses(tmp_path / f"{name}.tra", np.eye(4)[None]) for name in names]
        warnings = run("convert", *tracks, *given, "-o", tmp_path / "out.tra").stderr
        return read_poses(tmp_path / "out.tra")[0], warnings

    wanted, _ = converted("uln", "rad")
    found, warnings = converted("uln_run1", "Rad-run1")
    np.testing.assert_array_equal(found, wanted)
    assert warnings == ""
    found, warnings = converted("first", "second")
    np.testing.assert_array_equal(found, wanted[::-1])
    assert "'first' is taken for 'rad'" in warnings


@pytest.mark.parametrize(("name", "warns"), [("run1_uln", True), ("run1_rad", False), ("Rad-run1", False)])
def test_one_transform_for_a_track_of_another_name_is_warned_of(lab, tmp_path, name, warns):
    track = write_poses(tmp_path / f"{name}.tra", np.eye(4)[None])
    warnings = run("convert", track, "--to-ct", lab.transforms / "rad.tfm", "-o", tmp_path / "out.tra").stderr
    assert (f"'{name}' is taken for 'rad'" in warnings) == warns
