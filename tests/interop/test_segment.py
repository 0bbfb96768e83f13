"""`bonetrack segment`, with its label maps read by pynrrd and ITK."""

import json
import os
import pty
import signal
import subprocess

import nrrd
import numpy as np
import pytest
import SimpleITK
import tifffile
from phantom import NAMES, POINTS, leg
from program import PROGRAM, info, refusal, run
from scans import Scan, oblique, write_itk, write_pydicom, write_pynrrd
from scipy import ndimage


@pytest.fixture(scope="module")
def plain():
    return leg()


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read_masks(file="out.seg.nrrd"):
    values, header = nrrd.read(str(file))
    layers = values if values.ndim == 4 else values[None]
    keys = [key.removesuffix("Name") for key in header if key.endswith("_Name")]
    return {
        header[key + "Name"]: layers[int(header[key + "Layer"])] == int(header[key + "LabelValue"])
        for key in keys
    }


def segment(ct, *options, seeds=()):
    ct = write_pynrrd("ct.nrrd", ct) if isinstance(ct, Scan) else ct
    flags = [f"--seed={name}:{','.join(map(str, point))}" for name, point in seeds]
    run("segment", ct, "-o", "out.seg.nrrd", *options, *flags)
    return read_masks()


def dice(one, other):
    return 2 * (one & other).sum() / (one.sum() + other.sum())


def best_dice(masks, truth):
    return max(dice(mask, truth) for mask in masks.values())


def check_bones(masks, labels):
    """A border half a voxel out would pass, and no bone that is hollow or joined to another."""
    assert len(masks) == labels.max()
    for value in range(1, labels.max() + 1):
        truth = labels == value
        mask = max(masks.values(), key=lambda mask: dice(mask, truth))
        assert mask[ndimage.binary_erosion(truth, border_value=1)].mean() > 0.99
        assert (mask & ~ndimage.binary_dilation(truth, iterations=2)).sum() < 0.01 * truth.sum()
        assert dice(mask, truth) > 0.85


def test_bones_come_out_filled_and_apart_without_the_table():
    ct, labels = leg(table=True)
    check_bones(segment(ct), labels)


def test_a_screw_stays_in_its_bone_and_is_named():
    ct, labels = leg(metal=True)
    said = run("segment", write_pynrrd("ct.nrrd", ct), "-o", "out.seg.nrrd").stderr
    check_bones(read_masks(), labels)
    assert said.count("holds metal") == 1


def test_a_cast_is_no_cortex():
    ct, labels = leg(cast=True)
    margin = [(6, 6), (6, 6), (0, 0)]
    check_bones(
        segment(Scan(np.pad(ct.values, margin, constant_values=-1000), np.eye(4))), np.pad(labels, margin)
    )


@pytest.mark.parametrize("padding", [0, -2000])
def test_a_ct_without_its_intercept(padding):
    ct, labels = leg(table=True)
    values = np.pad(np.maximum(ct.values + 1024, 0), [(20, 20), (20, 20), (0, 0)], constant_values=padding)
    check_bones(segment(Scan(values, np.eye(4))), np.pad(labels, [(20, 20), (20, 20), (0, 0)]))


def test_two_limbs(plain):
    ct, labels = plain
    both = Scan(np.concatenate([ct.values, ct.values[::-1]]), np.eye(4))
    check_bones(segment(both), np.concatenate([labels, np.where(labels > 0, labels + 3, 0)[::-1]]))


def test_weak_noisy_bone():
    ct, labels = leg(noise=0)
    weak = np.where(ct.values > 50, 25 + ct.values / 2, ct.values)
    check_bones(segment(Scan(weak + np.random.default_rng(1).normal(0, 40, weak.shape), np.eye(4))), labels)


def test_thick_slices_with_seeds(plain):
    ct, labels = plain
    thick = Scan(ct.values[:, :, :123].reshape(70, 84, -1, 3).mean(axis=3), np.diag([1.0, 1, 3, 1]))
    masks = segment(thick, seeds=POINTS.items())
    assert list(masks) == NAMES
    assert all(dice(masks[name], labels[:, :, 1::3] == value + 1) > 0.8 for value, name in enumerate(NAMES))


@pytest.mark.parametrize(
    ("kind", "slope", "zero"), [("u1", 0.09, 95), ("<u2", 24, 27000), ("<f4", 2e-5, 0.02)]
)
def test_micro_ct_on_any_scale(plain, kind, slope, zero):
    ct, labels = plain
    small = Scan(zero + slope * ct.values, np.diag([0.04, 0.04, 0.04, 1]))
    said = run("segment", write_pynrrd("ct.nrrd", small, dtype=kind), "-o", "out.seg.nrrd").stderr
    check_bones(read_masks(), labels)
    assert "not Hounsfield" in said and "cut off" not in said


def test_the_map_lies_on_an_oblique_dicom_series_and_seeds_are_in_lps(plain, tmp_path):
    ct, labels = plain
    ct = ct.moved(oblique())
    seeds = [(name, (oblique() @ [*point, 1])[:3]) for name, point in POINTS.items()]
    masks = segment(
        write_pydicom(tmp_path / "dicom", Scan(np.maximum(ct.values, -1024), oblique())), seeds=seeds
    )
    assert list(masks) == NAMES
    assert all(dice(masks[name], labels == value + 1) > 0.85 for value, name in enumerate(NAMES))
    image, wanted = SimpleITK.ReadImage("out.seg.nrrd"), SimpleITK.ReadImage(write_itk("ct.nii", ct))
    assert image.GetSize() == wanted.GetSize()
    for part in ("GetOrigin", "GetSpacing", "GetDirection"):
        assert getattr(image, part)() == pytest.approx(getattr(wanted, part)(), abs=1e-4)
    inside = np.argwhere(masks["cap"])
    extent = np.stack([inside.min(axis=0), inside.max(axis=0)]).T.ravel()
    assert image.GetMetaData("Segment2_Extent").split() == list(map(str, extent))


def test_seeds_split_join_and_drop():
    ct, labels = leg(gap=-1)
    assert len(segment(ct)) == 2
    masks = segment(ct, seeds=POINTS.items())
    assert all(dice(masks[name], labels == value + 1) > 0.8 for value, name in enumerate(NAMES))
    masks = segment(ct, seeds=[("leg", POINTS["upper"]), ("leg", POINTS["cap"]), ("", POINTS["lower"])])
    assert list(masks) == ["leg"] and dice(masks["leg"], (labels == 1) | (labels == 3)) > 0.8
    assert list(segment(ct, "--seeded-only", seeds=[("cap", POINTS["cap"])])) == ["cap"]


def test_each_printed_point_names_its_bone_which_keeps_its_value(plain):
    ct = write_pynrrd("ct.nrrd", plain[0])
    before = json.loads(run("segment", ct, "-o", "out.seg.nrrd", "--json").stdout)["bones"]
    masks = read_masks()
    names = ["os: a, b", "fémur\\n", "=1"]
    seeds = [
        f"--seed={name}:" + ",".join(map(str, bone["point"]))
        for name, bone in zip(names, before, strict=True)
    ]
    after = json.loads(run("segment", ct, "-o", "out.seg.nrrd", "--json", *seeds[::-1]).stdout)["bones"][::-1]
    assert [bone["name"] for bone in after] == names
    assert [bone["value"] for bone in after] == [bone["value"] for bone in before]
    assert [bone["volume_mm3"] for bone in after] == [mask.sum() for mask in masks.values()]
    again = json.loads(
        run("segment", ct, "--labels", "out.seg.nrrd", "-o", "again.seg.nrrd", "--json").stdout
    )
    assert [bone["name"] for bone in again["bones"]] == names[::-1]


def test_seeds_correct_another_program_s_map_and_lose_no_voxel(plain, tmp_path):
    ct, labels = plain
    (tmp_path / "masks").mkdir()
    given = {"joined": (labels == 1) | (labels == 2), "part": (labels == 1) & (np.arange(124) > 110)}
    for name, mask in given.items():
        write_itk(f"masks/{name}.nii.gz", Scan(mask, np.eye(4)), np.uint8)
    masks = segment(ct, "--labels", "masks", seeds=POINTS.items())
    assert ((masks["upper"] | masks["lower"]) == given["joined"]).all()
    assert (masks["part"] == given["part"]).all()
    assert all(dice(masks[name], labels == value + 1) > 0.85 for value, name in enumerate(NAMES))


def cameras_of(made):
    project = info(made / "trial.cfg")
    return [
        word
        for camera in project["cameras"]
        for key in ("calibration", "video")
        for word in (f"--{key}", camera[key])
    ]


def test_new_segments_a_ct_once_for_all_its_trials(plain, made, tmp_path):
    ct = write_pynrrd("knee.nrrd", plain[0])
    for name in ("a", "b"):
        assert "3 bones" in run("new", *cameras_of(made), "--ct", ct, "-o", f"{name}.bonetrack").stderr
    assert [file.name for file in tmp_path.glob("*.seg.nrrd")] == ["knee_bones.seg.nrrd"]
    check_bones(read_masks("knee_bones.seg.nrrd"), plain[1])
    assert [bone["name"] for bone in info("b.bonetrack")["bones"]] == ["bone_1", "bone_2", "bone_3"]
    run("segment", ct, "-o", "knee_bones.seg.nrrd", "--seed", "cap:35,54,76")
    run("new", *cameras_of(made), "--ct", ct, "-o", "c.bonetrack")
    assert "cap" in read_masks("knee_bones.seg.nrrd") and "cap" not in read_masks("knee_bones_2.seg.nrrd")


@pytest.mark.parametrize("flip", ["0,0,0", "1,0,1", "0,1,0"])
def test_the_map_of_a_tiff_stack_holds_under_any_flip(plain, made, flip):
    tifffile.imwrite("ct.tif", plain[0].values.T.astype(np.int16), photometric="minisblack")
    masks = segment("ct.tif", "--voxel-size", "1,1,1", seeds=POINTS.items())
    check_bones(masks, plain[1])
    tifffile.imwrite("map.tif", nrrd.read("out.seg.nrrd")[0].T, photometric="minisblack")
    centres = []
    for labels in ("out.seg.nrrd", "map.tif"):
        options = ["--ct", "ct.tif", "--labels", labels, "--voxel-size", "1,1,1.1", "--flip", flip]
        run("new", *cameras_of(made), *options, "-o", "p.bonetrack", "--force")
        centres.append([bone["centre_mm"] for bone in info("p.bonetrack")["bones"]])
    assert centres[0] == centres[1]


def test_bad_requests_are_named_and_lose_nothing(plain, tmp_path):
    ct = write_pynrrd("ct.nrrd", plain[0])
    theirs = write_pynrrd(tmp_path / "theirs.seg.nrrd", Scan(plain[1], np.eye(4)))
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert "the CT" in refusal("segment", ct, "-o", ct, "--force")
    assert "--force" in refusal("segment", ct, "-o", theirs)
    assert ".seg.nrrd" in refusal("segment", ct, "-o", "out.nii")
    for seed in ("tibia", "tibia:1,2", "1,2,3", "tibia:1,2,nan"):
        assert "tibia:12.5,-40,310" in refusal("segment", ct, "-o", "out.seg.nrrd", "--seed", seed)
    for options, cause in [
        (["--seed", "a:-35,-32,105"], "near no bone"),
        (["--threshold", 9000], "no bone is found"),
    ]:
        said = run("segment", ct, "-o", "out.seg.nrrd", *options, status=2).stderr
        assert cause in said and "ct.nrrd" in said
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
    run("segment", ct, "-o", theirs, "--force")
    check_bones(read_masks(theirs), plain[1])


@pytest.mark.parametrize("shape", [(1, 1, 1), (40, 40, 1), (3, 50, 2), (12, 12, 12)])
def test_a_scan_that_is_tiny_or_all_bone_ends_in_order(shape):
    for values in (np.full(shape, 900), np.random.default_rng(1).integers(-1000, 2000, shape)):
        command = [PROGRAM, "segment", write_pynrrd("ct.nrrd", Scan(values, np.eye(4))), "-o", "out.seg.nrrd"]
        assert subprocess.run(command, capture_output=True, timeout=60).returncode in (0, 2)


def test_ctrl_c_writes_nothing(plain, tmp_path):
    ct = write_pynrrd("ct.nrrd", Scan(np.tile(plain[0].values, (3, 3, 1)), np.eye(4)))
    terminal, its_end = pty.openpty()
    with subprocess.Popen([PROGRAM, "segment", ct, "-o", "out.seg.nrrd"], stderr=its_end) as process:
        os.close(its_end)
        assert b"Segmenting" in os.read(terminal, 100)
        process.send_signal(signal.SIGINT)
    os.close(terminal)
    assert process.returncode == 130
    assert [file.name for file in tmp_path.iterdir()] == ["ct.nrrd"]


@pytest.mark.parametrize("kind", ["plain", "weak", "soft", "fatty", "small"])
def test_the_real_hindfoot_needs_no_seeds(foot, kind):
    values, given = nrrd.read(str(foot / "ct.nrrd"))[0], read_masks(foot / "bones.seg.nrrd")
    if kind == "weak":
        noise = np.random.default_rng(2).normal(0, 30, values.shape)
        values = (np.where(values > 50, 15 + 0.7 * values, values) + noise)[::-1]
        given = {name: mask[::-1] for name, mask in given.items()}
    if kind == "soft":
        values = ndimage.gaussian_filter(values.astype(float), 0.8)
    if kind == "fatty":
        spongy = ndimage.binary_erosion(ndimage.binary_fill_holes(sum(given.values())), iterations=2)
        share = ndimage.gaussian_filter(spongy.astype(float), 0.7)
        values = share * np.maximum(np.minimum(values, -60), values - 250) + (1 - share) * values
    masks = segment(Scan(values, np.diag([0.3, 0.3, 0.3, 1] if kind == "small" else [1, 1, 1, 1])))
    for name in ("tibia", "fibula", "talus", "calcaneus"):
        assert best_dice(masks, given[name]) >= 0.9, name
