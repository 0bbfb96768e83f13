"""The commands that work on files alone, and need no open project."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import _core
from ._calls import Progress
from ._errors import InputError
from ._options import File, keywords, path_text
from ._requests import Request


@keywords("info")
def info(file: File, **options: object) -> dict[str, Any]:
    """What a trial or any input file holds, as `bonetrack info --json` gives it."""
    return dict(json.loads(Request("info", options).files(input=file).run(_core.info)))


def devices() -> list[dict[str, Any]]:
    """Each back end with its devices, or the reason why it has none, as `bonetrack devices --json`."""
    return list(json.loads(_core.devices())["backends"])


@keywords("segment")
def segment(
    ct: File, output: File, *, progress: Progress | None = None, **options: object
) -> list[dict[str, Any]]:
    """Splits a CT into its bones and writes their label map, as `bonetrack segment` does.

    A seed is a name and a point. Returns each bone's `name`, `value`, `volume_mm3` and a `point` inside it.
    """
    request = Request("segment", options).files(input=ct, output=output)
    return list(json.loads(request.run(_core.segment, progress))["bones"])


@keywords("convert")
def convert(inputs: File | Sequence[File], output: File, **options: object) -> None:
    """Writes files of poses, joined side by side, in another layout, as `bonetrack convert` does."""
    files = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    if not files:
        raise InputError("there are no poses to convert")
    request = Request("convert", options).files(output=output)
    request.values["--input"] = [path_text(file) for file in files]
    request.run(_core.convert)


@keywords("run_batch")
def run_batch(file: File, *, progress: Progress | None = None, **options: object) -> list[Path]:
    """Runs an Autoscoper batch file, and returns the files written. Ctrl-C writes the finished frames."""

    def interrupted(written: list[Path]) -> KeyboardInterrupt:
        return KeyboardInterrupt(f"written: {', '.join(map(str, written)) or 'nothing'}")

    return Request("run_batch", options).files(input=file).run(_core.run_batch, progress, interrupted)
