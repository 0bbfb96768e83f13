"""Trials of one camera."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from program import info, read_poses, run, write_poses
from scipy.spatial.transform import Rotation
from setups import CPU, read_stack, tracked

START = ["--start", "start.tra"]


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def source_of_camera(name):
    numbers = Path(f"calibration/{name}.txt").read_text().split("rotation\n")[1].replace(",", " ").split()
    return -np.array(numbers[:9], float).reshape(3, 3).T @ np.array(numbers[10:13], float)


def drop_camera(name):
    lines = Path("trial.cfg").read_text().splitlines(keepends=True)
    Path("trial.cfg").write_text("".join(line for line in lines if name not in line))


def test_one_camera_has_an_uncertainty_across_and_along_its_ray_and_is_not_all_flagged():
    run(
        "synth",
        "-o",
        ".",
        *["--frames", "5", "--size", "440", "--bone-count", "1", "--cameras", "1", "--without", "all"],
    )
    for pose in tracked("trial.cfg", *START)[0]["poses"]:
        assert not pose["suspect"] and pose["error_degrees"] < 2
        assert 10 * pose["uncertainty_across_mm"] < pose["uncertainty_along_mm"] < 10
        assert pose["error_mm"] < 2 * pose["uncertainty_mm"]


@pytest.mark.parametrize("tolerance", ["1,2", "2,5"])
def test_a_bent_bone_is_not_left_on_its_other_tilt_without_a_flag(tolerance):
    # The ulna slides into a tilt 12 degrees off, which is near none of its mirror images.
    run("synth", "-o", ".", "--seed", 944, "--frames", 30)
    drop_camera("cam1")
    poses = tracked("trial.cfg", *START, "--frames", "0:5", "--tolerance", tolerance)[0]["poses"]
    assert all(pose["suspect"] or pose["error_degrees"] < 5 for pose in poses)
    assert not all(pose["suspect"] for pose in poses)


# From these starts the radius comes to rest on its other tilt, or stalls on the way back.
@pytest.mark.parametrize(("seed", "degrees"), [(1, -30), (3, 15), (3, 30)])
def test_two_joined_bones_that_start_tilted_along_the_ray_are_set_right_or_flagged(seed, degrees):
    run("synth", "--limb", "-o", ".", "--frames", 3, "--size", 400, "--seed", seed, "--bones", "radius,ulna")
    drop_camera("cam2")
    first = read_poses("truth.tra")[:1]
    centre = (first[0, 0] @ [*info("trial.cfg")["bones"][0]["centre_mm"], 1])[:3]
    hinge = np.cross(centre - source_of_camera("cam1"), first[0, 0, :3, 2])
    tilt = np.eye(4)
    tilt[:3, :3] = Rotation.from_rotvec(np.radians(degrees) * hinge / np.linalg.norm(hinge)).as_matrix()
    tilt[:3, 3] = centre - tilt[:3, :3] @ centre
    write_poses("start.tra", tilt @ first)
    poses = tracked("trial.cfg", *START, "--frames", "0:2", "--tolerance", "2,5")[0]["poses"]
    assert all(pose["suspect"] or pose["error_degrees"] < 5 for pose in poses)
    assert all(pose["error_degrees"] < 5 for pose in poses if pose["frame"] == 2)


def test_a_check_says_what_one_camera_cannot_show():
    run("synth", "-o", ".", "--frames", 1, "--size", 220, "--bone-count", 1, "--cameras", 1)
    assert "one camera cannot show" in run("check", "trial.cfg", *START, *CPU).stderr


def test_a_raw_crop_is_found_from_a_start_on_its_neighbour():
    run("synth", "--limb", "-o", ".", "--frames", 1, "--swing", 0, "--size", 512)
    ct, carpal = read_stack("ct.tif"), np.argwhere(read_stack("volumes/carpal.tif"))
    low, high = (carpal.min(0) - 14).clip(0), np.minimum(carpal.max(0) + 14, ct.shape)
    tifffile.imwrite("crop.tif", ct[tuple(map(slice, low, high))], photometric="minisblack")
    Path("trial.cfg").write_text(
        "mayaCam_csv calibration/cam1.txt\nCameraRootDir cam1\nVolumeFile crop.tif\nVoxelSize 0.7 0.7 0.7\n"
    )
    ct_from_crop = np.eye(4)
    ct_from_crop[:3, 3] = 0.7 * np.array([low[2], ct.shape[1] - high[1], -low[0]])
    poses = read_poses("truth.tra")[:, 3:4] @ ct_from_crop
    write_poses("truth.tra", poses)
    across = Path("calibration/cam1.txt").read_text().split("rotation\n")[1].split()[1]
    poses[..., :3, 3] += 25 * np.array(across.split(","), float)
    write_poses("start.tra", poses)
    (pose,) = tracked("trial.cfg", *START, "--fixed-cameras")[0]["poses"]
    assert pose["error_degrees"] < 2 and pose["error_mm"] < 15


def test_a_limb_states_its_place_across_the_ray_neither_too_surely_nor_too_unsurely():
    run("synth", "--limb", "-o", ".", "--frames", 6, "--size", 512, "--seed", 4)
    drop_camera("cam2")
    poses = [pose for pose in tracked("trial.cfg", *START)[0]["poses"] if not pose["suspect"]]
    source = source_of_camera("cam1")
    centres = [[*bone["centre_mm"], 1] for bone in info("trial.cfg")["bones"]]
    found, truth = (
        np.einsum("fbij,bj->fbi", read_poses(name), centres)[..., :3] for name in ["out.tra", "truth.tra"]
    )
    rays = (truth - source) / np.linalg.norm(truth - source, axis=-1, keepdims=True)
    across = np.linalg.norm(np.cross(found - truth, rays), axis=-1)
    shares = np.array([across[pose["frame"], pose["bone"]] / pose["uncertainty_across_mm"] for pose in poses])
    assert len(shares) >= 12 and np.median(shares) >= 1 / 3 and np.mean(shares <= 2) >= 0.9
