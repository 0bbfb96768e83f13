"""Writes a new release's names.json and outputs.json, in the environment that CTest gives the tests."""

import json
import tempfile
from pathlib import Path

from lab import PROGRAMS, RELEASE, run_program
from layouts import describe_outputs
from names import command_names, python_names


def save(name, groups):
    """With one entry a line."""
    blocks = (
        f'"{title}": {{\n' + ",\n".join(f'  "{key}": {json.dumps(one)}' for key, one in group.items()) + "\n}"
        for title, group in groups.items()
    )
    (RELEASE / name).write_text("{\n" + ",\n".join(blocks) + "\n}\n")


def outputs_of(program):
    with tempfile.TemporaryDirectory() as folder:
        return describe_outputs(run_program(program, Path(folder)))


save("names.json", {"commands": command_names(), "python": python_names()})
save("outputs.json", {program: outputs_of(program) for program in PROGRAMS})
