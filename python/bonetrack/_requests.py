"""From a call's arguments to the request that a workflow runs on."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from numpy.typing import ArrayLike

from . import _core
from ._arrays import as_tracks, flat
from ._calls import Progress, call
from ._errors import InputError
from ._options import File, path_text, values_of
from ._results import Track

Result = TypeVar("Result")
Poses = Track | File | ArrayLike


class Request:
    """The keywords of the call `name`, to which its files and poses are added by their flags' names."""

    def __init__(self, name: str, options: Mapping[str, Any], bones: Sequence[str] = ()) -> None:
        self.values = values_of(name, options, bones)
        self._poses: dict[str, _core.Poses] = {}
        self._matrices: dict[str, list[float]] = {}

    def files(self, **files: File | None) -> "Request":
        self.values |= {f"--{name}": [path_text(file)] for name, file in files.items() if file is not None}
        return self

    def poses(self, **given: Poses | None) -> "Request":
        for name, poses in given.items():
            if isinstance(poses, Track):
                self._poses[f"--{name}"] = poses._stored
            elif poses is None or isinstance(poses, str | os.PathLike):
                self.files(**{name: poses})
            elif tracks := as_tracks(poses, name):
                self._poses[f"--{name}"] = _core.Poses.of_arrays(tracks)
            else:
                raise InputError(f"{name} must hold at least one bone")
        return self

    def matrix(self, flag: str, matrix: ArrayLike) -> None:
        self._matrices[flag] = flat(matrix, flag[2:].replace("-", "_"), 4, 4)

    def run(
        self,
        work: Callable[[_core.Request, _core.Mailbox], Result],
        progress: Progress | None = None,
        interrupted: Callable[[Result], KeyboardInterrupt] | None = None,
    ) -> Result:
        request = _core.Request(self.values, self._poses, self._matrices)
        result = call(lambda mailbox: work(request, mailbox), None, progress, interrupted)
        if profile := request.profile():
            print(profile, end="", file=sys.stderr)
        return result
