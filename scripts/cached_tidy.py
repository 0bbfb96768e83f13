"""cached_tidy.py BUILD_FOLDER FILE...: runs clang-tidy on the sources that have not passed as they are now.

A pass is remembered with the hash of every header that it read, by paths relative to the checkout, so
that clones share the cache. A header is checked through a source file that includes it, and a file of a
unity build through its batch.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-19"
# -H lists the headers. Warnings are the compiler's job, and clang's differ from those of GCC.
TIDY_FLAGS = ["--quiet", "--extra-arg=-H", "--extra-arg=-w"]
GCC_ONLY = ["-fno-loop-unroll-and-jam", "-fvect-cost-model=dynamic"]
# MinGW's headers come first, and then those of libraries that are the same on every system.
FOR_WINDOWS = (
    "--target=x86_64-w64-mingw32 -idirafter /usr/include "
    "-D_WIN32_WINNT=0x0A00 -DWIN32_LEAN_AND_MEAN -DNOMINMAX "
    "-D__CPUID_H"  # Leaves out Clang's cpuid.h, which clashes with MinGW's intrin.h.
)
HEADER_LINE = re.compile(r"^\.+ (.*)\n", re.MULTILINE)
BATCH_MEMBER = re.compile(r'^#include "(.*)"', re.MULTILINE)
ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "bonetrack-lint"
KEEP_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Source:
    path: Path
    folder: Path  # Where it is compiled.
    command: str


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def portable(text: str) -> str:
    return text.replace(f"{ROOT}/", "").replace(str(ROOT), ".")


@functools.cache
def content_hash(name: str) -> str:
    path = ROOT / name
    if not path.is_file():
        return ""
    return hashlib.sha256(path.read_bytes().replace(f"{ROOT}/".encode(), b"")).hexdigest()[:32]


@functools.cache
def tidy_version() -> str:
    text = subprocess.run([TIDY, "--version"], capture_output=True, text=True, check=True).stdout
    return next(line for line in text.splitlines() if "version" in line)


def cache_key(source: Source) -> str:
    inputs = [source.path, *(folder / ".clang-tidy" for folder in source.path.parents)]
    hashes = [content_hash(str(path)) for path in inputs if path.is_relative_to(ROOT)]
    return digest(json.dumps([tidy_version(), TIDY_FLAGS, portable(source.command), hashes]))


def has_passed(source: Source) -> bool:
    for record in (CACHE / cache_key(source)).glob("*.json"):
        if all(content_hash(name) == value for name, value in json.loads(record.read_text()).items()):
            record.touch()
            return True
    return False


def remember_pass(source: Source, headers: list[Path]) -> None:
    names = sorted({portable(str(header)) for header in headers})
    text = json.dumps({name: content_hash(name) for name in names})
    folder = CACHE / cache_key(source)
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{os.getpid()}.partial"
    partial.write_text(text)
    partial.replace(folder / f"{digest(text)}.json")


def forget_old_passes() -> None:
    for record in CACHE.glob("*/*.json"):
        if record.stat().st_mtime < time.time() - KEEP_SECONDS:
            record.unlink(missing_ok=True)


def run_tidy(source: Source) -> bool:
    started = time.time()
    flags = [flag for flag in shlex.split(source.command)[1:] if flag not in {*GCC_ONLY, str(source.path)}]
    command = [TIDY, *TIDY_FLAGS, str(source.path), "--", *flags]
    result = subprocess.run(command, cwd=source.folder, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or HEADER_LINE.sub("", result.stderr), flush=True)
        return False
    headers = [(source.folder / name).resolve() for name in set(HEADER_LINE.findall(result.stderr))]
    # A file that was edited meanwhile may not be the one that passed.
    if all(path.stat().st_mtime < started for path in [source.path, *headers]):
        remember_pass(source, headers)
    return True


def for_windows(path: Path, sources: dict[Path, Source]) -> Source:
    """A file in a folder named windows takes the flags of one in the folder above."""
    near = sources[min(other for other in sources if other.parent == path.parent.parent)]
    return Source(path, near.folder, f"{near.command.replace(str(near.path), str(path))} {FOR_WINDOWS}")


def choose_sources(build: Path, files: list[Path]) -> list[Source]:
    entries = json.loads((build / "compile_commands.json").read_text())
    compiled = [
        Source(Path(one["file"]).resolve(), Path(one["directory"]), one["command"]) for one in entries
    ]
    sources = {one.path: one for one in compiled if one.path.suffix == ".cpp" and one.path.is_file()}
    for batch in (one for one in compiled if one.path.parent.name == "Unity"):
        members = (Path(name).resolve() for name in BATCH_MEMBER.findall(batch.path.read_text()))
        sources |= {member: batch for member in members if member.is_file()}
    for path in files:
        if path.parent.name == "windows" and path.suffix == ".cpp" and path not in sources:
            sources[path] = for_windows(path, sources)
    texts = {path: path.read_text() for path in sources}
    chosen = {path for path in files if path in sources}
    for header in (path for path in files if path.suffix == ".h"):
        users = [path for path, text in texts.items() if f'"{portable(str(header))}"' in text]
        if users and chosen.isdisjoint(users):
            own = header.with_suffix(".cpp")
            chosen.add(own if own in users else users[0])
    for path in files:
        if path.suffix == ".cpp" and path not in sources:
            print(f"clang-tidy: {portable(str(path))} is not part of this build, and is left out")
    return list(dict.fromkeys(sources[path] for path in sorted(chosen)))


def main() -> int:
    build, *files = (Path(argument).resolve() for argument in sys.argv[1:])
    sources = choose_sources(build, files)
    stale = [source for source in sources if not has_passed(source)]
    print(f"clang-tidy: checking {len(stale)} files; {len(sources) - len(stale)} are unchanged", flush=True)
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.cpu_count() or 1)
    with ThreadPoolExecutor(jobs) as pool:
        passes = list(pool.map(run_tidy, stale))
    forget_old_passes()
    return 0 if all(passes) else 1


if __name__ == "__main__":
    sys.exit(main())
