"""DICOM folders as scanners and archives write them, against pydicom and SimpleITK."""

import copy
import shutil

import numpy as np
import pydicom
import pytest
import SimpleITK
from program import info, refusal, run
from pydicom import uid
from scans import Scan, oblique, write_pydicom
from test_volumes import bones_of, check_geometry, write_first_format


@pytest.fixture
def ct():
    values = np.random.default_rng(0).integers(-1000, 1500, (7, 6, 12), dtype=np.int16)
    return Scan(values, np.diag([0.4, 0.7, 0.5, 1])).moved(oblique())


def slices_of(folder, prefix="IM"):
    """In the order of their places."""
    found = [pydicom.dcmread(file) for file in folder.glob(prefix + "*")]
    normal = np.cross(*np.reshape(found[0].ImageOrientationPatient, (2, 3)))
    return sorted(found, key=lambda data: normal @ data.ImagePositionPatient)


def item(**attributes):
    data = pydicom.Dataset()
    data.update(attributes)
    return [data]


def write_enhanced(folder, scans, name="thin", syntax=uid.ExplicitVRLittleEndian):
    """One file, with a stack for each scan and its frames in no order."""
    frames = [
        (stack, data)
        for stack, scan in enumerate(scans)
        for data in slices_of(write_pydicom(folder / "loose", scan, f"s{stack}_"), f"s{stack}_")
    ]
    shutil.rmtree(folder / "loose")
    frames = [frames[index] for index in np.random.default_rng(2).permutation(len(frames))]
    whole = copy.deepcopy(frames[0][1])
    whole.SOPClassUID, whole.SeriesDescription = uid.EnhancedCTImageStorage, name
    whole.set_pixel_data(np.stack([data.pixel_array for _, data in frames]), "MONOCHROME2", 16)
    whole.SharedFunctionalGroupsSequence = item(
        PlaneOrientationSequence=item(ImageOrientationPatient=whole.ImageOrientationPatient),
        PixelMeasuresSequence=item(PixelSpacing=whole.PixelSpacing),
        PixelValueTransformationSequence=item(RescaleSlope=1, RescaleIntercept=-1024),
    )
    whole.PerFrameFunctionalGroupsSequence = [
        item(
            FrameContentSequence=item(StackID=str(stack)),
            PlanePositionSequence=item(ImagePositionPatient=data.ImagePositionPatient),
        )[0]
        for stack, data in frames
    ]
    del whole.ImagePositionPatient, whole.ImageOrientationPatient, whole.PixelSpacing
    del whole.RescaleSlope, whole.RescaleIntercept
    whole.file_meta.TransferSyntaxUID = syntax
    whole.save_as(folder / f"{name}.dcm", enforce_file_format=True)
    return folder


def check_voxels(made, tmp_path, path, scan, *options):
    bone = bones_of(made, tmp_path, "--bone", path, *options)[0]
    assert bone["voxels"] == list(scan.values.shape)
    np.testing.assert_allclose(bone["centre_mm"], scan.centre(), atol=1e-3)
    return bone


def test_a_plain_series_is_what_itk_reads(ct, tmp_path):
    folder = write_pydicom(tmp_path / "ct", ct)
    image = SimpleITK.ReadImage(SimpleITK.ImageSeriesReader.GetGDCMSeriesFileNames(str(folder)))
    found = info(folder)
    np.testing.assert_allclose(found["origin_lps_mm"], image.GetOrigin(), atol=1e-6)
    np.testing.assert_allclose(found["voxel_size_mm"], image.GetSpacing(), atol=1e-6)
    assert found["greatest_value"] == SimpleITK.GetArrayFromImage(image).max()
    assert (found["series"], found["coordinate_system"], found["unit"]) == ("IM", "LPS", "mm")
    assert found["order"].startswith("by position")


@pytest.mark.parametrize("image_type", [["DERIVED", "SECONDARY", "LOCALIZER"], None])
def test_a_localizer_inside_the_series_is_left_out(made, ct, image_type, tmp_path):
    folder = write_pydicom(tmp_path / "ct", ct)
    scout = slices_of(folder)[0]
    scout.ImageType, scout.ImageOrientationPatient = image_type, [0, 1, 0, 0, 0, -1]
    scout.set_pixel_data(np.full((32, 32), 9000, np.uint16), "MONOCHROME2", 16)
    scout.save_as(folder / "A")
    check_geometry(folder, ct)
    check_geometry(folder / "A", ct)
    check_voxels(made, tmp_path, folder, ct)


@pytest.mark.parametrize("syntax", [uid.ExplicitVRLittleEndian, uid.DeflatedExplicitVRLittleEndian])
def test_an_enhanced_ct_alone_or_beside_a_scout(made, ct, syntax, tmp_path):
    folder = write_enhanced(tmp_path / "ct", [ct], syntax=syntax)
    check_geometry(folder / "thin.dcm", ct)
    write_pydicom(folder, Scan(ct.values[:, :, :1], np.eye(4)), "scout")
    check_geometry(folder, ct)
    check_voxels(made, tmp_path, folder, ct)


@pytest.mark.parametrize("syntax", [uid.DeflatedExplicitVRLittleEndian, uid.ImplicitVRLittleEndian])
def test_other_transfer_syntaxes(made, ct, syntax, tmp_path):
    folder = write_pydicom(tmp_path / "ct", ct)
    for data in slices_of(folder):
        data.file_meta.TransferSyntaxUID = syntax
        data.save_as(data.filename, enforce_file_format=True)
    check_voxels(made, tmp_path, folder, ct)
    (folder / "IM3").write_bytes((folder / "IM3").read_bytes()[:-30])
    assert "IM3" in refusal("info", folder)


@pytest.mark.parametrize("compressor", ["JPEG2000", "JPEG"])
def test_jpeg_compression(made, compressor, tmp_path):
    ct = Scan(np.random.default_rng(0).integers(-1000, 1500, (40, 36, 4), dtype=np.int16), oblique())
    folder = write_pydicom(tmp_path / "ct", ct)
    for data in slices_of(folder):
        SimpleITK.WriteImage(
            SimpleITK.GetImageFromArray(data.pixel_array), tmp_path / "a.dcm", True, compressor=compressor
        )
        packed = pydicom.dcmread(tmp_path / "a.dcm")
        assert packed.file_meta.TransferSyntaxUID.is_compressed
        data.file_meta.TransferSyntaxUID, data["PixelData"] = (
            packed.file_meta.TransferSyntaxUID,
            packed["PixelData"],
        )
        data.save_as(data.filename)
    check_geometry(folder, ct)
    check_voxels(made, tmp_path, folder, ct)
    data.file_meta.TransferSyntaxUID = uid.HTJ2KLossless
    data.save_as(data.filename)
    message = refusal("info", folder)
    assert "compression" in message and "damaged" not in message


def test_several_series_are_listed_and_one_is_chosen(made, ct, tmp_path):
    folder = write_enhanced(tmp_path / "ct", [ct])
    thick = Scan(ct.values[:, :, ::3], ct.lps_from_voxel @ np.diag([1, 1, 3, 1]))
    write_pydicom(folder, thick, "thick")
    message = refusal("info", folder)
    assert "'thin' with 1 file (12 slices 0.5 mm apart" in message and "'thick' with 4 files" in message
    check_geometry(folder / "thin.dcm", ct)
    assert info(folder, "--series", "thick")["voxels"] == [7, 6, 4]
    assert check_voxels(made, tmp_path, folder, ct, "--series", "thin")["series"] == "thin"
    assert "no series 'soft'" in refusal("info", folder, "--series", "soft")


def test_volumes_that_share_a_series_are_told_apart(made, ct, tmp_path):
    later = Scan(ct.values[::-1], ct.lps_from_voxel)
    folder = write_enhanced(tmp_path / "enhanced", [ct, later])
    assert "'thin (2)'" in refusal("info", folder / "thin.dcm")
    check_voxels(made, tmp_path, folder, later, "--series", "thin (2)")
    folder = write_pydicom(write_pydicom(tmp_path / "times", ct, "a"), later, "b")
    for data in slices_of(folder, ""):
        data.AcquisitionNumber = "ab".index(data.SeriesDescription)
        data.SeriesInstanceUID, data.SeriesDescription = "1.2.3", "4D"
        data.save_as(data.filename)
    assert "several series" in refusal("info", folder)
    check_voxels(made, tmp_path, folder / "b3", later)


@pytest.mark.parametrize("change", [{"PixelSpacing": [0.9, 0.9]}, {"ImagePositionPatient": [3, 0, 2]}])
def test_a_changing_field_of_view_is_refused_with_the_slice(ct, change, tmp_path):
    folder = write_pydicom(tmp_path / "ct", Scan(ct.values, np.diag([0.4, 0.7, 0.5, 1])))
    odd = slices_of(folder)[4]
    odd.update(change)
    odd.save_as(odd.filename)
    message = refusal("info", folder)
    assert "field of view" in message and f"IM{odd.InstanceNumber} " in message


def test_repeated_slices_count_once(made, ct, tmp_path):
    folder = write_pydicom(tmp_path / "ct", ct)
    shutil.copytree(folder, folder / "copy")
    assert run("info", folder).stderr == ""
    again = slices_of(folder)[5]
    again.SOPInstanceUID, again.InstanceNumber = uid.generate_uid(), 99
    again.save_as(folder / "again")
    assert "such as again" in run("info", folder).stderr
    check_voxels(made, tmp_path, folder, ct)


@pytest.mark.parametrize("kept", [[0, 1, 2, 3, 4, 6, 8, 10, 12], [0, 3, 6, 7, 8, 9, 10, 11, 12]])
def test_two_spacings_are_resampled_to_the_finer(made, kept, tmp_path):
    # Linear along the pages, so that interpolation must give the lost ones back.
    column, _, page = np.indices((7, 6, 13))
    ct = Scan((100 * page * (column < 4)).astype(np.int16), np.diag([0.4, 0.7, 0.5, 1])).moved(oblique())
    folder = write_pydicom(tmp_path / "ct", ct)
    for page, data in enumerate(slices_of(folder)):
        if page not in kept:
            (folder / f"IM{data.InstanceNumber}").unlink()
    check_geometry(folder, ct)
    assert "9 slices of uneven spacing" in check_voxels(made, tmp_path, folder, ct)["values"]


@pytest.mark.parametrize("lost", [[1], [5], [10], [4, 5], [3, 5]])
def test_a_missing_slice_is_not_taken_for_a_second_spacing(ct, lost, tmp_path):
    slices = slices_of(write_pydicom(tmp_path, ct))
    for page in lost:
        (tmp_path / f"IM{slices[page].InstanceNumber}").unlink()
    assert f"between IM{slices[lost[0] - 1].InstanceNumber} and" in refusal("info", tmp_path)


def test_padding_and_unused_bits_are_not_bone(made, ct, tmp_path):
    ct.values[0] = -1000
    folder = write_pydicom(tmp_path / "ct", ct)
    for data in slices_of(folder):
        stored = data.pixel_array.copy()
        stored[:, 0] = 4095
        data.PixelData, data.BitsStored, data.HighBit = (stored | 0x8000).tobytes(), 12, 11
        data.add_new("PixelPaddingValue", "US", 4095)
        data.save_as(data.filename)
    check_geometry(folder, ct)
    check_voxels(made, tmp_path, folder, ct)


def test_what_is_no_ct_is_named(ct, tmp_path):
    folder = write_pydicom(tmp_path / "ct", ct)
    (folder / "IM99").touch()
    assert "IM99: left out" in run("info", folder).stderr
    labels = slices_of(write_pydicom(tmp_path / "loose", ct))[0]
    labels.Modality = "SEG"
    (tmp_path / "seg").mkdir()
    labels.save_as(tmp_path / "seg/a.dcm")
    assert "a DICOM segmentation" in refusal("info", tmp_path / "seg")


def test_a_project_of_the_first_format_keeps_its_series(made, ct, tmp_path):
    folder = write_enhanced(tmp_path / "ct", [ct])
    write_pydicom(folder, Scan(ct.values[:, :, ::3], ct.lps_from_voxel @ np.diag([1, 1, 3, 1])), "thick")
    old = write_first_format(made, tmp_path, {"file": "ct"})
    assert "'thick' is taken" in run("info", old).stderr
    run("new", "--from", old, "-o", tmp_path / "saved.bonetrack")
    assert info(tmp_path / "saved.bonetrack")["bones"][0]["series"] == "thick"
    (tmp_path / "archive").mkdir()
    folder.rename(tmp_path / "archive/ct")
    assert info(old, "--relink", tmp_path / "archive")["bones"][0]["series"] == "thick"


@pytest.mark.parametrize("lost", [[3, 5, 7], [1, 3]])
def test_instance_numbers_tell_lost_slices_from_a_second_spacing(ct, lost, tmp_path):
    slices = slices_of(write_pydicom(tmp_path, ct))
    for page in reversed(lost):
        (tmp_path / f"IM{slices.pop(page).InstanceNumber}").unlink()

    def renumber(numbers):
        for number, data in zip(numbers, slices, strict=True):
            data.InstanceNumber = number
            data.save_as(data.filename)

    renumber([20 - page for page in range(12) if page not in lost])
    assert "numbers jump" in refusal("info", tmp_path)
    renumber(range(len(slices)))
    assert "uneven spacing" in run("info", tmp_path).stderr


@pytest.mark.parametrize(
    "change", [{"ImagePositionPatient": None}, {"ImageOrientationPatient": [0, 1, 0, 0, 0, 1]}]
)
def test_an_end_slice_that_is_left_out_is_named_unless_it_is_a_scout(ct, change, tmp_path):
    last = slices_of(write_pydicom(tmp_path, ct))[-1]
    last.update(change)
    last.save_as(last.filename)
    assert f"1 of the series' images, such as IM{last.InstanceNumber}," in run("info", tmp_path).stderr
    last.ImageType = ["ORIGINAL", "PRIMARY", "LOCALIZER"]
    last.save_as(last.filename)
    assert run("info", tmp_path).stderr == ""
