"""A subject's bones, rigs and trials, as `bonetrack subject` has them."""

import json
from pathlib import Path
from typing import Any, Self

from . import _core
from ._calls import Progress
from ._errors import InputError
from ._options import File, keywords, path_text
from ._project import Project
from ._requests import Request


class Subject:
    """A .subject file. Every change is saved at once, and reaches the projects of its trials.

    Keywords are the flags of `bonetrack subject` with underscores.
    """

    def __init__(self, file: File) -> None:
        self._file = Path(path_text(file))
        self.info()

    @classmethod
    @keywords("subject")
    def create(cls, file: File, **options: object) -> Self:
        """Makes a subject from bones and calibrations, or from a trial."""
        if Path(file).exists():
            raise InputError(f"{file}: it exists; open it with Subject(), and change it with change()")
        subject = cls.__new__(cls)
        subject._file = Path(path_text(file))
        subject.change(**options)
        return subject

    @property
    def file(self) -> Path:
        return self._file

    @property
    def bone_names(self) -> list[str]:
        return [bone["name"] for bone in self.info()["bones"]]

    @property
    def trials(self) -> dict[str, dict[str, Any]]:
        """By name, as they are now: each has its `state`, `suspect_poses`, `message` and `project`."""
        return _by_name(self.info())

    def info(self) -> dict[str, Any]:
        """As `bonetrack subject --json`."""
        return dict(self.change())

    @keywords("subject")
    def change(self, **options: object) -> dict[str, Any]:
        """Makes the changes, and returns `info`. With `recordings` that also has `paired` and `unpaired`."""
        return dict(json.loads(Request("subject", options).files(input=self._file).run(_core.change_subject)))

    @keywords("Subject.track")
    def track(self, *, progress: Progress | None = None, **options: object) -> dict[str, dict[str, Any]]:
        """Tracks each trial that is not finished into its project, and returns `trials`.

        One that fails gives a warning and stops no other. Ctrl-C keeps the trials that are finished.
        """
        request = Request("Subject.track", options).files(input=self._file)
        return _by_name(json.loads(request.run(_core.track_trials, progress)))

    @keywords("anatomy")
    def anatomy(self, *, poses: File | None = None, **options: object) -> dict[str, Any]:
        """As `Project.anatomy`, for all its trials. `poses` is the project of the trial to take any from."""
        request = Request("anatomy", options, self.bone_names).files(input=self._file, poses=poses)
        return dict(json.loads(request.run(_core.subject_anatomy)))

    def project(self, trial: str) -> Project:
        """Opens a trial's project."""
        request = Request("subject", {"trial": trial}).files(input=self._file)
        return Project.open(request.run(_core.trial_project))

    def __repr__(self) -> str:
        return f"<Subject '{self._file}'>"


def _by_name(info: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {trial["name"]: trial for trial in info["trials"]}
