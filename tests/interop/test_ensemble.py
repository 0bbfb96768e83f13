"""Events and `ensemble`, on cycles of known shape."""

import csv
import io
import json
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from motions import poses
from program import refusal, run
from projects import FLAG, add_notes
from scipy.spatial.transform import Rotation
from shapes import blocks, project_of

SHAPE = np.sin(np.linspace(0, 2 * np.pi, 101))


def cycles(lengths, heights):
    """A sine of each length and height, one after another, and the frames at which they start and end."""
    waves = [
        height * np.sin(np.arange(n) * 2 * np.pi / n) for n, height in zip(lengths, heights, strict=True)
    ]
    return np.concatenate([*waves, [0]]), np.cumsum([0, *lengths])


def write_trial(file, values, strikes):
    file.write_text("frame,angle_degrees\n" + "".join(f"{i},{value}\n" for i, value in enumerate(values)))
    events = file.with_suffix(".events.csv")
    events.write_text("event,frame\n" + "".join(f"strike,{frame}\n" for frame in strikes))
    return file, "--events", events


def curve(result, level, **cells):
    """The numeric columns of the rows of one curve."""
    rows = [
        row
        for row in csv.DictReader(io.StringIO(result.stdout))
        if (cells | {"level": level}).items() <= row.items()
    ]
    assert [float(row["percent"]) for row in rows] == list(range(101))
    return {
        key: np.array([float(row[key]) for row in rows]) for key in ("mean", "sd", "n", "suspect", "missing")
    }


def test_cycles_of_other_lengths_have_one_shape_with_the_mean_and_spread_of_their_heights(tmp_path):
    trial = write_trial(tmp_path / "a.csv", *cycles([200, 230, 190], [10, 12, 17]))
    found = curve(run("ensemble", *trial, "--start", "strike"), "trial")
    np.testing.assert_allclose(found["mean"], 13 * SHAPE, atol=0.005)
    np.testing.assert_allclose(found["sd"], np.sqrt(13) * np.abs(SHAPE), atol=0.005)
    assert (found["n"] == 3).all()


def test_each_subject_counts_once_in_its_group(tmp_path):
    heights = {"a1": [9, 11, 9, 11], "a2": [20], "b1": [35], "c1": [1]}
    rows = ["Trial;Subject;Group;Events"]
    for name, own in heights.items():
        write_trial(tmp_path / f"{name}.csv", *cycles([200] * len(own), own))
        rows.append(f"{name}.csv;{name[0]};{'Müller, <old>' if name == 'c1' else 'young'};{name}.events.csv")
    (tmp_path / "list.csv").write_bytes("\r\n".join(rows).encode("utf-8-sig"))
    result = run("ensemble", tmp_path / "list.csv", "--start", "strike")
    np.testing.assert_allclose(curve(result, "subject", subject="a")["mean"], 15 * SHAPE, atol=1e-6)
    young = curve(result, "group", group="young")
    np.testing.assert_allclose(young["mean"], 25 * SHAPE, atol=1e-6)
    np.testing.assert_allclose(young["sd"], np.sqrt(200) * np.abs(SHAPE), atol=1e-6)
    assert (young["n"] == 2).all() and np.isnan(curve(result, "group", group="Müller, <old>")["sd"]).all()
    run("ensemble", tmp_path / "list.csv", "--start", "strike", "-o", tmp_path / "groups.svg")
    words = list(ET.parse(tmp_path / "groups.svg").getroot().itertext())
    assert {"young (n = 2 subjects)", "Müller, <old> (n = 1 subject)", "Cycle (%)"} <= set(words)
    assert "twice" in refusal("ensemble", tmp_path / "a1.csv", tmp_path / "a1.csv")


def test_a_missing_event_and_a_long_gap_are_named_and_left_out(tmp_path):
    values, strikes = cycles([200] * 6, [10] * 6)
    values[830:880] = values[1010:1013] = np.nan
    trial = write_trial(tmp_path / "a.csv", values, np.delete(strikes, 2))
    result = run("ensemble", *trial, "--start", "strike")
    assert "frames 200 to 600 is left out" in result.stderr and "event is likely missing" in result.stderr
    assert "frames 800 to 1000 is left out" in result.stderr and "--max-gap" in result.stderr
    found = curve(result, "trial")
    np.testing.assert_allclose(found["mean"], 10 * SHAPE, atol=1e-6)
    assert found["n"].max() == 3 and found["n"][5] == 2 and found["missing"][5] == 1
    assert "no event 'off'; it has 'strike'" in run("ensemble", *trial, "--start", "off", status=2).stderr


@pytest.fixture
def walk(tmp_path):
    """A joint that swings by 30 degrees every 40 frames, and first rises through 0 at frame 9.5."""
    swing = 30 * np.sin((np.arange(140) - 9.5) * 2 * np.pi / 40)
    swing[60] = 80
    file = project_of(
        tmp_path, blocks(), poses(), poses(Rotation.from_euler("x", swing[:, None], degrees=True))
    )
    add_notes(file, {"bone": 1, "frame": 60, "doubt": FLAG})
    run("anatomy", file, "--joint", "hinge", "--proximal", "upper", "--distal", "lower")
    return file


def events_of(*arguments):
    rows = json.loads(run("events", *arguments, "--json").stdout)["events"]
    return [(row["event"], round(row["frame"], 3)) for row in rows]


def test_events_are_found_between_frames_and_kept_with_those_set_by_hand(walk):
    run("events", walk, "--set", "look=3,1.5")
    detect = ["--detect", "strike", "--signal", "hinge.rx"]
    run("events", walk, *detect, "--threshold", 0)
    assert events_of(walk) == [("look", 1.5), ("look", 3), *(("strike", 9.5 + 40 * i) for i in range(4))]
    assert len(events_of(walk, "--remove", "look")) == 4
    assert "never seen rising through 99" in refusal("events", walk, *detect, "--threshold", 99)
    assert "hinge.rx" in refusal("events", walk, "--detect", "a", "--signal", "nothing", "--threshold", 0)


def test_suspect_poses_stay_out_of_the_means_unless_they_are_asked_for(walk):
    run("events", walk, "--set", "strike=9.5,49.5,89.5,129.5")
    options = [walk, "--start", "strike", "--signal", "hinge.rx"]
    found = curve(run("ensemble", *options), "trial")
    np.testing.assert_allclose(found["mean"], 30 * SHAPE, atol=0.1)
    assert found["suspect"][26] == 1 and found["n"][26] == 2 and found["n"][50] == 3
    found = curve(run("ensemble", *options, "--include-suspect"), "trial")
    assert found["mean"][26] > 40 and found["n"][26] == 3 and found["suspect"][26] == 1


@pytest.mark.parametrize(
    ("kind", "start"), [("svg", b"<"), ("pdf", b"%PDF"), ("png", b"\x89PNG"), ("csv", b"")]
)
def test_every_result_can_be_written_again_over_itself(walk, kind, start):
    run("anatomy", walk, "--ligament", "L", "--origin", "upper=0,9,0", "--insertion", "lower=0,0,9")
    for command in ("joints", "contact", "ligaments", "ensemble"):
        file = walk.with_name(f"{command}.{kind}")
        options = ["--frames", "0:3"] if command == "contact" else []
        for _ in range(2):
            run(command, walk, *options, "--dpi", 100, "-o", file)
        assert file.read_bytes().startswith(start) and file.stat().st_size > 100
    assert "result.jpg" in refusal("contact", walk, "-o", walk.with_name("result.jpg"))


def test_a_trial_whose_one_cycle_has_lost_an_event_is_told_by_the_subject_s_others(tmp_path):
    rows = ["trial,event,frame,side"]
    for name, count in {"a": 2, "b": 1, "c": 1}.items():
        write_trial(tmp_path / f"{name}.csv", *cycles([200] * count, [10] * count))
        rows += [
            f"{name},strike,{frame},{side}"
            for frame, side in [(0, "Left"), (100, "Right"), (200 * count, "Left")]
        ]
    (tmp_path / "all.csv").write_text("\n".join(rows))
    trials = [tmp_path / f"{name}.csv" for name in "abc"]
    result = run("ensemble", *trials, "--events", tmp_path / "all.csv", "--start", "Left strike")
    assert "a.csv: its cycle takes 2 times as long" in result.stderr
    found = curve(result, "subject")
    np.testing.assert_allclose(found["mean"], 10 * SHAPE, atol=1e-6)
    assert (found["n"] == 2).all()


def test_tables_from_other_programs_are_read_and_doubtful_lists_are_named(tmp_path):
    rows = [f"{frame},left,{frame},{frame == 50}" for frame in range(101)]
    for name in ("a", "b"):
        (tmp_path / f"{name}.csv").write_text("\n".join(["frame,side,angle,suspect", *rows]))
    (tmp_path / "list.csv").write_text("trial,subject,condition\na.csv,s1,shod\nb.csv,S1,bare")
    result = run("ensemble", tmp_path / "list.csv")
    assert (
        "'S1' and 's1' count as different subjects" in result.stderr
        and "'condition' is not used" in result.stderr
    )
    assert np.flatnonzero(curve(result, "group")["n"] == 0).tolist() == [50]
    (tmp_path / "sparse.csv").write_text("\n".join(["frame,side,angle,suspect", *rows[::4]]))
    assert "short gaps" in refusal("ensemble", tmp_path / "sparse.csv")


def test_a_signal_that_is_named_twice_counts_once_and_no_result_replaces_poses(walk):
    twice = ["--signal", "hinge.rx"] * 2
    assert curve(run("ensemble", walk, *twice), "trial")["n"].max() == 1
    other = walk.with_name("other.bonetrack")
    other.write_bytes(walk.read_bytes())
    run("anatomy", other, "--bone", "upper", "--axes", "inertia")
    assert "differ in their axes" in run("ensemble", walk, other).stderr
    kept = walk.with_name("poses.txt")
    kept.write_bytes(walk.with_suffix(".tra").read_bytes())
    for command in ("ensemble", "events", "contact"):
        assert "would be lost" in refusal(command, walk, "-o", kept)
    assert "no room" in refusal(
        "joints", walk, "-o", walk.with_name("a.svg"), "--height-mm", 30, "--width-mm", 50
    )
