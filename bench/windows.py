#!/usr/bin/env python3
"""Times the CPU back end under Wine against that of the Linux build, on the real wrist."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGET = 1.3


def seconds_of(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True)
    return time.perf_counter() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("linux", help="bonetrack")
    parser.add_argument("windows", help="bonetrack.exe")
    parser.add_argument("--data", type=Path, required=True, help="the folder of the sample wrist")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    trial = options.data / "wrist.cfg"
    if not trial.exists():
        print(f"{trial} is absent, so nothing is timed")
        return 0
    programs = {"Linux": [options.linux], "Wine": ["wine", options.windows]}
    times: dict[str, list[float]] = {name: [] for name in programs}
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(options.repeats):
            for name, program in programs.items():
                words = ["track", str(trial), "--backend=cpu", "-o", f"{folder}/{name}.tra"]
                times[name].append(seconds_of(program + words))
    linux, wine = (statistics.median(times[name]) for name in programs)
    print(f"The whole process, with no start: {linux:.1f} s on Linux and {wine:.1f} s under Wine")
    print(f"That is {wine / linux:.2f} times as long; the target is at most {TARGET}")
    return 0 if wine / linux <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
