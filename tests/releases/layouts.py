"""Describes output files, so that a later release's description holds all of an earlier one's."""

import csv
import itertools
import json
import math
import struct
from xml.etree import ElementTree

# Which settings are recorded follows from what ran.
FREE_KEYS = {"settings"}


def missing(released, present, tolerance, where=""):
    """Lines that say what `present` lacks of `released`. Objects may gain keys; None stands for anything."""
    if isinstance(released, dict) and isinstance(present, dict):
        for key, value in released.items():
            if key in present:
                yield from missing(value, present[key], tolerance, f"{where}/{key}")
            else:
                yield f"{where}/{key} is gone"
    elif isinstance(released, list) and isinstance(present, list) and len(released) == len(present):
        for index, pair in enumerate(zip(released, present, strict=True)):
            yield from missing(*pair, tolerance, f"{where}/{index}")
    elif {type(released), type(present)} <= {int, float}:
        if not abs(released - present) <= tolerance:
            yield f"{where} was {released}, and is {present}"
    elif released is not None and (type(released), released) != (type(present), present):
        yield f"{where} was {released!r}, and is {present!r}"


def types_of(values):
    """The keys that all of these JSON values have, with their types. Null and an empty list tell nothing."""
    values = [value for value in values if value is not None]
    kinds = {"number" if type(value) in (int, float) else type(value).__name__ for value in values}
    if kinds == {"dict"}:
        shared = [key for key in values[0] if all(key in value for value in values)]
        return {key: None if key in FREE_KEYS else types_of([one[key] for one in values]) for key in shared}
    if kinds == {"list"}:
        return [types_of(itertools.chain(*values))]
    return " or ".join(sorted(kinds)) or None


def number(cell):
    try:
        return round(float(cell), 5) if math.isfinite(float(cell)) else cell
    except ValueError:
        return cell


def table(rows, with_numbers):
    """Each heading has its column's index, so that columns can be added at the end alone."""
    headings, *body = rows
    assert all(len(row) == len(headings) for row in body)
    layout = {"columns": {heading: index for index, heading in enumerate(headings)}, "rows": len(body)}
    return layout | ({"last": dict(enumerate(map(number, body[-1])))} if with_numbers else {})


def track(text, with_numbers):
    separator = "," if "," in text else " "
    rows = [line.split(separator) for line in text.splitlines()]
    runs = (itertools.groupby(cell if cell == "NaN" else "numbers" for cell in row) for row in rows)
    layout = {"separator": separator}
    layout["rows"] = [", ".join(f"{len(list(cells))} {kind}" for kind, cells in row) for row in runs]
    return layout | ({"first": list(map(number, rows[0]))} if with_numbers else {})


def motion(text, with_numbers):
    header, body = text.split("endheader\n")
    rows = [line.split("\t") for line in body.splitlines()]
    fields = dict(line.split("=") for line in header.splitlines() if "=" in line)
    assert int(fields.pop("nColumns")) == len(rows[0])
    return fields | table(rows, with_numbers)


def describe_file(file, with_numbers):
    match file.suffix:
        case ".tra":
            return track(file.read_text(), with_numbers)
        case ".csv":
            return table(list(csv.reader(file.read_text().splitlines())), with_numbers)
        case ".mot":
            return motion(file.read_text(), with_numbers)
        case ".json" | ".gltf":
            return types_of([json.loads(file.read_text())])
        case ".bonetrack":
            project = json.loads(file.read_text())
            return types_of([project]) | {
                "bones": [bone["name"] for bone in project["bones"]],
                "tracks": [named["name"] for named in project["tracks"]],
                "current_track": project.get("current_track"),
            }
        case ".xml":
            return {element.tag: element.attrib for element in ElementTree.parse(file).iter()}
        case ".cfg":
            return dict.fromkeys(line.split()[0] for line in file.read_text().splitlines() if line.strip())
        case ".png":
            kind, width, height = struct.unpack(">x3s12x2I", file.read_bytes()[:24])
            return f"{kind.decode()}, {width} x {height}"
        case ".tif" | ".glb" | ".html":
            return file.read_bytes()[:2].decode()
        case ".mp4":
            return file.read_bytes()[4:8].decode()
    return None


def describe_outputs(files):
    """The files of a program, by path. Only those under numbers/ must keep their values."""
    found = {
        file.relative_to(files).as_posix(): describe_file(file, folder == "numbers")
        for folder in ["layouts", "numbers", "poses"]
        for file in sorted((files / folder).rglob("*"))
        if file.is_file()
    }
    return json.loads(json.dumps(found))
