"""The mistakes that take a search for each guess."""

from pathlib import Path

import numpy as np
import pytest
from setups import change_images, change_lines, check_is_named_and_mended, scale_voxels


def calibrate_in_cm():
    for file in Path("calibration").iterdir():
        head, translation = file.read_text().split("translation\n")
        file.write_text(head + "translation\n" + "".join(f"{float(mm) / 10}\n" for mm in translation.split()))


MISTAKES = {
    "mirrored": lambda: change_images("cam2", np.fliplr),
    "flipped": lambda: change_images("cam1", np.flipud),
    "swapped": lambda: change_lines("CameraRootDir", lambda folders: folders[::-1]),
    "unit": calibrate_in_cm,
    "voxel-size": lambda: scale_voxels(1, 1, 1.6),
    "volume-flip": lambda: change_lines("VolumeFlip", lambda flips: ["0 0 1"] * len(flips)),
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_it_is_the_first_finding_and_its_remedy_makes_the_trial_track(cause, trial, monkeypatch):
    monkeypatch.chdir(trial)
    MISTAKES[cause]()
    check_is_named_and_mended(cause)
