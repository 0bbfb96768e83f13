# So that help() shows "Poses", and not all that NumPy takes for an array.
from __future__ import annotations

import json
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._analysis import Comparison, comparison_of
from ._arrays import Floats, as_tracks, shaped
from ._calls import Progress, call, warn
from ._errors import ConflictError, InputError
from ._measures import Columns, Contact, with_booleans
from ._options import File, bone_index, keywords, path_text, table, values_of
from ._requests import Poses, Request
from ._results import Finding, Interrupted, Track, TrackResult, result_of, track_of
from ._trial import Trial


class _Tracks(Mapping[str, Track]):
    """Makes a track's arrays only when it is asked for."""

    def __init__(self, core: _core.Project) -> None:
        self._core = core

    def __getitem__(self, name: str) -> Track:
        if name not in self:
            raise KeyError(f"there is no track {name!r}; the tracks are {list(self)}")
        return track_of(name, self._core.poses(name), self._core.frame_count())

    def __contains__(self, name: object) -> bool:
        return name in self._core.track_names()

    def __iter__(self) -> Iterator[str]:
        return iter(self._core.track_names())

    def __len__(self) -> int:
        return len(self._core.track_names())

    def __repr__(self) -> str:
        return repr(dict(self))


class Project:
    """A trial with its named tracks, and the commands as methods. Changes stay in memory until `save`.

    Take one from `create`, `open` or `from_poses`; or give a `Trial`, and then it cannot be saved. Keywords
    are the flags with underscores. A method works on the current track, or on the one that `track` names,
    unless it is given `poses`: a `Track`, a file, or an array of the shape (bones, frames, 4, 4). Threads may
    share a project, and all their results count.
    """

    def __init__(self, trial: Trial, *, frame_rate: float | None = None) -> None:
        if not isinstance(trial, Trial):
            raise TypeError("Project() takes a Trial; a file is opened with Project.open()")
        self._hold(_core.Project.of_trial(trial._core))
        self.frame_rate = frame_rate

    def _hold(self, core: _core.Project) -> Self:
        self._core = core
        self._lock = threading.RLock()
        return self

    @classmethod
    @keywords("create")
    def create(cls, file: File, **options: object) -> Self:
        """Makes and saves a project, as `bonetrack new` does."""
        return cls.__new__(cls)._hold(Request("create", options).files(output=file).run(_core.create))

    @classmethod
    @keywords("open")
    def open(cls, file: File, **options: object) -> Self:
        """Opens a .bonetrack or a .cfg file. Its tracks are within reach even if its videos are missing."""
        return cls.__new__(cls)._hold(Request("open", options).files(input=file).run(_core.open))

    @classmethod
    @keywords("from_poses")
    def from_poses(cls, poses: Poses, *, frame_rate: float | None = None, **options: object) -> Self:
        """For poses without their trial, such as a .tra on its own. It cannot be saved."""
        project = cls.__new__(cls)
        project._hold(Request("from_poses", options).poses(poses=poses).run(_core.open_poses))
        project.frame_rate = frame_rate
        return project

    def save(
        self,
        file: File | None = None,
        *,
        prefer: Literal["ours", "theirs"] | None = None,
        force: bool = False,
    ) -> None:
        """Saves it, and takes in what other programs have saved in its file since it was opened.

        Where both have changed the same thing, `prefer` says who wins; without it `ConflictError` is raised
        and nothing is written. With another `file`, which only `force` replaces, it belongs to that one.
        """
        if prefer not in (None, "ours", "theirs"):
            raise InputError(f"prefer must be 'ours' or 'theirs', not {prefer!r}")
        ours = None if prefer is None else prefer == "ours"
        with self._lock:
            target = path_text(file) if file is not None else self.file or ""

            def write(mailbox: _core.Mailbox) -> list[str]:
                # Here, so that the project knows of the save even if Ctrl-C comes during it.
                self._core, conflicts = self._core.saved(target, ours, force, mailbox)
                return conflicts

            if conflicts := call(write):
                raise ConflictError(
                    f"{target}: another program has also changed {'; '.join(conflicts)}. Nothing is written; "
                    "say who wins with prefer='ours' or prefer='theirs', or save under another name",
                    conflicts,
                )

    @property
    def file(self) -> Path | None:
        return self._core.file()

    @property
    def trial(self) -> Trial | None:
        """The cameras and the bones, as for a `Tracker`; None without the videos."""
        core = self._core.trial()
        return Trial._wrap(core) if core else None

    @property
    def bone_names(self) -> list[str]:
        return self._core.bone_names()

    @property
    def frame_count(self) -> int:
        """The videos', or without them the longest track's."""
        return self._core.frame_count()

    @property
    def frame_rate(self) -> float | None:
        """In Hz, if the project or the videos state it. It can be set; None leaves it as it is."""
        return self._core.frame_rate()

    @frame_rate.setter
    def frame_rate(self, rate: float | None) -> None:
        values = values_of("open", {"frame_rate": rate})
        self._change(lambda core, _: core.with_settings(values))

    @property
    def tracks(self) -> Mapping[str, Track]:
        """By name, as they are now."""
        return _Tracks(self._core)

    @property
    def current_track(self) -> str | None:
        """The name of the track that methods use unless they are told another. It can be set."""
        return self._core.current_track() or None

    @current_track.setter
    def current_track(self, name: str) -> None:
        self._change(lambda core, _: core.with_current(self._known(name)))

    def info(self) -> dict[str, Any]:
        """As `bonetrack info --json`, with the changes that are not saved yet."""
        return dict(json.loads(self._core.info()))

    def add_track(self, name: str, poses: Poses | None = None) -> None:
        """Adds a track, empty or with these poses, and makes it current."""

        def added(core: _core.Project, mailbox: _core.Mailbox) -> _core.Project:
            core = core.with_track(name)
            if poses is None:
                return core
            request = Request("import_poses", {"save_as": name}).poses(poses=poses)
            return core.with_update(request.run(partial(_core.import_poses, core)), mailbox)

        self._change(added)

    def rename_track(self, name: str, new_name: str) -> None:
        self._change(lambda core, _: core.with_name(self._known(name), new_name))

    def remove_track(self, name: str) -> None:
        self._change(lambda core, _: core.without_track(self._known(name)))

    def set_poses(
        self,
        poses: ArrayLike,
        *,
        bones: Sequence[int | str] | None = None,
        first_frame: int = 0,
        track: str | None = None,
    ) -> None:
        """Puts an array of the shape (bones, frames, 4, 4) into a track, which is made if need be.

        NaN removes a pose. Locked keys stay, and a pose that has not changed keeps its flag and settings.
        """
        names = self.bone_names
        chosen = range(len(names)) if bones is None else [bone_index(bone, names) for bone in bones]
        if first_frame < 0 or not all(0 <= bone < len(names) for bone in chosen):
            raise InputError(f"first_frame must be at least 0, and the bones 0 to {len(names) - 1}")
        given = shaped(poses, "poses", len(chosen), "frames", 4, 4)
        whole = np.full((len(names), first_frame + given.shape[1], 4, 4), np.nan)
        whole[chosen, first_frame:] = given
        if given.size == 0:
            return
        name = track if track is not None else self.current_track or table("track")["save_as"].fallback
        part = {"bones": chosen, "frames": (first_frame, whole.shape[1] - 1), "track": name}
        values, arrays = values_of("edit", part, names), _core.Poses.of_arrays(as_tracks(whole, "poses"))
        self._change(lambda core, mailbox: core.with_poses(arrays, values, mailbox))

    @keywords("edit")
    def lock(self, **options: object) -> None:
        """Locks the chosen keys, so that no run, import or edit replaces them."""
        values = values_of("edit", options, self.bone_names)
        self._change(lambda core, _: core.with_locks(values, True))

    @keywords("edit")
    def unlock(self, **options: object) -> None:
        """Lets the chosen keys be replaced again."""
        values = values_of("edit", options, self.bone_names)
        self._change(lambda core, _: core.with_locks(values, False))

    @keywords("edit")
    def accept(self, **options: object) -> None:
        """Clears the flags of the chosen poses, once you have reviewed them."""
        values = values_of("edit", options, self.bone_names)
        self._change(lambda core, _: core.accepted(values))

    @keywords("track")
    def track(
        self,
        start: Poses | None = None,
        *,
        truth: Poses | None = None,
        progress: Progress | None = None,
        **options: object,
    ) -> TrackResult:
        """Tracks as `bonetrack track` does, merges the result into the track `save_as`, and returns it.

        Without `start` it starts from the trusted poses of the project's track. A `point` is (bone, frame,
        pixels) and a `landmark` (bone, frame, (x, y, z), pixels), with (u, v) or None for each camera. With
        `truth` the result has its `accuracy`. Ctrl-C merges the finished frames, and raises `Interrupted`.
        """
        return self._find(_core.track, self._request("track", options, start=start, truth=truth), progress)

    @keywords("check")
    def check(
        self, start: Poses | None = None, *, progress: Progress | None = None, **options: object
    ) -> tuple[Finding, ...]:
        """The mistakes in the set-up, as `bonetrack check` names them; the likeliest comes first."""
        request = self._request("check", options, start=start)
        return tuple(Finding(*row) for row in request.run(partial(_core.check, self._core), progress))

    @keywords("judge")
    def judge(self, *, progress: Progress | None = None, **options: object) -> TrackResult:
        """Judges a track's poses against the images as they are, and renews their flags and uncertainties."""
        return self._find(_core.judge, self._request("judge", options), progress)

    @keywords("import_poses")
    def import_poses(self, poses: Poses, **options: object) -> None:
        """Merges poses into the track `save_as`, as `bonetrack convert` does. Gaps leave it as it is."""
        request = self._request("import_poses", options, poses=poses)
        self._store(request.run(partial(_core.import_poses, self._core)))

    @keywords("smooth")
    def smooth(
        self, *, poses: Poses | None = None, residual: File | None = None, **options: object
    ) -> dict[str, Comparison]:
        """Fills gaps and filters into the track `save_as`, as `bonetrack smooth` does.

        Returns the raw poses less the smooth ones by bone, where `only_first` counts the frames filled.
        `residual` is a .csv for the same.
        """
        request = self._request("smooth", options, poses=poses).files(residual=residual)
        update, changes = request.run(partial(_core.smooth_track, self._core))
        self._store(update)
        return self._by_bone(changes)

    @keywords("joints")
    def joints(
        self,
        *,
        poses: Poses | None = None,
        output: File | None = None,
        progress: Progress | None = None,
        **options: object,
    ) -> Columns:
        """The columns of `bonetrack joints` by their headings, with `suspect` as booleans.

        `proximal_frame` and `distal_frame` may also be 4 x 4 matrices. `output` is a .csv, a .mot or a
        figure.
        """
        matrices: dict[str, Any] = {
            table("joints")[name].key: options.pop(name)
            for name in ("proximal_frame", "distal_frame")
            if not isinstance(options.get(name), str | os.PathLike | None)
        }
        request = self._request("joints", options, poses=poses).files(output=output)
        for flag, matrix in matrices.items():
            request.matrix(flag, matrix)
        return with_booleans(request.run(partial(_core.joints, self._core), progress))

    @keywords("anatomy")
    def anatomy(self, *, poses: Poses | None = None, **options: object) -> dict[str, Any]:
        """Stores a bone's axes, a joint or a ligament, as `bonetrack anatomy` does, and lists all there are.

        `landmark` maps names to a point, an array of points or a file. `origin` and `insertion` are pairs of
        a bone and such.
        """
        request = self._request("anatomy", options, poses=poses)
        with self._lock:
            self._core, facts = request.run(partial(_core.anatomy, self._core))
        return dict(json.loads(facts))

    @keywords("contact")
    def contact(
        self,
        *,
        poses: Poses | None = None,
        output: File | None = None,
        progress: Progress | None = None,
        **options: object,
    ) -> Contact:
        """The columns of `bonetrack contact`, and each frame's map. `output` is a .csv or a figure."""
        request = self._request("contact", options, poses=poses).files(output=output)
        return Contact(request.run(partial(_core.contact, self._core), progress))

    @keywords("ligaments")
    def ligaments(
        self,
        *,
        poses: Poses | None = None,
        output: File | None = None,
        progress: Progress | None = None,
        **options: object,
    ) -> Columns:
        """The columns of `bonetrack ligaments`. `output` is a .csv or a figure."""
        request = self._request("ligaments", options, poses=poses).files(output=output)
        return with_booleans(request.run(partial(_core.ligaments, self._core), progress))

    @keywords("markers")
    def markers(self, *, output: File | None = None, **options: object) -> Columns:
        """The columns of `bonetrack markers`: the C3D that `create` was given, in the trial's frames."""
        return self._request("markers", options).files(output=output).run(partial(_core.markers, self._core))

    @keywords("events")
    def events(self, *, output: File | None = None, **options: object) -> dict[str, list[float]]:
        """Changes the events as `bonetrack events` does, and gives the frames of all there are.

        `set` maps names to frames. `output` is a .csv.
        """
        request = self._request("events", options).files(output=output)
        with self._lock:
            self._core, events = request.run(partial(_core.events, self._core))
        return events

    def signals(self) -> list[str]:
        """The names of what `events` and `ensemble` can measure."""
        return Request("events", {}).run(partial(_core.signals, self._core))

    @keywords("compare")
    def compare(
        self,
        first: Poses | None = None,
        second: Poses | None = None,
        *,
        output: File | None = None,
        **options: object,
    ) -> dict[str, Comparison]:
        """The second poses less the first by bone, as `bonetrack compare`. `output` is a .csv by frame.

        The project's own tracks are named by `track` and `second_track`.
        """
        if first is None and second is None and options.get("second_track") is None:
            raise InputError("give the poses to compare with, or name a track with second_track")
        request = self._request("compare", options, first=first, second=second).files(output=output)
        return self._by_bone(request.run(partial(_core.compare_tracks, self._core)))

    @keywords("cost")
    def cost(
        self, *, poses: Poses | None = None, progress: Progress | None = None, **options: object
    ) -> Floats:
        """As `bonetrack cost`, by bone, frame and camera: infinite out of view, NaN with no pose or image."""
        return self._request("cost", options, poses=poses).run(partial(_core.cost, self._core), progress)

    @keywords("render")
    def render(
        self, folder: File, *, poses: Poses | None = None, progress: Progress | None = None, **options: object
    ) -> int:
        """Writes images as `bonetrack render` does, and returns the number of frames."""
        request = self._request("render", options, poses=poses).files(output=folder)
        return request.run(partial(_core.render, self._core), progress)

    @keywords("export")
    def export(
        self,
        file: File | None = None,
        *,
        poses: Poses | None = None,
        progress: Progress | None = None,
        **options: object,
    ) -> None:
        """Writes a .glb, .gltf, .csv, .jts, .mot, .c3d or .mp4, or calibrations, as `bonetrack export`."""
        request = self._request("export", options, poses=poses).files(output=file)
        request.run(partial(_core.export, self._core), progress, lambda at: KeyboardInterrupt(f"see {at}"))

    @keywords("report")
    def report(
        self, file: File, *, poses: Poses | None = None, progress: Progress | None = None, **options: object
    ) -> None:
        """Writes the HTML page of `bonetrack report`."""
        request = self._request("report", options, poses=poses).files(output=file)
        request.run(partial(_core.report, self._core), progress)

    @keywords("write_track")
    def write_track(self, file: File, **options: object) -> None:
        """Writes a track in any layout, or merges it into another project, as `bonetrack convert` does."""
        # With new names, the bones are chosen by those.
        request = Request("write_track", options, [] if options.get("names") else self.bone_names)
        request.files(output=file).run(partial(_core.write_track, self._core))

    @keywords("write_batch")
    def write_batch(self, file: File, **options: object) -> None:
        """Writes an Autoscoper batch file that names the project's file, as `bonetrack batch --create`."""
        self._request("write_batch", options).files(output=file).run(partial(_core.write_batch, self._core))

    def __repr__(self) -> str:
        where = f"'{self.file}'" if self.file else "in memory"
        return (
            f"<Project {where} of {self.frame_count} frames, the bones {self.bone_names} "
            f"and the tracks {list(self.tracks)}>"
        )

    def _known(self, name: str) -> str:
        if name not in self.tracks:
            raise InputError(f"there is no track {name!r}; the tracks are {list(self.tracks)}")
        return name

    def _request(self, name: str, options: Mapping[str, Any], /, **poses: Poses | None) -> Request:
        return Request(name, options, self.bone_names).poses(**poses)

    def _change(self, edit: Callable[[_core.Project, _core.Mailbox], _core.Project]) -> None:
        mailbox = _core.Mailbox()
        with self._lock:
            self._core = edit(self._core, mailbox)
        warn(mailbox)

    def _store(self, update: _core.Update) -> None:
        self._change(lambda core, mailbox: core.with_update(update, mailbox))

    def _find(self, work: Callable[..., Any], request: Request, progress: Progress | None) -> TrackResult:
        def keep(found: tuple[_core.Update | None, Any]) -> TrackResult:
            update, result = found
            if update:
                self._store(update)
            return result_of(*result)

        return keep(request.run(partial(work, self._core), progress, lambda part: Interrupted(keep(part))))

    def _by_bone(self, found: dict[int, dict[str, Any]]) -> dict[str, Comparison]:
        """Bones of the same name go by their indices."""
        names = self.bone_names
        return {
            names[bone] if names.count(names[bone]) == 1 else str(bone): comparison_of(fields)
            for bone, fields in found.items()
        }
