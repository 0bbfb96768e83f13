"""Writes small recordings as cameras do, and gets back the frames that the program sees in them."""

import shutil
import struct

import numpy as np
import pydicom
import SimpleITK
import tifffile
from program import run
from pycine import cine
from pycine.linLUT import linLUT
from pydicom.dataset import Dataset, FileMetaDataset
from pydicom.uid import ExplicitVRLittleEndian, XRayAngiographicImageStorage, generate_uid


def images(bits=12, count=3, width=44, height=30):
    """Smooth, so that a lossy codec keeps them, and different in every row, column and frame."""
    frame, y, x = np.ogrid[:count, :height, :width]
    wave = 0.45 + 0.2 * np.sin(0.2 * x + 0.7 * frame) + 0.3 * y / height
    return np.round(wave * (2**bits - 1)).astype(np.uint8 if bits <= 8 else np.uint16)


def write_trial(folder, *videos):
    """A .cfg with JointTrack's calibration, which fits images of any size."""
    (folder / "camera.txt").write_text("JT_INTCALIB\n1000\n0\n0\n0.5\n")
    tifffile.imwrite(folder / "bone.tif", np.full((5, 6, 7), 900, np.uint16))
    cameras = "".join(f"mayaCam_csv camera.txt\nCameraRootDir {video}\n" for video in videos)
    (folder / "trial.cfg").write_text(f"Version 1.1\n{cameras}VolumeFile bone.tif\nVoxelSize 1 1 1\n")
    return folder / "trial.cfg"


def frames_of(trial, width, *options, camera=0):
    """With white as 1."""
    folder = trial.parent / "rendered"
    shutil.rmtree(folder, ignore_errors=True)
    flags = f"--image radiograph --format tif --backend cpu --width {width}"
    run("render", trial, "-o", folder, *flags.split(), *options)
    files = sorted(folder.glob(f"*camera{camera}_*"))
    return 1 - np.array([SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(file)) for file in files]) / 65535


def check_frames(video, wanted, white, tolerance=0):
    """`tolerance` is in the units of `wanted`. Rendering rounds to 16 bits."""
    found = frames_of(write_trial(video.parent, video), wanted.shape[2])
    np.testing.assert_allclose(found * white, wanted, rtol=0, atol=tolerance + 2.5 * white / 65535)


def packed(image, bits):
    return np.packbits(image.reshape(-1, 1).astype(int) >> np.arange(bits)[::-1] & 1).tobytes()


def write_cine(file, frames, packing=0, first=0, rate=1000, seconds=None, compression=0, **settings):
    """The header's layout is pycine's. `frames` are 12-bit values, or 8-bit ones, grey or colour."""
    count, height, width = frames.shape[:3]
    depth = {256: 10, 1024: 12}.get(packing, 8 if frames.dtype == np.uint8 else 12)
    setup = cine.SETUP(Mark=0x5453, FrameRate=rate, RealBPP=depth, WhiteLevel=2**depth - 1, **settings)
    setup.Length = len(bytes(setup))
    blocks = struct.pack("<IHH", 8 + 4 * count, 1003, 1) + bytes(4 * count)
    if seconds is not None:
        stamps = [(1_700_000_000 << 32) + round(time * 2**32) for time in seconds]
        blocks += struct.pack(f"<IHH{count}Q", 8 + 8 * count, 1002, 0, *stamps)
    if packing == 256:
        data = [packed(np.searchsorted(linLUT, frame), 10) for frame in frames]
    elif packing:
        data = [packed(frame, 12) for frame in frames]
    else:
        data = [b"".join(row.tobytes() + bytes(-row.nbytes % 4) for row in frame[::-1]) for frame in frames]
    table = 84 + setup.Length + len(blocks)
    header = cine.CINEFILEHEADER(0x4943, 44, compression, 1, first, count, first, count, 44, 84, table)
    bitmap = cine.BITMAPINFOHEADER(40, width, height, 1, 8 * frames[0, 0, 0].nbytes, packing, len(data[0]))
    offsets = [table + 8 * count + index * (8 + len(data[0])) for index in range(count)]
    content = bytes(header) + bytes(bitmap) + bytes(setup) + blocks + struct.pack(f"<{count}q", *offsets)
    file.write_bytes(content + b"".join(struct.pack("<2I", 8, len(image)) + image for image in data))
    return file


def xray(frames, bits=12, photometric="MONOCHROME2", **attributes):
    data = Dataset()
    data.file_meta = FileMetaDataset()
    data.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
    data.SOPClassUID = XRayAngiographicImageStorage
    data.SOPInstanceUID = generate_uid()
    data.Modality = "XA"
    data.SeriesInstanceUID = "1.2.3"
    data.set_pixel_data(frames, photometric, bits)
    for name, value in attributes.items():
        setattr(data, name, value)
    return data


def write_xray(file, data):
    file.parent.mkdir(exist_ok=True)
    pydicom.dcmwrite(file, data, enforce_file_format=True)
    return file
