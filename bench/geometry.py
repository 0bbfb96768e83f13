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
    skew = [[0, -unit[2], unit[1]], [unit[2], 0, -unit[0]], [-unit[1], unit[0], 0]]
    rows = [
        [cosine * (i == j) + sine * skew[i][j] + (1 - cosine) * unit[i] * unit[j] for j in range(3)]
        + [translation[i]]
        for i in range(3)
    ]
    return [*rows, [0, 0, 0, 1]]


def translated(translation: Vector) -> Matrix:
    return rigid([1, 0, 0], 0, translation)


def inverse(pose: Matrix) -> Matrix:
    rotation = [[pose[j][i] for j in range(3)] + [0.0] for i in range(3)] + [[0, 0, 0, 1.0]]
    return product(rotation, translated([-pose[i][3] for i in range(3)]))


def cross(a: Vector, b: Vector) -> Vector:
    return [a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3] for i in range(3)]


def pose_error(a: Matrix, b: Matrix, centre: Vector) -> tuple[float, float]:
    """In mm at a point of the bone, and in degrees."""
    cosine = (sum(a[i][j] * b[i][j] for i in range(3) for j in range(3)) - 1) / 2
    return math.dist(apply(a, centre), apply(b, centre)), math.degrees(math.acos(max(-1, min(1, cosine))))


def fitted_motion(points: list[Vector], targets: list[Vector]) -> Matrix:
    """The small rigid motion with the least sum of distances, which a few stray points hardly sway."""

    def weighted_sum(vectors: list[Vector], weights: Vector) -> Vector:
        return [math.fsum(w * v[i] for v, w in zip(vectors, weights, strict=True)) for i in range(3)]

    def less(vectors: list[Vector], origin: Vector) -> list[Vector]:
        return [[x - y for x, y in zip(vector, origin, strict=True)] for vector in vectors]

    motion = translated([0, 0, 0])
    for _ in range(40):
        moved = [apply(motion, point) for point in points]
        weights = [1 / max(math.dist(p, t), 0.01) for p, t in zip(moved, targets, strict=True)]
        total = sum(weights)
        weights = [weight / total for weight in weights]
        start, end = weighted_sum(moved, weights), weighted_sum(targets, weights)
        arms = less(moved, start)
        torque = weighted_sum([cross(a, t) for a, t in zip(arms, less(targets, end), strict=True)], weights)
        axes: Matrix = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
        inertia = [weighted_sum([cross(arm, cross(axis, arm)) for arm in arms], weights) for axis in axes]
        cofactors = [cross(inertia[(i + 1) % 3], inertia[(i + 2) % 3]) for i in range(3)]
        determinant = sum(x * y for x, y in zip(inertia[0], cofactors[0], strict=True))
        rotation = (
            [x / determinant for x in weighted_sum(cofactors, torque)] if determinant > 0 else [0.0] * 3
        )
        angle = math.degrees(math.hypot(*rotation))
        step = product(rigid(rotation if angle else axes[0], angle, end), translated([-x for x in start]))
        motion = product(step, motion)
    return motion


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
