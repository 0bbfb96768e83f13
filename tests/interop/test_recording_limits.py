"""Recordings and tracks past a limit, or whose headers lie, are refused within 1 GiB."""

import struct

import pytest
import SimpleITK
from pydicom.uid import RLELossless
from recordings import images, write_cine, write_xray, xray
from test_limits import check_refused, patch, pytestmark  # noqa: F401

WIDTH, COUNT, SETUP, OFFSETS = 48, 20, 28, 32


@pytest.mark.parametrize("packing", [0, 256])
@pytest.mark.parametrize(
    ("offset", "values"),
    [
        (WIDTH, (60000, 60000)),
        (WIDTH, (8000, 8000)),
        (COUNT, (4_000_000_000,)),
        (COUNT, (1_000_000,)),
        (SETUP, (4_000_000_000,)),
        (OFFSETS, (4_000_000_000,)),
    ],
)
def test_cine(packing, offset, values, tmp_path):
    check_refused(
        patch(write_cine(tmp_path / "a.cine", images(), packing), offset, f"<{len(values)}I", *values)
    )


@pytest.mark.parametrize("side", [2_000_000_000, 8192])
def test_bmp(side, tmp_path):
    SimpleITK.WriteImage(SimpleITK.GetImageFromArray(images(8)[0]), tmp_path / "a.bmp")
    check_refused(patch(tmp_path / "a.bmp", 18, "<2i", side, side))


@pytest.mark.parametrize(
    ("compressed", "attributes"),
    [
        (False, {"Rows": 65535, "Columns": 65535}),
        (False, {"Rows": 8000, "Columns": 8000}),
        (False, {"Rows": 20}),
        (False, {"NumberOfFrames": 2_000_000_000}),
        (True, {"Rows": 65535, "Columns": 65535}),
        (True, {"NumberOfFrames": 1_000_000}),
    ],
)
def test_xray_dicom(compressed, attributes, tmp_path):
    data = xray(images())
    if compressed:
        data.compress(RLELossless)
    data.update(attributes)
    check_refused(write_xray(tmp_path / "a.dcm", data))


@pytest.mark.parametrize("name", ["a.bmp", "a.cine", "a.dcm", "a.jts", "a.mraw"])
def test_huge_files(name, tmp_path):
    with (tmp_path / name).open("wb") as file:
        file.write(b"BM" + struct.pack("<I", 0))
        file.truncate(5 << 30)
    check_refused(tmp_path / name)


@pytest.mark.parametrize(("name", "row"), [("a.jts", b"NOT_OPTIMIZED,0,0,0,0,0\n"), ("a.tra", b"None\n")])
def test_too_many_frames_with_no_pose(name, row, tmp_path):
    (tmp_path / name).write_bytes(row * 1_000_001)
    check_refused(tmp_path / name)
