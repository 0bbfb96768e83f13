"""No command loses a saved pose, a lock or a flag, nor replaces what it reads."""

import ctypes
import json
import os
import shutil
import signal
import struct
import subprocess
import time

import numpy as np
import pytest
from program import PROGRAM, read_poses, refusal, run, write_poses
from projects import add_notes, edit, flags, matrix, stored

CPU = ["--backend", "cpu"]
FLAG = "it may be a look-alike: another place fits almost as well"


@pytest.fixture
def project(trial, monkeypatch):
    """The true poses as `tracked`. Bone 0 has a locked key in frame 1, and bone 1 a flag in frame 2."""
    monkeypatch.chdir(trial)
    file = trial / "p.bonetrack"
    run("new", "--from", "trial.cfg", "--frame-rate", 100, "--names", "a,b", "-o", file)
    run("convert", "truth.tra", "-o", file)
    add_notes(
        file,
        {"bone": 0, "frame": 1, "locked": True},
        {"bone": 1, "frame": 2, "doubt": FLAG, "uncertainty": [1, 2]},
    )
    return file


def moved(poses, mm):
    poses = poses.copy()
    poses[..., 0, 3] += mm
    return poses


def test_an_import_is_merged_and_keeps_locked_keys(project, trial):
    before = stored(project)
    truth = read_poses("truth.tra")
    run("convert", write_poses(trial / "one.tra", moved(truth[:2, :1], 3)), "--names", "a", "-o", "a.csv")
    assert "1 key stays as locked" in run("convert", "a.csv", "-o", project).stderr
    after = stored(project)
    assert np.allclose(matrix(after[0, 0]), moved(truth[0, 0], 3))
    assert after.pop((0, 0))["settings"] == {"imported": "a.csv"}
    del before[0, 0]
    assert after == before


def test_poses_keep_their_flags_and_locks_through_a_file_and_into_another_project(project, trial):
    before = stored(project)
    assert "1 pose is flagged" in run("convert", project, "-o", "out.tra").stderr
    run("convert", "out.tra", "-o", project)
    assert stored(project) == before
    run("new", "--from", "trial.cfg", "--names", "a,b", "--poses", project, "-o", "q.bonetrack")
    run("convert", project, "--save-as", "copy", "-o", "q.bonetrack")
    assert stored(trial / "q.bonetrack", "p") == stored(trial / "q.bonetrack", "copy") == before


def side_by_side(*commands):
    processes = [subprocess.Popen([PROGRAM, *map(str, one)], stdout=subprocess.DEVNULL) for one in commands]
    assert [process.wait() for process in processes] == [0] * len(commands)


def test_many_writers_at_once_all_count(project, trial):
    long = write_poses(trial / "long.tra", np.tile(read_poses("truth.tra"), (300, 1, 1, 1)))
    (trial / "elsewhere").symlink_to(trial)
    names = [f"rater{index}" for index in range(8)]
    spellings = [project, "p.bonetrack", "elsewhere/p.bonetrack", "./p.bonetrack"] * 2
    files = set(trial.iterdir())
    side_by_side(
        *[
            ["convert", long, "--save-as", name, "-o", file]
            for name, file in zip(names, spellings, strict=True)
        ],
        ["new", "--from", project, "--frame-rate", 250, "-o", project],
    )
    assert [len(stored(project, name)) for name in names] == [3000] * 8
    assert json.loads(project.read_text())["frames_per_second"] == 250
    assert set(trial.iterdir()) == files


@pytest.mark.parametrize("output", ["p.bonetrack", "new.bonetrack", "start.tra"])
def test_two_bones_tracked_at_once_both_count(project, trial, output):
    common = [
        "track",
        project,
        "--start",
        "start.tra",
        "--save-as",
        "both",
        *CPU,
        "--threads",
        1,
        "-o",
        output,
    ]
    side_by_side([*common, "--bones", "a"], [*common, "--bones", "b"])
    run("convert", output, "-o", "out.tra")
    assert np.abs(read_poses("out.tra") - read_poses("truth.tra"))[..., :3, :3].max() < 0.04


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_rerun_goes_beside_the_complete_files(project, trial, number):
    complete = {name: (trial / "truth.tra").read_bytes() for name in ["out.tra", "out.partial.tra"]} | {
        "out.json": b"{}"
    }
    for name, content in complete.items():
        (trial / name).write_bytes(content)
    # Once the second frame is read, the first is finished and the rest will take a while.
    frame = trial / "cam1/000001.tif"
    command = [
        PROGRAM,
        "track",
        "trial.cfg",
        "--start",
        "truth.tra",
        "--method",
        "simplex",
        "--filters",
        "edges.vie",
    ]
    command += ["--repeats", "20", "--report", "out.json", *CPU, "-o", "out.tra"]
    with Watch(frame) as watch, subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and watch.opens() == 0:
            time.sleep(0.002)
        process.send_signal(number)
        said = process.communicate()[1]
    assert process.returncode == 130 and "out.partial2.tra" in said
    assert {name: (trial / name).read_bytes() for name in complete} == complete
    assert 0 < np.isfinite(read_poses("out.partial2.tra")[..., 0, 0]).sum() < 10
    assert json.loads((trial / "out.partial.json").read_text())["stopped"]


@pytest.mark.parametrize("source", [[], ["--track", "tracked"], ["--poses", "truth.tra"]])
def test_bones_that_are_smoothed_in_turn_all_stay_smoothed(project, source):
    raw = stored(project)
    run("smooth", project, *source, "--bones", "a", "--cutoff", 10, "-o", project)
    first = stored(project)
    run("smooth", project, *source, "--bones", "b", "--cutoff", 20, "-o", project)
    both = stored(project, "smoothed")
    assert both[0, 2] == first[0, 2] and both[0, 2]["matrix"] != raw[0, 2]["matrix"]
    assert [both[bone, 2]["settings"]["cutoff"] for bone in (0, 1)] == ["10", "20"]
    assert stored(project, "tracked") == raw
    assert "would replace itself" in refusal("smooth", project, "--cutoff", 10, "-o", project)


def test_a_suspect_pose_that_smoothing_spreads_takes_its_flag_along(project):
    edit(project, lambda content: content["tracks"][0]["poses"][7]["matrix"].__setitem__(3, 500))
    run("smooth", project, "--cutoff", 30, "-o", project)
    spread = flags(project, "smoothed")
    assert spread[1, 2] == FLAG and "towards a suspect pose" in spread[1, 1] and (0, 1) not in spread


def test_flags_travel_into_projects_and_tables(project, trial):
    run("smooth", project, "--cutoff", 10, "-o", project)
    assert flags(project, "smoothed") == {(1, 2): FLAG} and stored(project)[1, 2]["uncertainty"] == [1, 2]
    rows = [line.split(",") for line in run("joints", project).stdout.split()]
    assert [row[-1] for row in rows] == ["suspect", "0", "0", "1", "0", "0"]
    assert json.loads(run("joints", project, "--json", "--helical-step", 1).stdout)["suspect"] == [
        0,
        0,
        1,
        1,
        0,
    ]
    assert "neutral frame, 2, is flagged" in run("joints", project, "--neutral", 2).stderr
    assert "1 of the 10 pairs" in run("compare", project, "truth.tra").stderr
    run("report", project, *CPU, "--worst", 0, "-o", "page.html")
    assert FLAG in (trial / "page.html").read_text()


@pytest.mark.parametrize(
    "command",
    [
        "convert -o o.tra",
        "convert -o o.csv",
        "smooth --cutoff 10 -o o.tra",
        "joints -o o.mot",
        "export -o o.csv",
        "export -o o.mot",
        "export -o o.glb",
        "track --keep-keys --frames 0 --backend cpu -o o.tra",
    ],
)
def test_a_format_without_flags_gives_a_warning(project, command):
    name, *rest = command.split()
    assert "cannot hold flags" in run(name, project, *rest).stderr
    edit(project, lambda content: content["tracks"][0].pop("notes"))
    assert "flags" not in run(name, project, *rest).stderr


def test_an_offset_moves_the_poses_and_loses_none(project):
    before = stored(project)
    said = run("new", "--from", project, "--frame-offset", 2, "--frame-offset", 2, "-o", project).stderr
    assert "move by -2 frames" in said
    assert stored(project) == {
        (bone, frame - 2): record for (bone, frame), record in before.items() if frame >= 2
    }
    run("new", "--from", project, "--frame-offset", 0, "--frame-offset", 0, "-o", project)
    assert stored(project) == before


def replace_frames(trial):
    for file in (trial / "cam2").iterdir():
        shutil.copy(trial / "cam1" / file.name, file)


def swap_videos(content):
    first, second = content["cameras"]
    first["video"], second["video"] = second["video"], first["video"]


CHANGES = {
    "offset": lambda p: run("new", "--from", p, "--frame-offset", 0, "--frame-offset", 1, "-o", p),
    "mirror": lambda p: run("new", "--from", p, "--mirror", 1, "-o", p),
    "unit": lambda p: run("new", "--from", p, "--calibration-unit", "cm", "-o", p),
    "videos": lambda p: run("new", "--from", p, "--video", "cam2", "--video", "cam1", "-o", p),
    "edited": lambda p: edit(p, swap_videos),
    "frames": lambda p: replace_frames(p.parent),
    "calibration": lambda p: shutil.copy("calibration/cam1.txt", "calibration/cam2.txt"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_camera_leaves_every_pose_unchecked(project, change):
    before = stored(project)
    said = (
        getattr(CHANGES[change](project), "stderr", "") + run("new", "--from", project, "-o", project).stderr
    )
    assert said.count("flagged as unchecked") == 1
    assert [record["matrix"] for record in stored(project).values()] == [
        record["matrix"] for record in before.values()
    ]
    after = flags(project)
    assert (
        after.pop((1, 2)) == FLAG
        and len(after) == 9
        and all(flag.startswith("unchecked") for flag in after.values())
    )


def test_a_changed_volume_leaves_its_own_bone_unchecked_until_that_is_judged(project):
    edit(
        project,
        lambda content: content["bones"][0]["voxel_size"].__setitem__(
            0, 1.001 * content["bones"][0]["voxel_size"][0]
        ),
    )
    run("new", "--from", project, "-o", project)
    assert set(flags(project)) == {(0, frame) for frame in range(5)} | {(1, 2)}
    run("convert", "truth.tra", "--save-as", "other", "-o", project)
    run("judge", project, *CPU)
    assert flags(project, "tracked") == {(1, 2): FLAG} and stored(project, "tracked")[0, 1]["locked"]
    assert json.loads(project.read_text())["current_track"] == "other" and "cost" in stored(project)[0, 0]


def test_judging_lifts_a_flag_that_the_images_no_longer_bear_out(project):
    add_notes(project, {"bone": 0, "frame": 3, "doubt": "the bone fits the images poorly"})
    run("judge", project, "--frames", "2:3", *CPU)
    assert flags(project) == {(1, 2): FLAG}


def test_keeping_the_keys_of_a_smoothed_track_leaves_the_raw_one(project):
    raw = stored(project)
    run("smooth", project, "--cutoff", 10, "-o", project)
    run("track", project, "--keep-keys", "--frames", 2, *CPU, "-o", project)
    assert stored(project, "tracked") == raw and "cost" in stored(project, "smoothed")[0, 2]


def test_a_bone_that_was_only_copied_by_smooth_follows_the_raw_track(project, trial):
    run("smooth", project, "--bones", "a", "--cutoff", 10, "-o", project)
    run("convert", write_poses(trial / "fix.tra", moved(read_poses("truth.tra"), 10)), "-o", project)
    run("smooth", project, "--bones", "a", "--cutoff", 10, "-o", project)
    assert stored(project, "smoothed")[1, 3]["matrix"] == stored(project, "tracked")[1, 3]["matrix"]


def test_files_that_are_moved_saved_again_or_away_change_nothing(project, trial):
    before = stored(project)
    calibration = trial / "calibration/cam1.txt"
    calibration.write_bytes(calibration.read_bytes().replace(b"\n", b"\r\n"))
    (trial / "cam1/notes.txt").write_text("left wrist")
    (trial / "archive").mkdir()
    shutil.copytree("cam2", "archive/cam2", copy_function=shutil.copyfile)
    shutil.rmtree("cam2")
    run("convert", "truth.tra", "-o", project)
    assert "unchecked" not in run("new", "--from", project, "--relink", "archive", "-o", project).stderr
    assert stored(project) == before


def test_other_videos_make_a_sibling_without_tracks(project, trial):
    run("new", "--from", project, "--video", "cam2", "--video", "cam1", "-o", "q.bonetrack")
    sibling = json.loads((trial / "q.bonetrack").read_text())
    assert sibling["tracks"] == [] and [camera["video"] for camera in sibling["cameras"]] == ["cam2", "cam1"]


def test_a_result_follows_the_offset_of_the_project_that_takes_it(project, trial):
    run("new", "--from", "trial.cfg", "--frame-offset", 1, "--frame-offset", 1, "-o", "q.bonetrack")
    run("track", "trial.cfg", "--start", "truth.tra", "--keep-keys", "--frames", 3, *CPU, "-o", "q.bonetrack")
    assert np.allclose(matrix(stored(trial / "q.bonetrack")[0, 2]), read_poses("truth.tra")[3, 0])


WRITERS = [
    "track trial.cfg --start start.tra --truth truth.tra --method pso --filters edges.vie -o",
    "track trial.cfg --truth truth.tra -o out.tra --report",
    "smooth trial.cfg --poses truth.tra --fill-only -o",
    "smooth trial.cfg --poses truth.tra --fill-only -o out.tra --residual",
    "joints trial.cfg --poses truth.tra -o",
    "compare start.tra truth.tra --trial trial.cfg -o",
    "report trial.cfg --poses truth.tra -o",
    "convert truth.tra -o",
]


@pytest.mark.parametrize("command", WRITERS)
def test_no_output_replaces_an_input_or_a_source(project, trial, command):
    (trial / "link.tra").symlink_to("truth.tra")
    os.link("truth.tra", "twin.tra")
    sources = [
        "trial.cfg",
        "calibration/cam1.txt",
        "cam2/000003.tif",
        "edges.vie",
        *(trial / "volumes").iterdir(),
    ]
    for target in [*sources, "truth.tra", "cam1/../truth.tra", "link.tra", "twin.tra"]:
        content = (trial / target).read_bytes()
        assert "would be lost" in refusal(*command.split(), target)
        assert (trial / target).read_bytes() == content


def test_the_other_inputs_and_outputs_are_guarded_too(project, trial):
    (trial / "axes.csv").write_text("0,0,0\n0,0,1\n0,1,0\n")
    for command in [
        "joints p.bonetrack --distal-frame axes.csv -o axes.csv",
        "joints p.bonetrack --neutral-poses truth.tra -o truth.tra",
        "convert truth.tra --layout six -o calibration/cam2.txt",
        "joints trial.cfg --poses truth.tra -o p.bonetrack",
        "track p.bonetrack -o out.tra --report out.tra",
        "track p.bonetrack -o out.tra --report p.bonetrack",
        "track p.bonetrack --start truth.tra --truth truth.tra -o truth.tra",
        "new --from trial.cfg --poses p.bonetrack --force -o p.bonetrack",
    ]:
        assert "would be lost" in refusal(*command.split())
    (trial / "summary.csv").write_text("trial\ntrial.cfg\n")
    assert "would replace this table" in refusal("study", "summary.csv", "-o", ".", "--status")
    assert "camera 0's video" in refusal("render", project, "-o", "cam1")


def test_earlier_results_are_replaced(project):
    for command in [
        "joints -o o.csv",
        "joints --json -o o.json",
        "export -o o.gltf",
        "export -o o.glb",
        "export -o o.mot",
        "export -o o.csv",
        "convert -o o.txt",
        "report --backend cpu --worst 0 --frames 0 -o o.html",
    ] * 2:
        run(command.split()[0], project, *command.split()[1:])


@pytest.mark.parametrize("cost", ["auto", "gradient", "hdist"])
def test_a_held_key_has_its_own_cost(project, trial, cost):
    def reported(mm):
        poses = write_poses(trial / "held.tra", moved(read_poses("truth.tra"), mm))
        options = ["--frames", 0, "--bones", 0, "--cost", cost, *CPU]
        run(
            "track",
            "trial.cfg",
            "--start",
            poses,
            "--keep-keys",
            *options,
            "--report",
            "r.json",
            "-o",
            "o.tra",
        )
        rows = json.loads(run("cost", "trial.cfg", "--poses", poses, *options, "--json").stdout)["costs"]
        found = json.loads((trial / "r.json").read_text())["poses"][0]["cost"]
        assert min(row["cost"] for row in rows) - 1e-3 <= found <= max(row["cost"] for row in rows) + 1e-3
        return found

    assert reported(0) < reported(0.6)


@pytest.mark.parametrize(
    "given, wanted, absent",
    [
        (
            "--cost ncc --particles 7 --max-epochs 2",
            {"method": "pso", "cost": "ncc", "particles": "7", "max-epochs": "2"},
            [],
        ),
        (
            "--method simplex --particles 7 --contact",
            {"method": "simplex", "cost": "ncc"},
            ["particles", "contact"],
        ),
        ("--no-steady --repeats 3 --seed 4", {"method": "auto", "no-steady": "on", "seed": "4"}, ["repeats"]),
    ],
)
def test_the_settings_that_ran_are_recorded(project, trial, given, wanted, absent):
    run(
        "track",
        project,
        *given.split(),
        "--frames",
        0,
        "--bones",
        0,
        *CPU,
        "--report",
        "r.json",
        "-o",
        project,
    )
    settings = stored(project)[0, 0]["settings"]
    assert settings == json.loads((trial / "r.json").read_text())["settings"]
    assert wanted.items() <= settings.items() and not set(absent) & set(settings)


class Watch:
    """Counts how often one file is opened to be read."""

    OPEN, CLOSE_NOWRITE = 0x20, 0x10

    def __init__(self, file):
        libc = ctypes.CDLL(None)
        self.queue = libc.inotify_init1(os.O_NONBLOCK)
        # Like events in a row are joined, so the openings are watched too.
        assert libc.inotify_add_watch(self.queue, bytes(file), self.OPEN | self.CLOSE_NOWRITE) >= 0
        self.count = 0

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        os.close(self.queue)

    def opens(self):
        try:
            events = struct.iter_unpack("iIII", os.read(self.queue, 1 << 16))
            self.count += sum(mask == self.CLOSE_NOWRITE for _, mask, _, _ in events)
        except BlockingIOError:
            pass
        return self.count


@pytest.mark.parametrize(
    "command",
    [
        "track P --frames 0 --bones 0 --backend cpu -o P",
        "track P --start P --truth P --frames 0 --bones 0 --backend cpu -o P",
        "smooth P --cutoff 10 -o P",
        "smooth trial.cfg --poses P --fill-only -o out.tra",
        "convert P --save-as copy -o P",
        "convert truth.tra -o P",
        "new --from P --frame-rate 50 -o P",
        "compare P P",
        "joints P --neutral-poses P",
        "export P -o out.csv",
    ],
)
def test_a_project_is_read_once(project, command):
    with Watch(project) as watch:
        run(*[project if word == "P" else word for word in command.split()])
        assert watch.opens() == 1


@pytest.mark.parametrize("neutral", [0, 3])
@pytest.mark.parametrize("mirror", [[], ["--mirror", "x"]])
def test_a_pure_hinge_has_no_translation_from_its_neutral_pose(tmp_path, neutral, mirror):
    poses = np.tile(np.eye(4), (7, 2, 1, 1))
    for frame, angle in enumerate(np.radians(np.linspace(10, 130, 7))):
        cosine, sine = np.cos(angle), np.sin(angle)
        poses[frame, 1, 1:3, 1:3] = [[cosine, sine], [-sine, cosine]]
        poses[frame, 1, :3, 3] = poses[frame, 1, :3, :3] @ [2, 5, -40]
    options = ["--angles", "grood-suntay", "--neutral", neutral, *mirror, "--json"]
    table = json.loads(run("joints", write_poses(tmp_path / "hinge.tra", poses), *options).stdout)
    assert np.allclose([table[f"{name}_mm"] for name in ("lateral", "anterior", "distraction")], 0, atol=1e-9)
    assert np.allclose(table["flexion_degrees"], 20 * (np.arange(7) - neutral))
