"""Runs the examples of the README, the tutorial, and the pages on results."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from program import PROGRAM

ROOT = Path(__file__).parents[2]
FENCE = re.compile(r"^```(sh|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
CALL = re.compile(r"^bonetrack ", re.MULTILINE)


def examples(page):
    """The Python blocks and the shell blocks that call `bonetrack`, without what builds or opens a window."""
    for language, code in FENCE.findall((ROOT / page).read_text()):
        if language == "python":
            yield [sys.executable, "-c", code]
        elif CALL.search(code) and not code.startswith(("./run", "git ")):
            yield ["bash", "-euo", "pipefail", "-c", re.sub(r"(?m)^bonetrack-gui\b.*", "", code)]


def run_examples(page, folder):
    """Runs them in order, and returns all that they printed."""
    commands = list(examples(page))
    assert commands, f"{page} has no example"
    environment = {**os.environ, "PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"}
    printed = ""
    for command in commands:
        result = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=900
        )
        assert result.returncode == 0, f"{command[-1]}\n{result.stderr}"
        printed += result.stdout + result.stderr
    return printed


def rows_of(file):
    return list(csv.DictReader(file.read_text().splitlines()))


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    """The folder that the tutorial leaves, and what its commands printed."""
    folder = tmp_path_factory.mktemp("tutorial")
    return folder, run_examples("docs/tutorial.md", folder)


@pytest.mark.parametrize("page", ["README.md", "docs/analysis.md", "docs/export.md", "docs/python.md"])
def test_the_examples_run_in_order(page, tmp_path):
    run_examples(page, tmp_path)


def test_the_tutorial_gives_what_it_says(tutorial):
    folder, printed = tutorial
    assert re.search(r"Tracked 600 of 600 poses.*; 0 suspect", printed)
    assert "warning" not in printed.lower()
    flexion = [float(row["flexion_degrees"]) for row in rows_of(folder / "angles.csv")]
    assert max(flexion) - min(flexion) == pytest.approx(30, abs=3)
    assert {row["n"] for row in rows_of(folder / "cycles.csv") if row["level"] == "trial"} == {"2"}
    assert "Flexion (°)" in (folder / "figure.svg").read_text()


@pytest.mark.parametrize("page", ["axes", "joints", "contact", "cycles", "figures"])
def test_the_examples_go_on_from_the_tutorial(page, tutorial, tmp_path):
    shutil.copytree(tutorial[0], tmp_path, dirs_exist_ok=True)
    printed = run_examples(f"docs/{page}.md", tmp_path)
    # That page changes the axes that the carpal's were copied from.
    assert page == "axes" or "warning" not in printed.lower()


def test_the_examples_of_a_c3d_run_on_the_real_trial(tmp_path):
    data = os.environ.get("BONETRACK_DATA")
    files = list(Path(data).glob("lab-files/SQ07_*")) if data else []
    if not files:
        pytest.skip("the real data is absent; set BONETRACK_DATA to its folder")
    for file in files:
        shutil.copyfile(file, tmp_path / file.name)
    assert "from the trial to the C3D" in run_examples("docs/c3d.md", tmp_path)
