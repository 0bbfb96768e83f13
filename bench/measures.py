#!/usr/bin/env python3
"""Times `contact` on two surfaces of 50,000 triangles over 500 frames, and `ensemble` on 200 trials."""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

import numpy as np
import trimesh
from large_project import run
from scipy.spatial.transform import Rotation

FRAMES = 500
COMMANDS = [
    "contact ball.bonetrack -o contact.csv",
    "contact socket.bonetrack -o contact.csv",
    "ensemble projects.csv --start strike -o means.csv",
    "ensemble tables.csv --start strike -o means.csv",
]


def ball(radius_mm: float) -> trimesh.Trimesh:
    """With bumps of 0.3 mm."""
    mesh: trimesh.Trimesh = trimesh.creation.uv_sphere(1, count=[113, 112])
    mesh.vertices *= radius_mm + 0.3 * np.sin(9 * mesh.vertices).prod(axis=1, keepdims=True)
    return mesh


def make_joint(program: Path, folder: Path, name: str, other: trimesh.Trimesh, height_mm: float) -> None:
    """A ball of 24 mm swings under `other`."""
    ball(24).export(folder / "head.stl")
    other.export(folder / f"{name}.stl")
    phase = np.linspace(0, 8 * np.pi, FRAMES)
    poses = np.tile(np.eye(4), (FRAMES, 2, 1, 1))
    poses[:, 0, 2, 3] = height_mm + np.cos(phase)
    poses[:, 1, :3, :3] = Rotation.from_rotvec(np.outer(np.sin(phase), [0.7, 0.1, 0.2])).as_matrix()
    np.savetxt(folder / "joint.tra", poses.reshape(FRAMES, -1), delimiter=",")
    file = f"{name}.bonetrack"
    run(
        program, f"new --bone {name}.stl --bone head.stl --poses joint.tra --frame-rate 250 -o {file}", folder
    )
    print(f"{name}: {len(other.faces)} and {len(ball(24).faces)} triangles")


def socket() -> trimesh.Trimesh:
    """A cup 8 mm thick, which lies within 3 mm of half the ball."""
    mesh = ball(1)
    directions = trimesh.creation.uv_sphere(1, count=[113, 112]).vertices
    thickness = np.where(directions[:, 2:] > 0, 34, 26)
    mesh.vertices = thickness * np.column_stack([directions[:, :2], np.abs(directions[:, 2])])
    return mesh


def make_trials(program: Path, folder: Path) -> None:
    """Ten for each of twenty subjects, as projects and as tables."""
    for bone in ("0", "1"):
        run(program, f"anatomy ball.bonetrack --bone {bone} --axes inertia", folder)
    run(program, "anatomy ball.bonetrack --joint hip --proximal 0 --distal 1", folder)
    run(program, "events ball.bonetrack --set strike=0,124.75,249.5,374.25,499 -o events.csv", folder)
    run(program, "joints ball.bonetrack -o ball.csv", folder)
    for name, suffix, events in [("projects", "bonetrack", ""), ("tables", "csv", "events.csv")]:
        rows = ["trial,subject,group,events"]
        for trial in range(200):
            shutil.copy(folder / f"ball.{suffix}", folder / f"{trial}.{suffix}")
            rows.append(f"{trial}.{suffix},s{trial // 10},g{trial // 100},{events}")
        (folder / f"{name}.csv").write_text("\n".join(rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path("build/bin/bonetrack"))
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    program = arguments.program.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make_joint(program, folder, "ball", ball(30), 55)
        make_joint(program, folder, "socket", socket(), 0)
        make_trials(program, folder)
        for command in COMMANDS:
            seconds = [run(program, command, folder) for _ in range(arguments.repeats)]
            print(f"{statistics.median(seconds):6.2f} s  {command}")


if __name__ == "__main__":
    main()
