"""Reads and edits projects as a user's script would."""

import json

import numpy as np

CPU = ["--backend", "cpu"]
FLAG = "it may be a look-alike: another place fits almost as well"


def moved(poses, mm):
    poses = poses.copy()
    poses[..., 0, 3] += mm
    return poses


def stored(file, name=None):
    """A track's records by (bone, frame): each has its matrix, its settings and the fields of its note."""
    project = json.loads(file.read_text())
    track = next(one for one in project["tracks"] if one["name"] == (name or project["current_track"]))
    records = {}
    for item in track["poses"] + track.get("notes", []):
        records.setdefault((item["bone"], item["frame"]), {}).update(item)
    for record in records.values():
        record["settings"] = track["settings"][record["settings"]] if "settings" in record else None
        del record["bone"], record["frame"]
    return records


def flags(file, name=None):
    return {place: record["doubt"] for place, record in stored(file, name).items() if "doubt" in record}


def matrix(record):
    return np.reshape(record["matrix"], (4, 4))


def edit(file, change):
    project = json.loads(file.read_text())
    change(project)
    file.write_text(json.dumps(project))


def add_rig(file, matrix=None, frames=0.0):
    """Gives every pose of the last track a correction of camera 1."""

    def camera(matrix, frames):
        pixels = 0 if matrix is None else 4
        return {
            "matrix": (np.eye(4) if matrix is None else matrix).ravel().tolist(),
            "time_offset_frames": frames,
            "measured": {"time_offset_frames": frames, "correction_pixels": pixels},
        }

    def change(project):
        track = project["tracks"][-1]
        track["rigs"] = [[camera(None, 0), camera(matrix, frames)]]
        for pose in track["poses"]:
            pose["rig"] = 0

    edit(file, change)


def add_notes(file, *notes):
    edit(file, lambda project: project["tracks"][-1].setdefault("notes", []).extend(notes))
