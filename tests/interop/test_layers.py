"""CMake refuses a dependency that points the wrong way."""

import subprocess
from pathlib import Path

import pytest

LAYERS = Path(__file__).parents[2] / "cmake/layers.cmake"


def cmake(*arguments):
    result = subprocess.run(["cmake", *map(str, arguments)], capture_output=True, text=True)
    return " ".join(result.stderr.split()) if result.returncode else ""


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


@pytest.mark.parametrize(
    "file, header, fault",
    [
        ("libtracker/workflows/a.cpp", '"libtracker/scene/b.h"', ""),
        ("libtracker/scene/a.h", '"libtracker/workflows/b.h"', "higher layer"),
        ("libtracker/io/images/a.cpp", '"libtracker/io/project/b.h"', "higher layer"),
        ("libtracker/workflows/a.cpp", '"app/cli/b.h"', "higher layer"),
        ("libtracker/novel/a.cpp", '"libtracker/base/b.h"', "none of the layers"),
        ("libtracker/platform/a.cpp", "<unistd.h>", ""),
        ("app/cli/a.cpp", "<unistd.h>", "calls the operating system"),
    ],
)
def test_an_include(tmp_path, file, header, fault):
    write(tmp_path / file, f"#include {header}\n")
    said = cmake(f"-DROOT={tmp_path}", "-P", LAYERS)
    assert fault in said and bool(said) == bool(fault)


@pytest.mark.parametrize("user, used, fault", [("mesh", "scene", ""), ("scene", "mesh", "higher layer")])
def test_a_link(tmp_path, user, used, fault):
    lines = ["cmake_minimum_required(VERSION 3.25)", "project(layers NONE)", f'include("{LAYERS}")']
    for name in (user, used):
        write(tmp_path / f"libtracker/{name}/CMakeLists.txt", f"add_library(bonetrack_{name} INTERFACE)")
        lines.append(f"add_subdirectory(libtracker/{name})")
    lines.append(f"target_link_libraries(bonetrack_{user} INTERFACE bonetrack_{used})")
    write(tmp_path / "CMakeLists.txt", "\n".join(lines))
    said = cmake("-S", tmp_path, "-B", tmp_path / "build", "-G", "Ninja")
    assert fault in said and bool(said) == bool(fault)
