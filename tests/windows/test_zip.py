"""The unpacked zip under Wine, against the Linux build. run.sh sets both up."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import SimpleITK
from PIL import Image
from program import errors, info, read_poses, run

UNPACKED = Path(os.environ["BONETRACK_WINDOWS"])
PREFIX = Path(os.environ["WINEPREFIX"])
PROGRAM = ["wine", str(UNPACKED / "bonetrack.exe")]
QUICK = ["--backend", "cpu", "--frames", "0:1", "--bones", "0"]


def wine(*arguments, program="bonetrack.exe", status=0, **options):
    words = ["wine", UNPACKED / program, *map(str, arguments)]
    result = subprocess.run(words, capture_output=True, timeout=900, **options)
    assert result.returncode == status, result.stderr.decode()
    return result


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    options = "--frames 5 --size 440 --bone-count 2 --peak-mm 1 --peak-degrees 0.5 --without all"
    run("synth", "-o", folder, *options.split())
    return folder


@pytest.fixture
def share(tmp_path):
    """The folder that Wine shows as \\\\lab\\data."""
    link = PREFIX / "dosdevices/unc/lab/data"
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(tmp_path)
    yield tmp_path
    link.unlink()


def test_it_holds_the_manual_the_licences_and_no_test_program():
    assert " " in str(UNPACKED)
    assert {file.name for file in UNPACKED.glob("*.exe")} == {"bonetrack.exe", "bonetrack-gui.exe"}
    for name in ["LICENSE", "docs/tutorial.md", "licenses/ffmpeg.txt", "licenses/common-licenses/LGPL-3"]:
        assert (UNPACKED / name).stat().st_size > 0
    assert {entry.name for entry in UNPACKED.iterdir() if entry.is_dir()}.isdisjoint({"include", "lib"})
    assert wine("--version").stdout.decode() == run("--version").stdout


@pytest.mark.parametrize("program", ["bonetrack.exe", "bonetrack-gui.exe"])
def test_a_program_has_an_icon_and_its_version(program):
    def resource(kind):
        command = ["wrestool", "--extract", "--raw", f"--type={kind}", UNPACKED / program]
        return subprocess.run(command, capture_output=True, check=True).stdout

    assert resource("icon").startswith(b"\x89PNG")
    assert run("--version").stdout.split()[1].encode("utf-16le") in resource("version")


def test_the_real_wrist_is_tracked_with_no_start_as_on_linux(tmp_path):
    source = Path(os.environ["BONETRACK_DATA"]) / "wrist"
    if not source.exists():
        pytest.skip("the real data is absent; set BONETRACK_DATA to its folder")
    wrist = shutil.copytree(source, tmp_path / "Müller's wrist")
    trial = wrist / "wrist.cfg"
    wine("track", on_drive(trial), "--backend", "cpu", "-o", on_drive(tmp_path / "windows.tra"))
    run("track", trial, "--backend", "cpu", "-o", tmp_path / "linux.tra")
    found = read_poses(tmp_path / "windows.tra")
    centres = [bone["centre_mm"] for bone in info(trial)["bones"]]
    for other, limits in [(wrist / "reference.tra", (1, 2)), (tmp_path / "linux.tra", (0.05, 0.3))]:
        wanted = read_poses(other)
        worst = np.max(
            [errors(found[:, n], wanted[:, n], centre) for n, centre in enumerate(centres)], (0, 2)
        )
        print(f"From {other.name}: at most {worst[0]:.3f} mm and {worst[1]:.3f} degrees")
        assert (worst <= limits).all()


def test_with_no_opencl_the_cpu_runs_with_its_vector_instructions():
    def cpu_lines(text):
        return [line for line in text.splitlines() if "Highway" in line]

    no_driver = os.environ | {"WINEDLLOVERRIDES": os.environ["WINEDLLOVERRIDES"] + ";opencl="}
    listed = wine("devices", env=no_driver).stdout.decode()
    assert "no OpenCL runtime offers a device" in listed
    assert cpu_lines(listed) == cpu_lines(run("devices").stdout) != []
    assert "PoCL" in wine("devices").stdout.decode()


@pytest.mark.parametrize(
    "inner", ["étude 手首", "/".join(["a long name " + "x" * 50] * 5)], ids=["short", "long"]
)
@pytest.mark.parametrize("top", ["drive", "share"])
def test_a_project_is_made_tracked_and_taken_to_linux(made, share, top, inner):
    folder = shutil.copytree(made, share / inner / "data").parent
    there = (on_drive(share) if top == "drive" else r"\\lab\data") + "\\" + inner.replace("/", "\\")
    (folder / "work").mkdir()
    project = there + r"\work\p.bonetrack"
    wine("new", "--from", there + r"\data\trial.cfg", "-o", project)
    wine("track", project, "--start", there + r"\data\start.tra", *QUICK, "-o", project)
    assert [file.name for file in (folder / "work").iterdir()] == ["p.bonetrack"]
    assert '"../data/cam1"' in (folder / "work/p.bonetrack").read_text()

    moved = folder.rename(share / "moved")
    assert run("convert", moved / "work/p.bonetrack", "-o", moved / "out.tra").stderr.count("warning") == 0
    centre = info(moved / "work/p.bonetrack")["bones"][0]["centre_mm"]
    mm, _ = errors(read_poses(moved / "out.tra")[:2, 0], read_poses(made / "truth.tra")[:2, 0], centre)
    assert mm.max() < 1


def test_a_project_from_linux_keeps_its_poses_and_reaches_another_disk(made, share):
    trial = shutil.copytree(made, share / "trial")
    run("new", "--from", trial / "trial.cfg", "-o", trial / "p.bonetrack")
    run("convert", trial / "truth.tra", "-o", trial / "p.bonetrack")
    wine("convert", r"\\lab\data\trial\p.bonetrack", "-o", on_drive(share / "out.tra"))
    np.testing.assert_allclose(read_poses(share / "out.tra"), read_poses(trial / "truth.tra"), atol=1e-5)

    wine("new", "--from", r"\\lab\data\trial\p.bonetrack", "-o", r"C:\far.bonetrack")
    assert '"//lab/data/trial/cam1"' in (PREFIX / "drive_c/far.bonetrack").read_text()
    assert json.loads(wine("info", "--json", r"C:\far.bonetrack").stdout)["frames"] == 5


def test_a_path_in_another_case_is_stored_as_the_short_way(made, tmp_path):
    folder = shutil.copytree(made, tmp_path / "Data/Wrist")
    typed = on_drive(folder).lower()
    wine("new", "--from", typed + r"\trial.cfg", "-o", typed + r"\p.bonetrack")
    assert '"cam1"' in (folder / "p.bonetrack").read_text()


def test_the_top_folder_of_a_share_takes_results_and_folders(made, share):
    wine("convert", on_drive(made / "truth.tra"), "-o", r"\\lab\data\out.tra")
    wine("synth", "--size", 96, "--frames", 1, "-o", "\\\\lab\\data\\new\\trial\\")
    assert (share / "out.tra").exists() and (share / "new/trial/trial.cfg").exists()


@pytest.mark.parametrize("folder", ["drive", "share"])
def test_each_module_reads_or_writes_in_a_unicode_folder(made, share, folder):
    trial = shutil.copytree(made, share / "étude 手首")
    there = (on_drive(share) if folder == "drive" else r"\\lab\data") + "\\étude 手首\\"
    posed = [there + "trial.cfg", "--poses", there + "truth.tra"]
    wine("export", *posed, "--backend", "cpu", "--width", 220, "-o", there + "vidéo.mp4")
    assert b"mp4v" in (trial / "vidéo.mp4").read_bytes()
    subprocess.run(
        ["ffmpeg", "-v", "error", "-i", "cam1/%06d.tif", "-c:v", "ffv1", "vidéo.avi"], cwd=trial, check=True
    )
    voxels = np.pad(np.full((4, 5, 6), 1000, np.int16), 2)
    for name in ["ös.nrrd", "ös.nii.gz", "ös.mha"]:
        SimpleITK.WriteImage(SimpleITK.GetImageFromArray(voxels), str(trial / name))
    words = ["--calibration", there + r"calibration\cam1.txt", "--video", there + "vidéo.avi"]
    bones = [word for name in ["ös.nrrd", "ös.nii.gz", "ös.mha"] for word in ["--bone", there + name]]
    wine("new", "-o", there + "p.bonetrack", *words, *bones)
    facts = json.loads(wine("info", "--json", there + "p.bonetrack").stdout)
    assert facts["frames"] == 5
    assert [bone["centre_mm"] for bone in facts["bones"]] == [
        bone["centre_mm"] for bone in info(trial / "p.bonetrack")["bones"]
    ]
    for name, mark in [("figüre.pdf", b"%PDF"), ("figüre.png", b"\x89PNG")]:
        wine("joints", *posed, "-o", there + name)
        assert (trial / name).read_bytes().startswith(mark)


@pytest.mark.parametrize("scale", [1, 2])
def test_the_window_draws_a_trial_with_the_pixels_of_its_screen(made, scale):
    def set_dots_per_inch(dots):
        words = ["reg", "add", r"HKCU\Control Panel\Desktop", "/v", "LogPixels", "/t", "REG_DWORD", "/f"]
        subprocess.run(["wine", *words, "/d", str(dots)], capture_output=True, check=True)

    picture = Path(os.environ["BONETRACK_SHOTS"]) / f"zip-at-{100 * scale}-percent.png"
    words = [made / "trial.cfg", "--poses", made / "truth.tra", "--size", "1280x720", "--screenshot", picture]
    set_dots_per_inch(96 * scale)
    try:
        wine(*words, program="bonetrack-gui.exe")
    finally:
        set_dots_per_inch(96)
    with Image.open(picture) as image:
        assert image.size == (1280 * scale, 720 * scale)


def test_a_scripts_screenshot_fails_without_waiting_for_a_click(tmp_path):
    program = on_drive(UNPACKED / "bonetrack-gui.exe")
    script = f'start "" /wait "{program}" --screenshot absent\\a.png\nexit %errorlevel%\n'
    (tmp_path / "shoot.bat").write_text(script)
    assert subprocess.run(["wine", "cmd", "/c", "shoot.bat"], cwd=tmp_path, timeout=120).returncode == 2


def test_the_windows_program_prints_its_version_to_a_file(tmp_path):
    program = on_drive(UNPACKED / "bonetrack-gui.exe")
    (tmp_path / "version.bat").write_text(f'"{program}" --version >version.txt\n')
    subprocess.run(["wine", "cmd", "/c", "version.bat"], cwd=tmp_path, check=True, timeout=120)
    assert (tmp_path / "version.txt").read_text().startswith("bonetrack-gui ")


def test_bones_whose_names_differ_only_in_case_get_a_file_each(made, tmp_path):
    wine("convert", made / "truth.tra", "--names", "Ä,ä", "--layout", "blender", "-o", tmp_path / "poses.csv")
    assert len({file.read_text() for file in tmp_path.glob("poses_*.csv")}) == 2


def test_an_error_names_the_file_in_utf8(tmp_path):
    assert "Müller 手首.cfg" in wine("info", "Müller 手首.cfg", status=2, cwd=tmp_path).stderr.decode()


def test_a_study_runs_its_trials_and_linux_finds_them_done(made, tmp_path):
    folder = shutil.copytree(made, tmp_path / "Müller's study")
    rows = [f"{name},trial.cfg,start.tra,0:1,0\n" for name in ["één", "two & three"]]
    (folder / "study.csv").write_text("name,trial,start,frames,bones\n" + "".join(rows))
    words = ["study", "study.csv", "-o", "results", "--backend", "cpu"]
    wine(*words, "--jobs", 2, cwd=folder)
    results = sorted((folder / "results").glob("*/poses.tra"))
    assert [file.parent.name for file in results] == ["two & three", "één"]
    times = [file.stat().st_mtime_ns for file in results]
    run(*words, cwd=folder)
    assert [file.stat().st_mtime_ns for file in results] == times


def test_ctrl_c_stops_a_command_in_order(tmp_path):
    words = ["synth", "--size", "96", "--frames", "9000", "-o", on_drive(tmp_path / "a")]
    with subprocess.Popen(PROGRAM + words, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (tmp_path / "a/cam1").exists():
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)  # Wine hands it on as Ctrl-C.
        assert b"interrupted: the trial is incomplete" in process.communicate(timeout=120)[1]
    assert process.returncode == 130


def test_the_server_refuses_a_client_whose_user_it_cannot_name():
    """Wine knows no owner for a socket of Linux. The tests of the window connect from within Wine."""
    with subprocess.Popen([*PROGRAM, "serve", "--port=0", "--backend=cpu"], stderr=subprocess.PIPE) as server:
        try:
            line = next(line for line in server.stderr if line.startswith(b"Listening on 127.0.0.1:"))
            with socket.create_connection(("127.0.0.1", int(line.split(b":")[1])), timeout=60) as client:
                assert client.recv(1) in (b"", b"\0")
        finally:
            server.send_signal(signal.SIGINT)
        assert b"belongs to another user" in server.communicate(timeout=60)[1]
