"""Poses and calibrations, as far as the scripts here need them."""

import math
from pathlib import Path

Vector = list[float]
Matrix = list[Vector]


def product(a: Matrix, b: Matrix) -> Matrix:
    return [
        [math.fsum(x * y for x, y in zip(row, column, strict=True)) for column in zip(*b, strict=True)]
        for row in a
    ]


def apply(pose: Matrix, point: Vector) -> Vector:
    return [row[0] for row in product(pose, [[x] for x in [*point, 1.0]])][:3]


def rigid(axis: Vector, degrees: float, translation: Vector) -> Matrix:
    """A rotation about an axis through the origin, and then a translation."""
    unit = [x / math.hypot(*axis) for x in axis]
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    cross = [[0, -unit[2], unit[1]], [unit[2], 0, -unit[0]], [-unit[1], unit[0], 0]]
    rows = [
        [cosine * (i == j) + sine * cross[i][j] + (1 - cosine) * unit[i] * unit[j] for j in range(3)]
        + [translation[i]]
        for i in range(3)
    ]
    return [*rows, [0, 0, 0, 1]]


def translated(translation: Vector) -> Matrix:
    return rigid([1, 0, 0], 0, translation)


def inverse(pose: Matrix) -> Matrix:
    rotation = [[pose[j][i] for j in range(3)] + [0.0] for i in range(3)] + [[0, 0, 0, 1.0]]
    return product(rotation, translated([-pose[i][3] for i in range(3)]))


def read_poses(file: Path) -> list[list[Matrix]]:
    """By frame and bone, from a .tra in the default layout."""
    frames = [[float(field) for field in line.split(",")] for line in file.read_text().split()]
    return [
        [[v[i + 4 * row : i + 4 * row + 4] for row in range(4)] for i in range(0, len(v), 16)] for v in frames
    ]


def write_poses(file: Path, frames: list[list[Matrix]]) -> Path:
    file.write_text(
        "".join(",".join(str(x) for pose in poses for row in pose for x in row) + "\n" for poses in frames)
    )
    return file


def read_camera(file: Path) -> tuple[Vector, Matrix, Matrix]:
    """The image size, the camera matrix and camera_from_world of a MayaCam 2 file."""
    rows = [
        [float(x) for x in line.split(",")]
        for line in file.read_text().splitlines()
        if line.strip() and not line[0].isalpha()
    ]
    return rows[0], rows[1:4], [rows[4 + i] + rows[7 + i] for i in range(3)] + [[0, 0, 0, 1.0]]


def write_camera(file: Path, size: Vector, matrix: Matrix, camera_from_world: Matrix) -> None:
    blocks: dict[str, Matrix] = {
        "image size": [[round(x) for x in size]],
        "camera matrix": matrix,
        "rotation": [row[:3] for row in camera_from_world[:3]],
        "translation": [row[3:] for row in camera_from_world[:3]],
    }
    texts = [
        title + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)
        for title, rows in blocks.items()
    ]
    file.write_text("\n".join(texts))
