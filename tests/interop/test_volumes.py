"""CTs and label maps as other libraries write them."""

import json
import struct
from functools import partial

import numpy as np
import pytest
import tifffile
from program import costs, info, read_poses, refusal, run, write_poses
from pydicom.uid import RLELossless
from scans import Scan, oblique, read_tiff, write_itk, write_pydicom, write_pynrrd


def write_nifti_with_qform_only(file, scan):
    content = bytearray(write_itk(file, scan).read_bytes())
    struct.pack_into("<h", content, 254, 0)
    file.write_bytes(content)
    return file


WRITERS = {
    "lps.nrrd": write_pynrrd,
    "ras.NRRD": partial(write_pynrrd, space="RAS", dtype=">f4", encoding="raw"),
    "detached.nhdr": write_pynrrd,
    "bzip2.nrrd": partial(write_pynrrd, encoding="bzip2", dtype=">i2"),
    "itk.nrrd": write_itk,
    "bone.nii.gz": write_itk,
    "qform.nii": write_nifti_with_qform_only,
    "bone.mha": partial(write_itk, compress=True),
    "bone.mhd": partial(write_itk, dtype=np.float64),
    "dicom": write_pydicom,
}


def orientations(scan):
    """Each with the motion of the bone's frame that it makes."""
    yield scan, np.eye(4)
    yield scan.reordered((2, 0, 1), 1), np.eye(4)
    yield scan.padded(3).reordered((1, 0, 2), 2).moved(oblique()), oblique()


def cameras_of(cfg):
    return [
        word
        for camera in info(cfg)["cameras"]
        for word in ("--calibration", camera["calibration"], "--video", camera["video"])
    ]


def check_costs(cfg, poses, filters, name, folder):
    """The trial's first bone must cost the same in this format as in its TIFF."""
    bone = info(cfg)["bones"][0]
    folder /= "étude 1"
    folder.mkdir()
    pose = read_poses(poses)[:1, :1]
    project = ["-o", folder / "p.bonetrack", "--force", *cameras_of(cfg), "--filters", filters]
    size = ",".join(map(str, bone["voxel_size_mm"]))
    run(
        "new",
        *project,
        "--bone",
        bone["file"],
        "--voxel-size",
        size,
        "--poses",
        write_poses(folder / "p.tra", pose),
    )
    wanted = costs(folder / "p.bonetrack")
    assert len(wanted) == 2 and wanted.max() < 0.9
    for index, (scan, motion) in enumerate(
        orientations(Scan.from_pages(read_tiff(bone["file"]), bone["voxel_size_mm"]))
    ):
        file = WRITERS[name](folder / f"{index} {name}", scan)
        run(
            "new",
            *project,
            "--bone",
            file,
            "--poses",
            write_poses(folder / "p.tra", pose @ np.linalg.inv(motion)),
        )
        np.testing.assert_allclose(costs(folder / "p.bonetrack"), wanted, atol=1e-4)


@pytest.mark.parametrize("name", WRITERS)
def test_the_wrists_radius_costs_the_same_in_each_format_and_orientation(wrist, name, tmp_path):
    check_costs(wrist / "wrist.cfg", wrist / "reference.tra", wrist / "control_settings.vie", name, tmp_path)


@pytest.fixture
def small():
    values = np.random.default_rng(0).integers(-1000, 1500, (7, 6, 5), dtype=np.int16)
    return Scan(values, np.diag([0.4, 0.7, 1.25, 1])).moved(oblique())


def check_geometry(file, scan):
    found = info(file)
    axes = (
        np.array([found[f"{axis}_direction"] for axis in ("column", "row", "page")]).T
        * found["voxel_size_mm"]
    )
    assert found["voxels"] == list(scan.values.shape)
    assert found["greatest_value"] == scan.values.max()
    np.testing.assert_allclose(axes, scan.lps_from_voxel[:3, :3], atol=1e-5)
    np.testing.assert_allclose(found["origin_lps_mm"], scan.lps_from_voxel[:3, 3], atol=1e-4)


def write_first_format(made, folder, bone):
    cameras = [
        {key: camera[key] for key in ("calibration", "video")}
        for camera in info(made / "trial.cfg")["cameras"]
    ]
    file = folder / "old.bonetrack"
    file.write_text(
        json.dumps({"format": "bonetrack-project", "version": 1, "cameras": cameras, "bones": [bone]})
    )
    return file


def bones_of(made, folder, *arguments):
    run("new", "-o", folder / "p.bonetrack", "--force", *cameras_of(made / "trial.cfg"), *arguments)
    return info(folder / "p.bonetrack")["bones"]


@pytest.mark.parametrize("name", WRITERS)
def test_voxels_keep_their_places_in_the_patient(made, small, name, tmp_path):
    scans = [scan for scan, _ in orientations(small)]
    files = [WRITERS[name](tmp_path / f"{index}{name}", scan) for index, scan in enumerate(scans)]
    check_geometry(files[0], small)
    bones = bones_of(made, tmp_path, *(word for file in files for word in ("--bone", file)))
    np.testing.assert_allclose(
        [bone["centre_mm"] for bone in bones], [scan.centre() for scan in scans], atol=1e-3
    )


def test_a_synthetic_bone_costs_the_same_from_a_nrrd(made, tmp_path):
    check_costs(made / "trial.cfg", made / "truth.tra", made / "edges.vie", "lps.nrrd", tmp_path)


def test_nifti_scaling_byte_order_and_units(small, tmp_path):
    content = bytearray(write_itk(tmp_path / "a.nii", small).read_bytes())
    struct.pack_into("<2f", content, 112, 2, -100)
    content[123] = 3  # Micrometres.
    layout = "i10s18sihbb8h3f4h8f3fhbb4f2i80s24s2h18f16s4s"
    swapped = struct.pack(">" + layout, *struct.unpack_from("<" + layout, content))
    (tmp_path / "b.NII").write_bytes(swapped + bytes(4) + small.values.T.astype(">i2").tobytes())
    check_geometry(
        tmp_path / "b.NII",
        Scan(2 * small.values - 100, np.diag([1e-3, 1e-3, 1e-3, 1]) @ small.lps_from_voxel),
    )


def test_dicom_with_a_tilted_gantry_rescaled_slices_and_compression(made, small, tmp_path):
    small.lps_from_voxel[:, 2] += 0.3 * small.lps_from_voxel[:, 1]
    folder = write_pydicom(
        tmp_path / "ct", small, intercept=lambda page: -1024 + 300 * page, compression=RLELossless
    )
    check_geometry(folder, small)
    np.testing.assert_allclose(
        bones_of(made, tmp_path, "--bone", folder)[0]["centre_mm"], small.centre(), atol=1e-3
    )


def test_dicom_among_scouts_stray_files_and_other_series(small, tmp_path):
    folder = write_pydicom(tmp_path / "disc/study/series", small)
    write_pydicom(folder, Scan(small.values[:, :, :1], np.eye(4)), "scout")
    for name in ("README.txt", "._IM0", "preview.jpg"):
        (folder / name).write_text("stray")
    check_geometry(tmp_path / "disc", small)
    write_pydicom(folder, small.padded(1), "soft")
    assert "'soft' with 7 files" in refusal("info", folder)
    check_geometry(folder / "soft3", small.padded(1))


def test_dicom_with_a_missing_or_cut_slice_is_refused(small, tmp_path):
    folder = write_pydicom(tmp_path / "ct", small)
    for file in sorted(folder.iterdir()):
        whole = file.read_bytes()
        file.write_bytes(whole[:-20])
        assert file.name in refusal("info", folder)
        file.write_bytes(whole)
    (folder / "IM2").unlink()
    assert "not evenly spaced" in refusal("info", folder)


def test_each_label_becomes_a_bone_in_the_frame_of_the_ct(made, small, tmp_path):
    ct = small.padded(4, value=40)
    labels = np.zeros_like(small.values)
    labels[:3], labels[4:, 2:] = 300, 2
    # The map is cropped, and stored in another order and space than the CT.
    label_file = write_itk(
        tmp_path / "map.nii.gz", Scan(labels, small.lps_from_voxel).reordered((2, 1, 0), 0)
    )
    bones = bones_of(made, tmp_path, "--ct", write_pydicom(tmp_path / "ct", ct), "--labels", label_file)
    assert [bone["name"] for bone in bones] == ["label2", "label300"]
    for bone in bones:
        inside = Scan(small.values * (labels == bone["label"]), small.lps_from_voxel)
        np.testing.assert_allclose(bone["centre_mm"], inside.centre(), atol=1e-3)
    far = write_itk(tmp_path / "far.mha", Scan(labels, np.eye(4)))
    assert "belongs to this CT" in refusal(
        "new",
        "--from",
        made / "trial.cfg",
        "-o",
        tmp_path / "q.bonetrack",
        "--ct",
        tmp_path / "ct",
        "--labels",
        far,
    )


def test_overlapping_segments_of_a_layered_seg_nrrd(made, small, tmp_path):
    layers = np.zeros((2, *small.values.shape))
    layers[0, :4], layers[0, 5:], layers[1, 2:6] = 1, 2, 1
    segments = {"radius": (0, 1), "épiphyse": (1, 1), "empty": (1, 2), "ulna": (0, 2)}
    fields = {"kinds": ["list", "domain", "domain", "domain"]}
    for index, (name, (layer, value)) in enumerate(segments.items()):
        fields |= {
            f"Segment{index}_{key}": text
            for key, text in (
                ("ID", index),
                ("Name", name.replace("é", "e?")),
                ("Layer", layer),
                ("LabelValue", value),
            )
        }
    file = write_pynrrd(
        tmp_path / "s.seg.nrrd", Scan(layers, small.lps_from_voxel), "RAS", np.uint8, **fields
    )
    file.write_bytes(file.read_bytes().replace(b"=e?", "=é".encode(), 1))
    bones = bones_of(made, tmp_path, "--ct", write_itk(tmp_path / "ct.nrrd", small), "--labels", file)
    assert [bone["name"] for bone in bones] == ["radius", "épiphyse", "ulna"]
    for bone in bones:
        layer, value = segments[bone["name"]]
        inside = Scan(small.values * (layers[layer] == value), small.lps_from_voxel)
        np.testing.assert_allclose(bone["centre_mm"], inside.centre(), atol=1e-3)


@pytest.mark.parametrize(
    ("dtype", "options"),
    [
        ("u1", {}),
        (">u2", {"byteorder": ">"}),
        ("i2", {"compression": "zlib"}),
        ("u2", {"bigtiff": True}),
        ("f4", {"imagej": True}),
        ("u2", {"tile": (16, 16), "compression": "lzma"}),
        ("u2", {"rowsperstrip": 4}),
    ],
)
def test_tiff_stacks_of_any_storage(made, dtype, options, tmp_path):
    values = np.random.default_rng(0).integers(-200, 200, (5, 21, 37))
    stored = values if np.dtype(dtype).kind != "u" else values.clip(0)
    tifffile.imwrite(tmp_path / "a.tif", stored.astype(dtype), photometric="minisblack", **options)
    bone = bones_of(made, tmp_path, "--bone", tmp_path / "a.tif", "--voxel-size", "0.5,1,2")[0]
    np.testing.assert_allclose(bone["centre_mm"], Scan.from_pages(values, (0.5, 1, 2)).centre())
    assert info(tmp_path / "a.tif")["frames"] == 5
