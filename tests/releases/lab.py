"""Runs the programs of a release's folder against the build that the environment names."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

RELEASE = Path(os.environ["BONETRACK_RELEASE"]).resolve()
BONETRACK = Path(os.environ["BONETRACK"])

# How each program is started, and the variable that says that this build has what it needs.
PROGRAMS = {
    "script.sh": (["bash", RELEASE / "script.sh"], "BONETRACK"),
    "client.py": ([sys.executable, RELEASE / "client.py"], "BONETRACK"),
    "program.cpp": ([os.environ.get("BONETRACK_CPP_PROGRAM")], "BONETRACK_CPP_PROGRAM"),
    "program.py": ([sys.executable, RELEASE / "program.py"], "PYTHONPATH"),
    "window.sh": (["bash", RELEASE / "window.sh"], "BONETRACK_GUI"),
}


def bonetrack(*words):
    result = subprocess.run([BONETRACK, *words], capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    return result.stdout


def copy_files(folder):
    return shutil.copytree(RELEASE / "files", folder / "files")


def run_program(name, folder):
    """In a copy of the release's files, which it returns. `calls.txt` there lists its uses of bonetrack."""
    files = copy_files(folder)
    for made in ["bin", "poses", "numbers", "layouts"]:
        (files / made).mkdir()
    calls, program = (shlex.quote(str(path)) for path in [files / "calls.txt", BONETRACK])
    (files / "bin/bonetrack").write_text(f'#!/bin/sh\necho "$*" >>{calls}\nexec {program} "$@"\n')
    (files / "bin/bonetrack").chmod(0o755)
    if window := os.environ.get("BONETRACK_GUI"):
        (files / "bin/bonetrack-gui").symlink_to(window)
    variables = {"PATH": f"{files / 'bin'}:{os.environ['PATH']}", "XDG_DATA_HOME": str(folder)}
    result = subprocess.run(
        PROGRAMS[name][0], cwd=files, env=os.environ | variables, capture_output=True, text=True, timeout=1000
    )
    assert result.returncode == 0, result.stderr[-3000:]
    return files
