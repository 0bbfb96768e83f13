import os
import shutil
from pathlib import Path

import pytest
from program import run
from projects import FLAG, add_notes

FILTERS = """RadFilters_begin
SobelFilter_begin
Scale 0
Blend 2
SobelFilter_end
RadFilters_end
DrrFilters_begin
SobelFilter_begin
Scale 0
Blend 2
SobelFilter_end
DrrFilters_end
"""


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    """A small clean trial of two bones and five frames, with filters. Tests leave it as it is."""
    folder = tmp_path_factory.mktemp("made")
    options = "--frames 5 --size 440 --bone-count 2 --peak-mm 1 --peak-degrees 0.5 --without all"
    run("synth", "-o", folder, *options.split())
    cfg = folder / "trial.cfg"
    cfg.write_text(cfg.read_text().replace("512 512", "440 440"))
    (folder / "edges.vie").write_text(FILTERS)
    return folder


@pytest.fixture
def trial(made, tmp_path):
    """A copy of that trial's folder, to change."""
    return shutil.copytree(made, tmp_path / "étude 1")


@pytest.fixture
def project(trial, monkeypatch):
    """The true poses as `tracked`. Bone 0 has a locked key in frame 1, and bone 1 a flag in frame 2."""
    monkeypatch.chdir(trial)
    file = trial / "p.bonetrack"
    run("new", "--from", "trial.cfg", "--frame-rate", 100, "--names", "a,b", "-o", file)
    run("convert", "truth.tra", "-o", file)
    add_notes(
        file,
        {"bone": 0, "frame": 1, "locked": True},
        {"bone": 1, "frame": 2, "doubt": FLAG, "uncertainty": [1, 2]},
    )
    return file


def real_data(name):
    folder = Path(os.environ["BONETRACK_DATA"]).resolve() / name
    if not folder.exists():
        pytest.skip("the real data is absent; set BONETRACK_DATA to its folder")
    return folder


@pytest.fixture(scope="session")
def wrist():
    return real_data("wrist")


@pytest.fixture(scope="session")
def foot():
    return real_data("foot")
