#!/usr/bin/env python3
"""Times commands on a project of 5,000 frames and 20 bones, in which every pose has been judged."""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

FRAMES = 5000
BONES = 20
COMMANDS = [
    "track P --frames 7 --bones 0 --backend cpu -o P",
    "smooth P --cutoff 20 -o P",
    "joints P -o joint.csv",
]


def run(program: Path, command: str, folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run([program, *command.split()], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def make_project(program: Path, folder: Path) -> Path:
    """One frame and one bone, repeated."""
    run(program, "synth -o . --frames 1 --size 440 --bone-count 1", folder)
    run(program, "new --from trial.cfg --frame-rate 250 --poses truth.tra -o p.bonetrack", folder)
    for first in list(folder.glob("cam*/000000.tif")):
        for frame in range(1, FRAMES):
            first.with_name(f"{frame:06}.tif").hardlink_to(first)
    file = folder / "p.bonetrack"
    project = json.loads(file.read_text())
    project.pop("inputs", None)
    project["bones"] = [project["bones"][0] | {"name": f"bone{bone}"} for bone in range(BONES)]
    places = [{"bone": bone, "frame": frame} for bone in range(BONES) for frame in range(FRAMES)]
    track = project["tracks"][0]
    track["name"] = project["current_track"] = "tracked"
    track["poses"] = [track["poses"][0] | place for place in places]
    track["notes"] = [place | {"cost": 1 / 7, "uncertainty": [1 / 70, 1 / 9]} for place in places]
    file.write_text(json.dumps(project))
    return file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/bin/bonetrack"))
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    program = arguments.program.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        project = make_project(program, folder)
        print(f"The project has {project.stat().st_size / 1e6:.0f} MB.")
        for command in COMMANDS:
            seconds = []
            for _ in range(arguments.repeats):
                shutil.copy(project, folder / "copy.bonetrack")
                seconds.append(run(program, command.replace("P", "copy.bonetrack"), folder))
            print(f"{statistics.median(seconds):6.2f} s  {command}")


if __name__ == "__main__":
    main()
