"""NIfTI, NRRD, stacks of images and label maps, against nibabel and SimpleITK."""

import struct

import nibabel
import nrrd
import numpy as np
import pytest
import SimpleITK
import tifffile
from program import costs, info, read_poses, refusal, run, write_poses
from scans import RAS_FROM_LPS, Scan, oblique, read_tiff, write_itk, write_pynrrd
from test_volumes import bones_of, cameras_of, check_geometry, write_first_format

SIZE = (0.5, 1, 2)


@pytest.fixture
def ct():
    values = np.random.default_rng(0).integers(-1000, 1500, (9, 8, 7), dtype=np.int16)
    return Scan(values, np.diag([0.4, 0.7, 1.25, 1])).moved(oblique())


def shifted(scan, mm=1.2):
    motion = np.eye(4)
    motion[0, 3] = mm
    return scan.moved(motion)


def write_nibabel(file, by_qform, by_sform=None, codes=(1, 2), kind=nibabel.Nifti1Image, names=None):
    image = kind(by_qform.values, None)
    image.set_qform(RAS_FROM_LPS @ by_qform.lps_from_voxel, codes[0])
    image.set_sform(RAS_FROM_LPS @ (by_sform or by_qform).lps_from_voxel, codes[1])
    if names:
        rows = "".join(
            f'<Label Key="{key}" Red="1"><![CDATA[{name}]]></Label>' for key, name in names.items()
        )
        volume = f"<VolumeInformation><LabelTable>{rows}</LabelTable></VolumeInformation>"
        table = f"<CaretExtension>{volume}</CaretExtension>"
        image.header.extensions.append(nibabel.nifti1.Nifti1Extension(6, b"a comment"))
        image.header.extensions.append(nibabel.nifti1.Nifti1Extension(0, table.encode()))
    nibabel.save(image, file)
    return file


def as_itk_reads(file):
    image = SimpleITK.ReadImage(str(file))
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = (
        np.reshape(image.GetDirection(), (3, 3)) * image.GetSpacing(),
        image.GetOrigin(),
    )
    return Scan(SimpleITK.GetArrayFromImage(image).T, matrix)


@pytest.mark.parametrize("codes", [(1, 2), (1, 1), (2, 4), (0, 2), (1, 0), (0, 0)])
def test_a_nifti_lies_where_itk_puts_it(ct, codes, tmp_path):
    file = write_nibabel(tmp_path / "ct.nii", ct, shifted(ct), codes)
    check_geometry(file, as_itk_reads(file))
    assert ("apart" in run("info", file).stderr) == (codes in [(1, 2), (2, 4)])


@pytest.mark.parametrize("name", ["ct.nii.gz", "ct.hdr"])
def test_nifti_2_and_pairs(ct, name, tmp_path):
    kind = nibabel.Nifti2Image if "nii" in name else nibabel.Nifti1Pair
    check_geometry(write_nibabel(tmp_path / name, ct, kind=kind), ct)
    assert run("info", tmp_path / name).stderr == ""


def test_a_nifti_with_no_offset_to_its_voxels(ct, tmp_path):
    content = bytearray(write_nibabel(tmp_path / "a.nii", ct).read_bytes())
    struct.pack_into("<f", content, 108, 0)
    (tmp_path / "a.nii").write_bytes(content)
    check_geometry(tmp_path / "a.nii", ct)


@pytest.mark.parametrize("follows", ["qform", "sform", "cropped"])
def test_labels_stay_on_a_nifti_with_two_transforms(made, ct, follows, tmp_path):
    file = write_nibabel(tmp_path / "ct.nii", ct, shifted(ct))
    mask = Scan(np.pad(np.ones((3, 4, 3), np.int16), [(2, 4), (2, 2), (2, 2)]), ct.lps_from_voxel)
    labels = {"qform": mask, "sform": shifted(mask), "cropped": mask.padded(-1)}[follows]
    bone = bones_of(made, tmp_path, "--ct", file, "--labels", write_pynrrd(tmp_path / "l.nrrd", labels))[0]
    np.testing.assert_allclose(
        bone["centre_mm"], Scan(ct.values * mask.values, ct.lps_from_voxel).centre(), atol=1e-3
    )
    assert "qform" in bone["coordinate_system"]


def test_a_project_of_the_first_format_keeps_the_coordinates_of_its_poses(made, ct, tmp_path):
    write_nibabel(tmp_path / "ct.nii", ct, shifted(ct))
    old = write_first_format(made, tmp_path, {"file": "ct.nii"})
    assert "the sform is kept" in run("info", old).stderr
    run("new", "--from", old, "-o", tmp_path / "saved.bonetrack")
    again = bones_of(made, tmp_path, "--bone", tmp_path / "ct.nii", "--legacy-placement")
    for bones in (info(old)["bones"], info(tmp_path / "saved.bonetrack")["bones"], again):
        np.testing.assert_allclose(bones[0]["centre_mm"], shifted(ct).centre(), atol=1e-3)


def test_a_nrrd_with_spacings_and_axis_mins(ct, tmp_path):
    nrrd.write(str(tmp_path / "a.nrrd"), ct.values, {"spacings": SIZE, "axis mins": [10, -20, 5]})
    check_geometry(tmp_path / "a.nrrd", as_itk_reads(tmp_path / "a.nrrd"))


@pytest.mark.parametrize(("unit", "mm"), [("cm", 10), ("microns", 1e-3), ("meter", 1e3), ("inch", 25.4)])
def test_stated_units(ct, unit, mm, tmp_path):
    scaled = Scan(ct.values, np.diag([1 / mm] * 3 + [1]) @ ct.lps_from_voxel)
    check_geometry(write_pynrrd(tmp_path / "a.nrrd", scaled, **{"space units": [unit] * 3}), ct)
    file = write_itk(tmp_path / "LISTER.mhd", scaled)
    file.write_text(file.read_text().replace("DimSize", f"DistanceUnits = {unit}\nDimSize"))
    check_geometry(file, ct)
    assert info(file)["unit"] == unit


def test_valid_files_that_are_no_volume_are_not_called_damaged(made, ct, tmp_path):
    times = Scan(np.stack([ct.values] * 3), ct.lps_from_voxel)
    write_pynrrd(tmp_path / "times.nrrd", times, kinds=["list"] + ["domain"] * 3)
    write_pynrrd(tmp_path / "colours.nrrd", times, kinds=["RGB-color"] + ["domain"] * 3)
    write_nibabel(tmp_path / "times.nii", Scan(times.values.T, ct.lps_from_voxel))
    write_pynrrd(tmp_path / "lone.nhdr", ct)
    (tmp_path / "lone.raw.gz").unlink()
    tifffile.imwrite(
        tmp_path / "hyper.tif", np.ones((4, 2, 8, 8), "u2"), imagej=True, metadata={"axes": "ZCYX"}
    )
    new = ["new", "-o", tmp_path / "p.bonetrack", *cameras_of(made / "trial.cfg"), "--bone"]
    causes = {
        "times.nrrd": "3 volumes",
        "colours.nrrd": "colours",
        "times.nii": "3 volumes",
        "lone.nhdr": "lone.raw.gz",
    }
    for name, cause in causes.items():
        message = refusal(*new, tmp_path / name)
        assert cause in message and "is damaged" not in message
    assert "2 channels" in refusal(*new, tmp_path / "hyper.tif", "--voxel-size", "1,1,1")


def write_slices(folder, pages, extension="tif"):
    folder.mkdir()
    for index, page in enumerate(pages):
        SimpleITK.WriteImage(SimpleITK.GetImageFromArray(page), str(folder / f"ct2_{index + 5}.{extension}"))
    (folder / "scan.log").write_text("a scanner's notes")
    return folder


def write_stack(kind, folder, pages):
    file = folder / "a.tif"
    if kind == "imagej_signed":
        stored = (np.where(pages > 0, pages.astype(int), -1000) + 32768).astype("u2")
        tifffile.imwrite(
            file, stored, imagej=True, metadata={"axes": "ZYX", "cf": 0, "c0": -32768.0, "c1": 1.0}
        )
    elif kind == "fractions":
        tifffile.imwrite(file, np.where(pages > 0, pages / 2000, np.nan).astype("f4"))
    elif kind == "palette":
        colours = np.random.default_rng(0).integers(0, 65535, (3, 256)).astype("u2")
        tifffile.imwrite(file, (pages // 8).astype("u1"), photometric="palette", colormap=colours)
    else:
        return write_slices(folder / "slices", pages, kind)
    return file


@pytest.mark.parametrize("kind", ["imagej_signed", "fractions", "palette", "tif", "png"])
def test_stacks_give_the_bone_of_a_plain_tiff(made, kind, tmp_path):
    bone = info(made / "trial.cfg")["bones"][0]
    pages = read_tiff(bone["file"]).clip(0, 2000) // 8 * 8
    tifffile.imwrite(tmp_path / "plain.tif", pages // 8 if kind == "palette" else pages)
    poses = write_poses(tmp_path / "p.tra", read_poses(made / "truth.tra")[:1, :1])
    options = ["--voxel-size", ",".join(map(str, bone["voxel_size_mm"])), "--poses", poses]
    wanted = bones_of(made, tmp_path, "--bone", tmp_path / "plain.tif", *options)[0]
    wanted_costs = costs(tmp_path / "p.bonetrack")
    found = bones_of(made, tmp_path, "--bone", write_stack(kind, tmp_path, pages), *options)[0]
    assert (found["voxels"], found["centre_mm"]) == (wanted["voxels"], wanted["centre_mm"])
    # A palette's 8 bits fill the classic ray caster's scale, which 16 bits of a CT do not.
    if kind != "palette":
        np.testing.assert_allclose(costs(tmp_path / "p.bonetrack"), wanted_costs, atol=1e-3)


def test_a_folder_of_slices_with_flips_labels_and_a_gap(made, tmp_path):
    pages = np.random.default_rng(0).integers(0, 3, (8, 6, 5)).astype("u2")
    folder = write_slices(tmp_path / "ct", pages)
    size = ["--voxel-size", "0.5,1,2"]
    for flip, axes in {"1,0,0": [2], "0,1,1": [0, 1], "1,1,0": [1, 2]}.items():
        bone = bones_of(made, tmp_path, "--bone", folder, *size, "--flip", flip)[0]
        np.testing.assert_allclose(bone["centre_mm"], Scan.from_pages(np.flip(pages, axes), SIZE).centre())
    assert bone["order"] == "ct2_5.tif to ct2_12.tif"
    tifffile.imwrite(tmp_path / "labels.tif", (pages == 2).astype("u1"))
    bone = bones_of(made, tmp_path, "--ct", folder, "--labels", tmp_path / "labels.tif", *size)[0]
    np.testing.assert_allclose(bone["centre_mm"], Scan.from_pages(pages == 2, SIZE).centre())
    (folder / "ct2_9.tif").unlink()
    assert "between ct2_8.tif and ct2_10.tif" in refusal("info", tmp_path / "p.bonetrack")


def test_the_voxel_size_that_imagej_noted_is_compared(made, tmp_path):
    notes = {"axes": "ZYX", "unit": "um", "spacing": 40}
    tifffile.imwrite(
        tmp_path / "a.tif", np.ones((5, 8, 8), "u2"), imagej=True, resolution=(0.05, 0.05), metadata=notes
    )
    new = [
        "new",
        "--force",
        "-o",
        tmp_path / "p.bonetrack",
        *cameras_of(made / "trial.cfg"),
        "--bone",
        tmp_path / "a.tif",
    ]
    assert "--voxel-size 0.02,0.02,0.04" in refusal(*new)
    assert "it states voxels" in run(*new, "--voxel-size", "0.02,0.02,0.02").stderr
    assert "it states voxels" not in run(*new, "--voxel-size", "0.02,0.02,0.04").stderr


def test_a_folder_of_masks_and_totalsegmentators_names(made, ct, tmp_path):
    labels = np.zeros_like(ct.values)
    labels[:3], labels[5:, 2:], labels[4] = 75, 76, 200
    names = {75: "radius_left", 76: "ulna_left", 1: "spleen"}
    (tmp_path / "masks").mkdir()
    # A script that copies the map's header gives the CT names too.
    file = write_nibabel(tmp_path / "masks/ct.nii.gz", ct, names=names)
    for value, name in names.items():
        write_nibabel(
            tmp_path / f"masks/{name}.nii.gz", Scan((labels == value).astype("u1"), ct.lps_from_voxel)
        )
    one_map = write_nibabel(tmp_path / "map.nii.gz", Scan(labels, ct.lps_from_voxel), names=names)
    for source, more in ((tmp_path / "masks", []), (one_map, ["label200"])):
        bones = bones_of(made, tmp_path, "--ct", file, "--labels", source)
        assert [bone["name"] for bone in bones] == ["radius_left", "ulna_left", *more]
        for bone, value in zip(bones, (75, 76, 200), strict=False):
            inside = Scan(ct.values * (labels == value), ct.lps_from_voxel)
            np.testing.assert_allclose(bone["centre_mm"], inside.centre(), atol=1e-3)


def test_fractions_make_a_ct_but_no_label_map(made, ct, tmp_path):
    file = write_pynrrd(tmp_path / "a.nrrd", Scan(ct.values / 1e5, ct.lps_from_voxel), dtype="<f4")
    np.testing.assert_allclose(
        bones_of(made, tmp_path, "--bone", file)[0]["centre_mm"], ct.centre(), atol=1e-3
    )
    new = ["new", "-o", tmp_path / "q.bonetrack", *cameras_of(made / "trial.cfg"), "--ct", file, "--labels"]
    assert "whole numbers" in refusal(*new, file)
    moved = write_pynrrd(tmp_path / "moved.nrrd", shifted(Scan(np.ones_like(ct.values), ct.lps_from_voxel)))
    assert "lies elsewhere" in run(*new, moved).stderr


def test_a_calibration_that_clips_is_named_and_old_projects_keep_the_stored_values(made, tmp_path):
    pages = np.random.default_rng(0).integers(0, 2000, (8, 6, 5)).astype("u2")
    file = tmp_path / "a.tif"
    tifffile.imwrite(file, pages, imagej=True, metadata={"axes": "ZYX", "cf": 0, "c0": -1024, "c1": 1})
    assert "stored -1024" in info(file)["values_as_a_volume"]
    bones_of(made, tmp_path, "--bone", file, "--voxel-size", "0.5,1,2")
    assert "voxels into 0" in run("info", tmp_path / "p.bonetrack").stderr
    old = write_first_format(made, tmp_path, {"file": "a.tif", "voxel_size": SIZE})
    np.testing.assert_allclose(info(old)["bones"][0]["centre_mm"], Scan.from_pages(pages, SIZE).centre())


@pytest.mark.parametrize("calibration", [{"cf": 0, "c0": -1024, "c1": 1}, {}])
def test_a_relinked_stack_of_an_old_project_is_as_one_that_was_found(calibration, made, tmp_path):
    pages = np.random.default_rng(0).integers(0, 2000, (8, 6, 5)).astype("u2")
    tifffile.imwrite(tmp_path / "a.tif", pages, imagej=True, metadata={"axes": "ZYX", **calibration})
    old = write_first_format(made, tmp_path, {"file": "a.tif", "voxel_size": SIZE})
    found, relinked = tmp_path / "found.bonetrack", tmp_path / "relinked.bonetrack"
    run("new", "--from", old, "-o", found)
    (tmp_path / "archive").mkdir()
    (tmp_path / "a.tif").rename(tmp_path / "archive/a.tif")
    # This saves it in the new format while the stack is away.
    run("convert", write_poses(tmp_path / "a.tra", np.eye(4)[None]), "-o", old)
    assert (
        "unchecked" not in run("new", "--from", old, "--relink", tmp_path / "archive", "-o", relinked).stderr
    )
    np.testing.assert_allclose(info(relinked)["bones"][0]["centre_mm"], Scan.from_pages(pages, SIZE).centre())
    assert ("legacy_placement" in relinked.read_text()) == ("legacy_placement" in found.read_text())


@pytest.mark.parametrize(
    ("shape", "options", "cause"),
    [
        ((5, 2, 8, 8), {"ome": True, "metadata": {"axes": "ZCYX"}}, "2 channels"),
        ((5, 2, 8, 8), {}, "5 x 2 images"),
        ((5, 8, 8), {"truncate": True}, "1 of its 5 slices"),
        ((5, 8, 8), {"ome": True, "metadata": {"axes": "ZYX"}}, None),
        ((5, 8, 8), {"ome": True}, None),
        ((1, 5, 8, 8), {}, None),
    ],
)
def test_the_pages_of_a_tiff_must_be_one_whole_volume(made, shape, options, cause, tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.ones(shape, "u2"), **options)
    bone = ["--bone", tmp_path / "a.tif", "--voxel-size", "1,1,1"]
    if cause:
        assert cause in refusal("new", "-o", tmp_path / "p.bonetrack", *cameras_of(made / "trial.cfg"), *bone)
    else:
        assert bones_of(made, tmp_path, *bone)[0]["voxels"] == [8, 8, 5]


def test_an_outlier_does_not_decide_the_stretch(ct, tmp_path):
    values = ct.values / 1500
    values[4, 4, 4] = 20
    file = write_pynrrd(tmp_path / "a.nrrd", Scan(values, ct.lps_from_voxel), dtype="<f4")
    assert "a few reach 20" in run("info", file).stderr
    assert info(file)["greatest_value"] == pytest.approx(20 * 2000, rel=0.05)


@pytest.mark.parametrize("kind", ["u1", "i2"])
@pytest.mark.parametrize("count", [1, 2, 7])
def test_labels_that_nibabel_scaled_are_whole_numbers(ct, kind, count, tmp_path):
    image = nibabel.Nifti1Image((ct.values % (count + 1)).astype(float), np.eye(4))
    image.set_data_dtype(kind)
    nibabel.save(image, tmp_path / "a.nii")
    assert nibabel.load(tmp_path / "a.nii").dataobj.slope != 1
    assert [label["value"] for label in info(tmp_path / "a.nii")["labels"]] == list(range(1, count + 1))


def test_info_on_a_folder_of_masks_and_on_plain_landmarks(ct, tmp_path):
    for name, value in {"empty": 0, "radius": 1}.items():
        write_nibabel(tmp_path / f"{name}.nii.gz", Scan(np.full_like(ct.values, value), ct.lps_from_voxel))
    masks = info(tmp_path)["masks"]
    assert [(mask["file"], "left_out" in mask) for mask in masks] == [
        ("empty.nii.gz", True),
        ("radius.nii.gz", False),
    ]
    (tmp_path / "a.csv").write_text("12,15,-30\n14,18,0\n16,45,-28")
    assert info(tmp_path / "a.csv")["coordinate_system"] == "the bone's own"
