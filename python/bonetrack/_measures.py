"""Contact maps, ensembles and the guides of anatomical axes."""

import json
import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._calls import Progress
from ._errors import InputError
from ._options import File, keywords, path_text
from ._requests import Request

Columns = dict[str, NDArray[Any]]


def with_booleans(columns: Columns) -> Columns:
    """The marks of suspect and missing poses as booleans."""
    return {
        name: values == 1 if name.rpartition("_")[2] in ("suspect", "missing") else values
        for name, values in columns.items()
    }


class Contact:
    """What `Project.contact` has measured.

    `columns` are those of `bonetrack contact`. `vertices` and `triangles` are the mapped surface, in its
    bone's own coordinates.
    """

    __module__ = "bonetrack"

    def __init__(self, core: _core.Contact) -> None:
        self._core = core
        self.columns = with_booleans(core.columns())
        self.vertices, self.triangles = core.surface()

    def distances(self, frame: int) -> NDArray[np.float32]:
        """In mm for each vertex: negative within the other bone, NaN beyond the reach or with no pose."""
        return self._core.map(frame)


@keywords("ensemble")
def ensemble(
    inputs: File | Iterable[File],
    *,
    output: File | None = None,
    progress: Progress | None = None,
    **options: object,
) -> Columns:
    """The columns of the tidy table of `bonetrack ensemble`, ready for `pandas.DataFrame`.

    `inputs` are saved projects, subjects, tables, or lists of such. `output` is a .csv or a figure.
    """
    request = Request("ensemble", options).files(output=output)
    files = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    if not files:
        raise InputError("give at least one input")
    request.values["--input"] = [path_text(file) for file in files]
    return {name: np.asarray(values) for name, values in request.run(_core.ensemble, progress).items()}


def guides() -> list[dict[str, Any]]:
    """The guides of `Project.anatomy`, with their landmarks and their sources."""
    return list(json.loads(_core.guides())["guides"])
