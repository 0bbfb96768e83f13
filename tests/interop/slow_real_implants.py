"""Real knee replacements in one view."""

import shutil

import pytest
from program import read_poses, run, write_poses
from setups import tracked


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def count_good(poses):
    return sum(pose["error_mm"] < 20 and pose["error_degrees"] < 3 for pose in poses)


def test_bright_implants_are_found_with_no_start(wrist):
    given = wrist.with_name("single-plane")
    run(
        *[
            "new",
            "-o",
            "p.bonetrack",
            "--calibration",
            given / "calibration.txt",
            "--video",
            given / "images",
        ],
        *["--bone", given / "KR_right_7_fem.stl", "--bone", given / "KR_right_6_tib.stl"],
    )
    run("convert", given / "fem.jts", given / "tib.jts", "-o", "truth.tra")
    report, said = tracked("p.bonetrack")
    assert count_good(report["poses"]) >= 5 and "are drawn as metal" in said
    assert sum(pose["suspect"] for pose in report["poses"]) <= 1


def test_a_tray_keeps_its_depth_and_tilt_while_it_is_seen_edge_on(wrist):
    given = wrist.with_name("knee-implant")
    run(
        *["new", "-o", "p.bonetrack", "--calibration", given / "Camcal1.txt", "--video", given / "cam1"],
        *["--bone", given / "femur0.stl", "--bone", given / "tibia0.stl", "--material", "metal"],
    )
    shutil.copyfile(given / "reference.tra", "truth.tra")
    write_poses("start.tra", read_poses("truth.tra")[:1])
    report, _ = tracked("p.bonetrack", "--start", "start.tra", "--bones", 1)
    assert count_good(report["poses"]) >= 36
