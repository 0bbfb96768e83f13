"""Every option of the commands that Python mirrors is a keyword there, with the same default and choices."""

import inspect
import re
import typing

import bonetrack
import pytest
from bonetrack import Project, Subject
from program import run

# The calls that stand for a command. A trial's own options are given when it is opened.
CALLS = {
    "segment": [bonetrack.segment],
    "new": [Project.create],
    "subject": [Subject.change, Subject.track],
    "track": [Project.track, Project.open],
    "check": [Project.check, Project.open],
    "judge": [Project.judge, Project.open],
    "convert": [bonetrack.convert],
    "smooth": [Project.smooth, Project.open],
    "joints": [Project.joints, Project.open],
    "anatomy": [Project.anatomy, Project.open],
    "contact": [Project.contact, Project.open],
    "ligaments": [Project.ligaments, Project.open],
    "markers": [Project.markers, Project.open],
    "events": [Project.events, Project.open],
    "ensemble": [bonetrack.ensemble],
    "compare": [Project.compare, Project.open],
    "cost": [Project.cost, Project.open],
    "render": [Project.render, Project.open],
    "export": [Project.export, Project.open],
    "report": [Project.report, Project.open],
    "batch": [bonetrack.run_batch, Project.write_batch],
    "info": [bonetrack.info],
    "devices": [bonetrack.devices],
}
NOT_MIRRORED = {"bench", "synth", "serve", "study"}
# Python returns values, and takes the output and the trial as arguments of their own.
OTHERWISE = {"--help", "--json", "--output", "--trial", "--create"}
# These are calls of their own, but for --report, which serves a study's tasks.
OF_ONE_COMMAND = {"subject": {"--track-trials", "--report"}, "anatomy": {"--guides"}, "events": {"--signals"}}


def options_of(command):
    """Each flag with the rest of its entry in the help."""
    entries = re.split(r"\n(?= {2,4}-)", run(command, "--help").stdout)[1:]
    return {entry.split()[0].split(",")[-1]: " ".join(entry.split()[1:]) for entry in entries}


def choices_of(annotation):
    if typing.get_origin(annotation) is typing.Literal:
        return list(typing.get_args(annotation))
    return [word for part in typing.get_args(annotation) for word in choices_of(part)]


def test_every_command_is_mirrored_or_known_not_to_be():
    commands = re.findall(r"^  ([a-z][-a-z]*)  ", run("--help").stdout, re.MULTILINE)
    assert set(commands) == CALLS.keys() | NOT_MIRRORED


@pytest.mark.parametrize("command", CALLS)
def test_every_option_is_a_keyword(command):
    parameters = {}
    for call in reversed(CALLS[command]):
        parameters |= inspect.signature(call).parameters
    options = options_of(command)
    assert options
    for flag in options.keys() - OTHERWISE - OF_ONE_COMMAND.get(command, set()):
        name = {"--from": "from_"}.get(flag, flag[2:].replace("-", "_"))
        assert name in parameters, f"{command} {flag}"
        if "|" in (label := options[flag].split()[0]):
            assert choices_of(parameters[name].annotation) == label.split("|"), flag
        if parameters[name].default not in (None, False):
            default = parameters[name].default
            assert f"(default {f'{default:g}' if isinstance(default, float) else default})" in options[flag]


def test_a_tracker_and_a_project_s_track_have_the_options_of_their_commands():
    for call, names in {
        bonetrack.Tracker.track: "point landmark guess repeats particles max_epochs range contact no_steady",
        Project.write_track: "layout separator unit angles names bones track",
        Project.import_poses: "save_as track_unit track_angles track_layout bones",
    }.items():
        assert set(names.split()) <= inspect.signature(call).parameters.keys()
        assert all(f"\n  {name}: " in call.__doc__ for name in names.split())


def test_a_wrong_keyword_or_value_is_refused_as_the_command_refuses_it(tmp_path):
    project = Project(bonetrack.synthetic_trial(frames=2, bones=1, size=64)[0])
    with pytest.raises(TypeError, match="is it 'particles'"):
        project.track(particle=3)
    for name, value in {"particles": 0, "method": "best", "repeats": 1.5, "range": float("nan")}.items():
        with pytest.raises(bonetrack.InputError) as caught:
            project.track(**{name: value})
        refused = run("track", "trial.cfg", "-o", tmp_path / "out.tra", f"--{name}", value, status=2)
        assert str(caught.value) in refused.stderr
    for options in [
        {"frames": [0, 1]},
        {"contact": "no"},
        {"point": [(0, 0)]},
        {"bones": []},
        {"frames": (0, 2)},
        {"report": 3},
    ]:
        with pytest.raises(bonetrack.InputError):
            project.track(**options)
