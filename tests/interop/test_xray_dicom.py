"""X-ray DICOM as a camera's video, against pydicom."""

import numpy as np
import pydicom
import pytest
import SimpleITK
from program import info, refusal, run
from pydicom import uid
from pydicom.dataset import Dataset
from pydicom.encaps import encapsulate, generate_frames
from recordings import check_frames, images, write_trial, write_xray, xray


def check_as_pydicom(file, white):
    check_frames(file, pydicom.dcmread(file).pixel_array, white)


@pytest.mark.parametrize("bits", [8, 10, 12, 16])
@pytest.mark.parametrize("syntax", [uid.ExplicitVRLittleEndian, uid.ImplicitVRLittleEndian, uid.RLELossless])
def test_many_frames_in_one_file(bits, syntax, tmp_path):
    data = xray(images(bits, width=43, height=31), bits, FrameTime=8)
    if syntax.is_compressed:
        data.compress(syntax)
    data.file_meta.TransferSyntaxUID = syntax
    file = write_xray(tmp_path / "IM0001", data)
    check_as_pydicom(file, 2**bits - 1)
    facts = info(file)
    assert [facts[key] for key in ("kind", "frames", "bits", "frames_per_second")] == ["images", 3, bits, 125]


def test_big_endian_and_bits_beside_the_stored_ones(tmp_path):
    data = xray(images())
    data.PixelData = (images() | 0x8000).astype(">u2").tobytes()
    data.file_meta.TransferSyntaxUID = uid.ExplicitVRBigEndian
    check_frames(write_xray(tmp_path / "a.dcm", data), images(), 4095)


def test_signed_values_and_colours(tmp_path):
    check_as_pydicom(write_xray(tmp_path / "a.dcm", xray(images().astype(np.int16), 13)), 4095)
    check_frames(write_xray(tmp_path / "a.dcm", xray(images().astype(np.int16) - 2048)), images(), 4095)
    grey = images(8)
    colours = xray(np.stack([grey // 2, grey, grey // 3], -1), 8, "RGB")
    check_frames(write_xray(tmp_path / "a.dcm", colours), grey, 255)
    colours.compress(uid.RLELossless)
    check_frames(write_xray(tmp_path / "a.dcm", colours), grey, 255)


def compressed(frames, bits, compressor, folder, fragments):
    """ITK's GDCM makes the code streams."""
    streams = []
    for frame in frames:
        SimpleITK.WriteImage(
            SimpleITK.GetImageFromArray(frame), folder / "one.dcm", useCompression=True, compressor=compressor
        )
        one = pydicom.dcmread(folder / "one.dcm")
        streams += generate_frames(one.PixelData, number_of_frames=1)
    data = xray(frames, bits)
    data.file_meta.TransferSyntaxUID = one.file_meta.TransferSyntaxUID
    data.PixelData = encapsulate(streams, fragments_per_frame=fragments, has_bot=False)
    return data


@pytest.mark.parametrize("compressor", ["JPEG", "JPEG2000"])
@pytest.mark.parametrize(("bits", "fragments"), [(8, 1), (12, 3), (16, 1)])
def test_lossless_jpeg_and_jpeg_2000(compressor, bits, fragments, tmp_path):
    file = write_xray(tmp_path / "a.dcm", compressed(images(bits), bits, compressor, tmp_path, fragments))
    check_frames(file, images(bits), 2**bits - 1)
    file.write_bytes(file.read_bytes()[:-100])
    assert "end of file" in refusal("info", write_trial(tmp_path, file))


def test_signed_jpeg_2000(tmp_path):
    frames = (images(16).astype(int) - 32768).astype(np.int16)
    check_frames(
        write_xray(tmp_path / "a.dcm", compressed(frames, 16, "JPEG2000", tmp_path, 1)), images(16), 65535
    )


@pytest.mark.parametrize(
    ("photometric", "sign", "inverted"),
    [
        ("MONOCHROME2", None, False),
        ("MONOCHROME1", None, True),
        ("MONOCHROME1", 1, False),
        ("MONOCHROME2", -1, True),
    ],
)
def test_the_stated_polarity_is_followed(photometric, sign, inverted, tmp_path):
    data = xray(4095 - images() if inverted else images(), 12, photometric)
    if sign:
        data.PixelIntensityRelationshipSign = sign
    check_frames(write_xray(tmp_path / "a.dcm", data), images(), 4095)


def write_series(folder, frames, numbers, **attributes):
    """The names run against time."""
    for frame, number in zip(frames, numbers, strict=True):
        data = xray(frame, InstanceNumber=number, AcquisitionTime=f"1200{0.02 * number:09.6f}", **attributes)
        write_xray(folder / f"{99 - number}.dcm", data)
    return folder


def test_a_file_for_each_frame_goes_by_instance_number(tmp_path):
    folder = write_series(tmp_path / "cam", images(count=5), range(1, 6), Modality="RF")
    check_frames(folder, images(count=5), 4095)
    assert info(folder)["frames_per_second"] == pytest.approx(50)
    (folder / "96.dcm").unlink()
    assert "image 3 is missing" in run("info", write_trial(tmp_path, folder)).stderr
    facts = info(tmp_path / "trial.cfg")
    assert (facts["frames"], facts["frames_per_second"]) == (5, pytest.approx(50))


def test_the_rate_comes_from_the_frames_times_before_the_rate_for_display(tmp_path):
    def rate(**attributes):
        data = xray(images(), RecommendedDisplayFrameRate=15, **attributes)
        return info(write_xray(tmp_path / "a.dcm", data))["frames_per_second"]

    groups = [Dataset() for _ in range(3)]
    for index, group in enumerate(groups):
        group.FrameContentSequence = [Dataset()]
        group.FrameContentSequence[0].FrameAcquisitionDateTime = f"20240501120000.{index}00+0100"
    assert rate() == 15
    assert rate(CineRate=30) == 30
    assert rate(FrameTimeVector=[0, 4, 4]) == pytest.approx(250)
    assert rate(PerFrameFunctionalGroupsSequence=groups) == pytest.approx(10, rel=1e-4)


def test_what_is_no_one_run_is_refused_with_the_cause(tmp_path):
    for name in ("a", "b"):
        write_xray(tmp_path / "runs" / name, xray(images()))
    assert "several X-ray runs" in refusal("info", tmp_path / "runs")
    ct = write_series(tmp_path / "ct", images(), range(3), Modality="CT")
    assert "a CT is given as a bone" in refusal("info", write_trial(tmp_path, ct))
    data = xray(images())
    data.file_meta.TransferSyntaxUID = uid.MPEG4HP41
    data.PixelData = encapsulate([bytes(100)])
    assert "is not read; export it uncompressed" in refusal("info", write_xray(tmp_path / "a.dcm", data))


def deflated(frames, **attributes):
    data = xray(frames, **attributes)
    data.file_meta.TransferSyntaxUID = uid.DeflatedExplicitVRLittleEndian
    return data


def test_deflated_files_are_read_and_leave_no_copy(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))
    file = write_xray(tmp_path / "a.dcm", deflated(images()))
    check_as_pydicom(file, 4095)
    for number, frame in enumerate(images()):
        write_xray(tmp_path / f"cam/{number}.dcm", deflated(frame, InstanceNumber=number + 1))
    check_frames(tmp_path / "cam", images(), 4095)
    # It is longer than what is inflated for its header.
    long = write_xray(tmp_path / "long.dcm", deflated(np.ones((10, 1024, 1024), np.uint16)))
    assert info(long)["frames"] == 10
    for cut in (file, long):
        cut.write_bytes(cut.read_bytes()[:-100])
        assert "cut short" in refusal("info", write_trial(tmp_path, cut))
    assert not list((tmp_path / "temporary").iterdir())
