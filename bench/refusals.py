#!/usr/bin/env python3
"""Times each refusal of input past a limit that tests/interop/test_*limits.py makes, with 1 GiB of memory.

It needs the Python environment of those tests, and fails if a refusal takes a second of processor time.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent / "tests" / "interop"
MOST_SECONDS = 1.0


def refusals(program: Path) -> list[tuple[float, str]]:
    """The seconds and the message of each, the slowest first."""
    command = [sys.executable, "-B", "-m", "pytest", "-q", "-s", "-p", "no:cacheprovider"]
    result = subprocess.run(
        [*command, *sorted(TESTS.glob("test_*limits.py"))],
        env={**os.environ, "BONETRACK": str(program.resolve())},
        capture_output=True,
        text=True,
    )
    if result.returncode != 0:
        sys.exit(result.stdout + result.stderr)
    found = re.findall(r"(\d+\.\d{3}) s error: (?:[^:]*/)?(.*)", result.stdout)
    return sorted(((float(seconds), message) for seconds, message in found), reverse=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the built bonetrack")
    timed = refusals(parser.parse_args().program)
    for seconds, message in timed:
        print(f"{seconds:6.3f} s  {message[:100]}")
    print(f"{len(timed)} refusals; median {timed[len(timed) // 2][0]:.3f} s, slowest {timed[0][0]:.3f} s")
    if timed[0][0] >= MOST_SECONDS:
        sys.exit(f"a refusal took {MOST_SECONDS:g} s or more")


if __name__ == "__main__":
    main()
