import os
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, as_tracks
from ._calls import call
from ._trial import Trial


def read_tracks(file: str | os.PathLike[str], trial: Trial | None = None) -> Floats:
    """From a .tra in any layout or an XMALab CSV, in mm and degrees, or from a project's current track.

    With `trial`, the result has its bones, matched by name where the file has names, and its length.
    What is odd in the file, such as poses that only pad the track, gives an `InputWarning`.
    """
    return np.stack(call(lambda mailbox: _core.read_tracks(file, trial._core if trial else None, mailbox)))


def write_tracks(file: str | os.PathLike[str], tracks: ArrayLike, names: Sequence[str] = ()) -> None:
    """A .tra; or, for a .csv, XMALab's table with these names. The file appears whole or not at all."""
    _core.write_tracks(file, as_tracks(tracks, "tracks"), list(names))
