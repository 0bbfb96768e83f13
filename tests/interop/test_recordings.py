"""Phantom, Photron, TIFF and BMP recordings, against pycine and tifffile."""

import struct
import subprocess

import numpy as np
import pytest
import SimpleITK
import tifffile
from program import info, refusal, run
from pycine.linLUT import linLUT
from pycine.raw import read_frames
from recordings import check_frames, frames_of, images, write_cine, write_trial

CIH = "#Camera Information Header\r\nRecord Rate(fps) : 500\r\nTotal Frame : 6\r\nImage Width : 64\r\n"


def write_video(file, options="-c:v rawvideo -pix_fmt gray", rate=30):
    command = f"ffmpeg -v error -f lavfi -i testsrc=s=64x48:r={rate} -frames:v 6 {options}"
    subprocess.run([*command.split(), file], check=True)
    return file


def by_pycine(file):
    return np.array(list(read_frames(file)[0]))


def test_a_cine_gives_the_same_images_however_it_is_packed(tmp_path):
    frames = images()
    check_frames(write_cine(tmp_path / "plain.cine", frames), by_pycine(tmp_path / "plain.cine"), 4095)
    check_frames(write_cine(tmp_path / "12.cine", frames, packing=1024), frames, 4095)
    # Ten bits hold steps of up to 9 values.
    check_frames(write_cine(tmp_path / "10.cine", frames, packing=256), frames, 4095, tolerance=9)


def test_every_ten_bit_code_has_the_value_that_pycine_gives_it(tmp_path):
    codes = np.arange(1024).clip(64, 1014).reshape(1, 32, 32)
    file = write_cine(tmp_path / "a.cine", linLUT[codes].astype(np.uint16), packing=256)
    # pycine goes on to stretch 64..4064 over the whole range, and rounds down.
    check_frames(file, 64 + (by_pycine(file) + 0.5) * 4000 / 4095, 4095, tolerance=1.5)


@pytest.mark.parametrize("packing", [0, 1024])
def test_a_cines_vertical_flip_is_applied(packing, tmp_path):
    check_frames(write_cine(tmp_path / "a.cine", images(), packing, bFlipV=1), images()[:, ::-1], 4095)


def test_cines_of_eight_bits_with_padded_rows_and_of_colours(tmp_path):
    grey = images(8, width=43)
    check_frames(write_cine(tmp_path / "grey.cine", grey), grey, 255)
    check_frames(write_cine(tmp_path / "colour.cine", np.stack([grey // 2, grey, grey // 3], -1)), grey, 255)


def test_a_cine_that_is_not_read_is_not_called_damaged(tmp_path):
    assert "colour sensor" in refusal("info", write_cine(tmp_path / "a.cine", images(), compression=2))
    assert "packing 512" in refusal("info", write_cine(tmp_path / "a.cine", images(), packing=512))


def test_cines_saved_from_different_images_are_aligned(tmp_path):
    frames = images(count=8)
    trial = write_trial(
        tmp_path,
        write_cine(tmp_path / "a.cine", frames[:7], first=-5),
        write_cine(tmp_path / "b.cine", frames[2:], first=-3),
    )
    assert "start at images -5, -3 from the trigger; they are aligned" in run("info", trial).stderr
    for camera in (0, 1):
        np.testing.assert_allclose(frames_of(trial, 44, camera=camera) * 4095, frames[2:7], atol=0.2)


def test_a_cines_time_stamps_give_its_true_rate(tmp_path):
    def rate(step):
        file = write_cine(tmp_path / "a.cine", images(count=5), seconds=step * np.arange(5))
        return info(file)["frames_per_second"]

    assert rate(0.001) == 1000
    assert rate(0.004) == pytest.approx(250)


@pytest.mark.parametrize(
    ("name", "content", "rate"),
    [
        ("run.cih", CIH, 500),
        ("RUN.CIH", CIH.upper().replace("500", "500,5").replace(" : ", ";"), 500.5),
        ("photron.cih", CIH, 500),
        ("run.cih", CIH + "Save Step : 4\r\n", 125),
        ("run.cihx", "CIHX\0\0\1<cih><recordInfo><recordRate>2000</recordRate></recordInfo></cih>", 2000),
        ("other.cih", CIH.replace(": 6\r", ": 90\r"), 30),
    ],
)
def test_a_photron_header_gives_the_rate_of_its_avi(name, content, rate, tmp_path):
    (tmp_path / name).write_text(content)
    video = write_video(tmp_path / "run.avi")
    assert info(video)["frames_per_second"] == rate
    assert ("is not used" in run("info", video).stderr) == (rate == 30)


def test_a_photron_header_gives_the_rate_and_the_start_of_its_images(tmp_path):
    for name, start in (("a", -2), ("b", 0)):
        (tmp_path / name).mkdir()
        write_video(tmp_path / name / "C001_%06d.bmp", "")
        (tmp_path / name / "C001.cih").write_text(f"{CIH}Start Frame : {start}\r\n")
    facts = info(write_trial(tmp_path, "a", "b"))
    assert (facts["frames"], facts["frames_per_second"]) == (4, 500)


@pytest.mark.parametrize("name", ["b.avi", "b.mkv"])
def test_a_frame_that_a_video_dropped_keeps_its_place(name, tmp_path):
    whole = write_video(tmp_path / "a.avi", rate=250)
    lossy = write_video(tmp_path / name, "-vf select=n-2,format=gray -vsync passthrough -c:v ffv1", rate=250)
    trial = write_trial(tmp_path, whole, lossy)
    assert "The gap keeps its place as frame 2" in run("info", trial).stderr
    assert info(lossy)["frames_per_second"] == pytest.approx(250)
    first, second = (frames_of(trial, 64, "--frames", "3:5", camera=camera) for camera in (0, 1))
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("colours", [1, 3])
def test_bmp_sequences(colours, tmp_path):
    frames = images(8, count=11, width=43)
    (tmp_path / "cam").mkdir()
    for index, frame in enumerate(frames):
        pixels = frame if colours == 1 else np.stack([frame // 2, frame, frame // 3], -1)
        image = SimpleITK.GetImageFromArray(pixels, isVector=colours > 1)
        SimpleITK.WriteImage(image, tmp_path / "cam" / f"{index}.bmp")
    check_frames(tmp_path / "cam", frames, 255)
    file = tmp_path / "cam" / "0.bmp"
    file.write_bytes(file.read_bytes()[:-200])
    assert "cut short" in refusal("info", file)


def test_tiff_stacks_in_one_folder_are_joined(tmp_path):
    frames = images(16, count=7)
    (tmp_path / "cam").mkdir()
    tifffile.imwrite(tmp_path / "cam/run_1.tif", frames[:5], photometric="minisblack")
    tifffile.imwrite(tmp_path / "cam/run_2.tif", frames[5:], photometric="minisblack")
    check_frames(tmp_path / "cam", frames, 65535)


def test_tiff_frames_with_thumbnails_extra_samples_and_palettes(tmp_path):
    frames = images(8, count=5)
    (tmp_path / "cam").mkdir()
    names = [tmp_path / f"cam/{index}.tif" for index in range(5)]
    with tifffile.TiffWriter(names[0]) as file:
        file.write(frames[0, ::2, ::2], subfiletype=1)
        file.write(frames[0])
    extra = np.stack([frames[1], frames[0], frames[0]], -1)
    tifffile.imwrite(names[1], extra, photometric="minisblack", planarconfig="contig")
    ramp = np.arange(256, dtype=np.uint16)
    tifffile.imwrite(names[2], frames[2], colormap=257 * np.array([ramp, ramp[::-1], 0 * ramp]))
    tifffile.imwrite(names[3], 255 - frames[3], colormap=257 * np.array([ramp[::-1]] * 3))
    tifffile.imwrite(names[4], frames[4], colormap=np.array([ramp] * 3))
    check_frames(tmp_path / "cam", frames, 255)


def test_tiffs_that_would_be_misread_are_refused_with_the_cause(tmp_path):
    def cause():
        options = ["--image", "radiograph", "--backend", "cpu", "-o", tmp_path / "out"]
        message = run("render", write_trial(tmp_path, file), *options, status=2).stderr
        assert "damaged" not in message
        return message

    file = tmp_path / "a.tif"
    frames = images(16, count=6)
    tifffile.imwrite(file, frames.astype(np.uint32) << 4)
    assert "a frame holds 0 to 65535" in cause()
    tifffile.imwrite(file, (frames.astype(int) - 32768).astype(np.int16))
    assert "its values run from -" in cause()
    tifffile.imwrite(file, frames.reshape(3, 2, 30, 44), imagej=True, metadata={"axes": "TCYX"})
    assert "hyperstack" in cause()
    tifffile.imwrite(file, frames[0])
    compression = struct.pack("<2HI", 259, 3, 1)
    file.write_bytes(file.read_bytes().replace(compression + b"\1\0", compression + struct.pack("<H", 34712)))
    assert "compression, number 34712" in cause()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("trial.xma", b"PK\3\4\0\0", "an XMALab project"),
        ("walk.C3D", b"\2\x50\0\0", "motion-capture markers"),
        ("run.mraw", bytes(64), "a raw Photron recording"),
        ("run.cih", CIH.encode(), "the header of a Photron recording"),
        ("poses.xlsx", b"PK\3\4\0\0", "a spreadsheet"),
        ("poses.mat", b"MATLAB 5.0 MAT-file\0", "a MATLAB data file"),
    ],
    ids=["xma", "c3d", "mraw", "cih", "xlsx", "mat"],
)
def test_a_file_that_is_not_read_is_named_wherever_it_is_given(name, content, words, trial):
    file = trial / name
    file.write_bytes(content)
    cfg, out = trial / "trial.cfg", trial / "out.bonetrack"
    camera = ["--calibration", next((trial / "calibration").iterdir()), "--video", trial / "cam1"]
    bone = ["--bone", next((trial / "volumes").iterdir()), "--voxel-size", "1,1,1"]
    for command in (
        ["info", file],
        ["track", file, "-o", out],
        ["track", cfg, "--start", file, "-o", out],
        ["convert", file, "-o", trial / "out.tra"],
        ["new", "--calibration", file, *camera[2:], *bone, "-o", out],
        ["new", *camera[:2], "--video", file, *bone, "-o", out],
        ["new", *camera, "--lookup-table", file, *bone, "-o", out],
        ["new", *camera, "--bone", file, "-o", out],
        ["new", *camera, "--ct", file, "--labels", file, "-o", out],
    ):
        # That one reads a whole C3D.
        wanted = "only the start of one" if (command[0], file.suffix) == ("info", ".C3D") else words
        assert wanted in refusal(*command), command


def test_a_file_that_is_read_elsewhere_is_named_too(trial):
    assert "a TIFF image, not a text file" in refusal(
        "convert", trial / "cam1/000000.tif", "-o", trial / "a.tra"
    )
    assert "no kind of video" in refusal("info", write_trial(trial, trial / "truth.tra"))
