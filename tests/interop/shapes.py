"""Projects with no cameras, of surfaces and poses that a test chooses."""

import json

import numpy as np
import trimesh
from motions import columns, side_by_side
from program import run, write_poses


def project_of(folder, surfaces, *tracks, name="p", options=()):
    """`surfaces` maps the bones' names to meshes. The trial has 100 frames a second."""
    bones = []
    for bone, surface in surfaces.items():
        surface.export(folder / f"{bone}.stl")
        bones += ["--bone", folder / f"{bone}.stl"]
    track = write_poses(folder / f"{name}.tra", side_by_side(*tracks))
    file = folder / f"{name}.bonetrack"
    run("new", *bones, "--poses", track, "--frame-rate", 100, *options, "-o", file)
    return file


def blocks():
    return {"upper": trimesh.creation.box((40, 40, 80)), "lower": trimesh.creation.box((40, 40, 80))}


def table(*arguments):
    return columns(run(*arguments).stdout)


def as_text(points):
    return ",".join(f"{value:.17g}" for value in np.ravel(points))


def stored_axes(project, bone, *options):
    """The matrix that `anatomy` makes for a bone."""
    facts = json.loads(run("anatomy", project, "--bone", bone, *options, "--json").stdout)
    (axes,) = (entry for entry in facts["axes"] if entry["bone"] == bone)
    columns_of_it = [axes[key] for key in ("x_axis", "y_axis", "z_axis", "origin_mm")]
    return np.vstack([np.transpose(columns_of_it), [0, 0, 0, 1]])
