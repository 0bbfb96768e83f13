"""A file past a limit, or whose header lies, is refused within 1 GiB. bench/refusals.py times these."""

import gzip
import os
import resource
import struct
import subprocess
import zlib

import numpy as np
import pydicom
import pytest
import SimpleITK
import tifffile
from program import run
from scans import Scan, write_itk, write_pydicom, write_pynrrd

pytestmark = pytest.mark.skipif(
    os.environ.get("SANITIZED") == "1", reason="a sanitizer cannot start under a memory cap"
)

SCAN = Scan(np.random.default_rng(0).integers(0, 999, (40, 30, 20), dtype=np.int16), np.eye(4))
# Past the limits; within them but past the memory cap; a little too large; too small.
SIZES = [(30000, 30000, 30000), (2000, 2000, 500), (40, 30, 21), (40, 30, 10)]


def check_refused(file, *command):
    def spent():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    # Processor time, which a busy machine does not stretch.
    start = spent()
    message = run(*(command or ("info", file)), status=2, preexec_fn=cap).stderr
    seconds = spent() - start
    print(f"{seconds:.3f} s {message}", end="")
    assert message.startswith("error: ") and message.count("\n") == 1 and file.name in message
    assert "memory" not in message
    return message


def replace(file, old, new):
    content = file.read_bytes()
    assert old in content
    file.write_bytes(content.replace(old, new, 1))
    return file


def patch(file, offset, layout, *values):
    content = bytearray(file.read_bytes())
    struct.pack_into(layout, content, offset, *values)
    file.write_bytes(content)
    return file


@pytest.mark.parametrize("size", SIZES)
def test_volumes(size, tmp_path):
    text = " ".join(map(str, size)).encode()
    for encoding in ("raw", "gzip"):
        check_refused(replace(write_pynrrd(tmp_path / "a.nrrd", SCAN, encoding=encoding), b"40 30 20", text))
        check_refused(
            replace(write_itk(tmp_path / "a.mha", SCAN, compress=encoding == "gzip"), b"40 30 20", text)
        )
    nifti = patch(write_itk(tmp_path / "a.nii", SCAN), 42, "<3h", *size)
    check_refused(nifti)
    (tmp_path / "a.nii.gz").write_bytes(gzip.compress(nifti.read_bytes()))
    check_refused(tmp_path / "a.nii.gz")


@pytest.mark.parametrize("side", [65535, 8000, 31, 10])
def test_dicom(side, tmp_path):
    folder = write_pydicom(tmp_path / "series", SCAN)
    for file in folder.iterdir():
        data = pydicom.dcmread(file)
        data.Rows = data.Columns = side
        data.save_as(file)
    check_refused(folder)


@pytest.mark.parametrize("side", [2_000_000_000, 8000, 41])
@pytest.mark.parametrize("compression", [None, "zlib"])
def test_tiff_volumes(trial, side, compression):
    file = next((trial / "volumes").iterdir())
    tifffile.imwrite(file, SCAN.values.T, compression=compression)
    with tifffile.TiffFile(file, mode="r+b") as stack:
        for page in list(stack.pages):
            for tag in ("ImageWidth", "ImageLength", "RowsPerStrip"):
                page.tags[tag].overwrite(side)
    check_refused(file, "info", trial / "trial.cfg")


def test_png_and_jpeg(tmp_path):
    flat = Scan(SCAN.values[:, :, :1], np.eye(4))
    png = patch(write_itk(tmp_path / "a.png", flat, np.uint8), 16, ">2I", 60000, 60000)
    check_refused(patch(png, 29, ">I", zlib.crc32(png.read_bytes()[12:29])))
    jpeg = tmp_path / "a.jpg"
    SimpleITK.WriteImage(SimpleITK.Image(40, 30, SimpleITK.sitkUInt8), str(jpeg))
    check_refused(replace(jpeg, struct.pack(">B2H", 8, 30, 40), struct.pack(">B2H", 8, 60000, 60000)))


@pytest.mark.parametrize(
    ("chunk", "offset", "values"),
    [(b"strf", 12, (60000, 60000)), (b"strf", 12, (8000, 8000)), (b"strh", 40, (2_000_000_000,))],
)
def test_avi(chunk, offset, values, tmp_path):
    file = tmp_path / "a.avi"
    command = "ffmpeg -v error -f lavfi -i testsrc=s=64x48:d=0.2 -c:v rawvideo -pix_fmt gray"
    subprocess.run([*command.split(), file], check=True)
    check_refused(patch(file, file.read_bytes().index(chunk) + offset, f"<{len(values)}I", *values))


@pytest.mark.parametrize(
    "name", ["a.tra", "a.cfg", "a.vie", "a.xml", "a.txt", "a.bonetrack", "a.stl", "a.png"]
)
def test_huge_files(name, tmp_path):
    with (tmp_path / name).open("wb") as file:
        file.write(b"\x89PNG" if name == "a.png" else b"1")
        file.truncate(5 << 30)
    check_refused(tmp_path / name)


def test_small_files_that_ask_for_much(tmp_path):
    contents = {
        "a.stl": bytes(80) + struct.pack("<I", 4_000_000_000) + bytes(50),
        "wide.tra": b"0," * 600_000,
        "late.csv": b"999999" + b",1,2,3,4,5,6" * 250,
        "long.tra": b"0,0,0,0,0,0\n" * 1_000_001,
        "deep.bonetrack": b"[" * 1_000_000,
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
        check_refused(tmp_path / name)


def test_meshes_of_one_triangle_too_many(tmp_path):
    count = 10_000_001
    heads = {
        "a.stl": (bytes(80) + struct.pack("<I", count), 50),
        "uncounted.stl": (bytes(84), 50),
        "a.ply": (b"ply\nformat binary_little_endian 1.0\nelement face %d\nend_header\n" % count, 13),
    }
    for name, (head, triangle_bytes) in heads.items():
        with (tmp_path / name).open("wb") as file:
            file.write(head)
            file.truncate(len(head) + triangle_bytes * count)
    (tmp_path / "a.obj").write_bytes(b"v 0 0 0\nv 1 0 0\nv 0 1 0\n" + b"f 1 2 3\n" * count)
    # Each level uses the one before it ten times.
    levels = "".join(f"DEF n{level + 1} Group {{ {f'USE n{level} ' * 10}}}" for level in range(8))
    face = "DEF n0 IndexedFaceSet { coordIndex [ 0 1 2 0 1 2 0 1 2 ] }"
    (tmp_path / "a.iv").write_text("Coordinate3 { point [ 0 0 0, 1 0 0, 0 1 0 ] }" + face + levels)
    for file in list(tmp_path.iterdir()):
        assert "more than 10000000 triangles" in check_refused(file)
        file.unlink()
