"""make_files.py BIN: makes files/ anew with the programs in the folder BIN, which must be this release's.

It needs xdotool, a display (xvfb-run), and the packages of tests/interop/requirements.txt.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nrrd
import numpy as np
import tifffile
import trimesh

BIN = Path(sys.argv[1]).resolve()

# Ellipsoids, as a centre and radii in mm. Knobbly bones fix every rotation even in small images, so that any
# sound tracker comes well within the limits, and two densities keep the files small.
BONES = {
    "femur": [
        (30, 30, 22, 13, 11, 20),
        (15, 26, 44, 12, 15, 12),
        (47, 36, 42, 10, 18, 9),
        (30, 10, 20, 6, 9, 6),
    ],
    "tibia": [
        (30, 30, 14, 27, 16, 10),
        (22, 34, 36, 10, 12, 21),
        (46, 14, 28, 6, 11, 13),
        (14, 50, 44, 9, 8, 6),
    ],
}
SOBEL = "SobelFilter_begin\nScale 0\nBlend 2\nSobelFilter_end\n"
SMALL_CAMERA = """image size
8,8

camera matrix
30,0,3.5
0,30,3.5
0,0,1

rotation
1,0,0
0,1,0
0,0,1

translation
0
0
92
"""


def bonetrack(words):
    subprocess.run([BIN / "bonetrack", *words.split()], check=True)


def replace(file, old, new):
    Path(file).write_text(Path(file).read_text().replace(old, new))


def make_trial():
    bonetrack("synth -o model --frames 1 --size 192 --bone-count 2 --without all")
    points = np.stack(np.meshgrid(*[np.arange(30) * 2 + 1] * 3, indexing="ij")[::-1], axis=-1)
    for procedural, (name, lobes) in zip(["radius", "ulna"], BONES.items(), strict=True):
        radius = np.min([np.linalg.norm((points - lobe[:3]) / lobe[3:], axis=-1) for lobe in lobes], axis=0)
        voxels = np.select([radius < 0.7, radius < 1], [80, 240]).astype(np.uint8)
        tifffile.imwrite(f"model/volumes/{name}.tif", voxels, photometric="minisblack")
        replace("model/trial.cfg", procedural, name)
    replace("model/trial.cfg", "0.4 0.4 0.625", "2 2 2")
    Path("model/poses.tra").write_text("-30,-30,66,0,0,0,-30,-30,2,0,0,0\n")
    bonetrack(
        "synth -o trial --from model/trial.cfg --poses model/poses.tra"
        " --frames 4 --peak-mm 1 --peak-degrees 0.5 --without all"
    )
    shutil.rmtree("model")
    replace("trial/trial.cfg", "512 512", "192 192")
    chains = (f"{chain}Filters_begin\n{SOBEL}{chain}Filters_end\n" for chain in ["Rad", "Drr"])
    Path("trial/edges.vie").write_text("".join(chains))


def make_extras():
    """Inputs for the flags and the fields that the trial does not need."""
    Path("extras").mkdir()
    Path("extras/camera.txt").write_text(SMALL_CAMERA)
    frames = (np.arange(5 * 8 * 8) % 251).astype(np.uint8).reshape(5, 8, 8)
    tifffile.imwrite("extras/video.tif", frames, photometric="minisblack")
    rows, columns = np.indices((8, 8))
    np.savetxt("extras/lookup.csv", np.vstack([columns, rows]), fmt="%d", delimiter=",")
    trimesh.creation.box([8, 10, 12]).export("extras/implant.stl")

    labels = np.zeros((2, 12, 12, 12), np.uint8)
    labels[0, 1:5, 2:10, 2:10] = 1
    labels[1, 6:11, 2:10, 2:10] = 2
    grid = {"space": "left-posterior-superior", "space origin": [0, 0, 0]}
    nrrd.write("extras/ct.nrrd", labels.any(axis=0) * np.int16(900), grid | {"space directions": np.eye(3)})
    grid |= {"kinds": ["list"] + ["domain"] * 3, "space directions": np.vstack([[np.nan] * 3, np.eye(3)])}
    for layer, name in enumerate(["fabella", "patella"]):
        segment = {"Name": name, "Layer": layer, "LabelValue": layer + 1}
        grid |= {f"Segment{layer}_{key}": str(value) for key, value in segment.items()}
    nrrd.write("extras/bones.seg.nrrd", labels, grid)


def make_project():
    """With every field of format 1 at another value than its default. The window then saves it."""
    bonetrack("new --from trial/trial.cfg --frame-rate 250 --filters trial/edges.vie -o knee.bonetrack")
    track = "track knee.bonetrack -o knee.bonetrack --backend cpu --start trial/start.tra"
    bonetrack(f"{track} --frames 0:2")
    bonetrack(f"{track} --frames 0:0 --bones tibia --method simplex --seed 7")
    bonetrack("convert trial/start.tra -o knee.bonetrack --save-as départ")
    bonetrack(f"{track} --frames 0:1 --bones femur --save-as second")

    project = json.loads(Path("knee.bonetrack").read_text())
    project |= {"current_track": "tracked", "background_threshold": 0.05}
    project["simplex_offsets"] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]
    project["window"] = {"mode": "composite", "follow": "1", "bone": "1", "orbit": "1 2 3 0.1 0.2 0.3 400"}
    filters = {"step_mm": 0.75, "intensity": 12, "cutoff": 0.125}
    filters["radiograph"] = [{"type": "contrast", "alpha": 2, "beta": 3}, {"type": "gaussian", "radius": 2}]
    filters["drr"] = [{"type": "sharpen", "radius": 2, "contrast": 1.5}]
    project["cameras"].append(
        {"calibration": "extras/camera.txt", "calibration_unit": "cm", "video": "extras/video.tif"}
        | {"frame_offset": 1, "mirror": True, "lookup_table": "extras/lookup.csv"}
        | {"apply_lens": False, "filters": filters}
    )
    femur = project["bones"][0]
    project["bones"] += [
        femur | {"name": 'left "femur"', "flip": [True, False, True], "shown": False, "tracked": False},
        {"name": "patella", "file": "extras/ct.nrrd", "surface": "extras/implant.stl", "locked": True}
        | {"label": {"file": "extras/bones.seg.nrrd", "value": 2, "layer": 1}},
    ]
    femur |= {"pivot": [0, -1, 0, 30, 1, 0, 0, 28, 0, 0, 1, -45, 0, 0, 0, 1], "colour": [0.25, 0.5, 1]}
    notes = project["tracks"][0]["notes"]
    notes[1]["locked"] = True
    notes[2]["doubt"] = "the cameras disagree on where the bone is"
    notes.append({"bone": 0, "frame": 3, "doubt": "a flag with no pose"})
    Path("knee.bonetrack").write_text(json.dumps(project))


def wait_for(found):
    for _ in range(600):
        if result := found():
            return result
        time.sleep(0.2)
    raise TimeoutError("the window did not get there")


def work_in_the_window():
    """Saves the project, edits on, and is killed once the recovery file has the edits."""
    homes = {"XDG_DATA_HOME": str(Path("data").resolve()), "XDG_CONFIG_HOME": str(Path("config").resolve())}
    window = subprocess.Popen([BIN / "bonetrack-gui", "knee.bonetrack"], env=os.environ | homes)
    recovery = Path("data/bonetrack/bonetrack/recovery")

    def xdotool(words):
        subprocess.run(["xdotool", *words.split()], check=True)

    def locks(file):
        return file.read_text().count('"locked": true')

    try:
        xdotool("search --sync --onlyvisible --name knee windowfocus --sync mousemove --window %1 500 300")
        xdotool("sleep 3 click 4 click 4 key --delay 500 End ctrl+2 ctrl+s")
        wait_for(lambda: '"layout"' in Path("knee.bonetrack").read_text())
        xdotool("key --delay 500 s Right l")
        wait_for(lambda: any(locks(f) > locks(Path("knee.bonetrack")) for f in recovery.glob("*.bonetrack")))
    finally:
        window.kill()
        window.wait()
    shutil.rmtree("config", ignore_errors=True)

    # What belongs to this machine gives way to names, which the window's test fills in.
    replace(next(recovery.glob("*.from")), str(Path.cwd()), "@FILES@")
    lock = next(recovery.glob("*.lock"))
    program = lock.read_text().splitlines()[1]
    lock.write_text(f"@PROCESS@\n{program}\n@HOST@\n@MACHINE@\n@BOOT@\n")


def make_study():
    """The second trial has a damaged frame, so that its record has frames to review."""
    shutil.copytree("trial/cam2", "study/cam2")
    Path("study/cam2/000002.tif").write_text("damaged")
    bonetrack(
        "new -o study/damaged.bonetrack --calibration trial/calibration/cam1.txt --video trial/cam1"
        " --calibration trial/calibration/cam2.txt --video study/cam2"
        " --bone trial/volumes/femur.tif --bone trial/volumes/tibia.tif --voxel-size 2,2,2"
    )
    Path("study/trials.csv").write_text(
        "trial,name,start,frames,bones,keep-keys\n"
        "../trial/trial.cfg,,../trial/start.tra,0:1,,yes\n"
        "damaged.bonetrack,second run,../trial/start.tra,,tibia,\n"
    )
    bonetrack("study study/trials.csv -o study/results --backend cpu")
    for log in Path("study/results").glob("*/log.txt"):
        replace(log, f"{Path.cwd()}/", "")


def main():
    files = Path(__file__).resolve().parent / "files"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for step in [make_trial, make_extras, make_project, work_in_the_window, make_study]:
            step()
        shutil.rmtree(files, ignore_errors=True)
        shutil.copytree(folder, files)


main()
