"""One job, through the command line and through Python, gives the same numbers, flags and warnings."""

import warnings

import bonetrack
import numpy as np
from motions import columns
from program import read_poses, run, write_poses
from projects import flags, stored

DAMAGED = 5


def by_commands(trial, beads, file):
    cameras = [
        word
        for name in ["cam1", "cam2"]
        for word in ["--calibration", trial / f"calibration/{name}.txt", "--video", trial / name]
    ]
    bones = ["--bone", trial / "volumes/radius.tif", "--bone", trial / "volumes/ulna.tif"]
    steps = [
        ["new", *cameras, *bones, "--voxel-size", "0.4,0.4,0.625", "--frame-rate", 100, "-o", file],
        ["track", file, "--start", trial / "start.tra", "--seed", 3, "--backend", "cpu", "-o", file],
        ["convert", beads, "--track-unit", "cm", "--save-as", "tracked", "-o", file],
        ["smooth", file, "--cutoff", 20, "--order", 3, "--save-as", "smooth", "-o", file],
        ["joints", file, "--angles", "zxy", "--neutral", DAMAGED, "--proximal-frame", "inertia", "--helical"],
        ["convert", file, "-o", file.with_suffix(".tra")],
    ]
    results = [run(*step) for step in steps]
    said = [
        [line.removeprefix("warning: ") for line in one.stderr.splitlines() if line.startswith("warning: ")]
        for one in results
    ]
    return columns(results[4].stdout), said


def by_python(trial, beads, file):
    said = []

    def step(call, *arguments, **options):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            result = call(*arguments, **options)
        assert all(one.category is bonetrack.InputWarning and one.filename == __file__ for one in caught)
        said.append([str(one.message) for one in caught])
        return result

    project = step(
        bonetrack.Project.create,
        file,
        calibration=[trial / "calibration/cam1.txt", trial / "calibration/cam2.txt"],
        video=[trial / "cam1", trial / "cam2"],
        bone=[trial / "volumes/radius.tif", trial / "volumes/ulna.tif"],
        voxel_size=(0.4, 0.4, 0.625),
        frame_rate=100,
    )
    step(project.track, start=trial / "start.tra", seed=3, backend="cpu")
    step(project.import_poses, beads, track_unit="cm", save_as="tracked")
    step(project.smooth, cutoff=20, order=3, save_as="smooth")
    joint = step(project.joints, angles="zxy", neutral=DAMAGED, proximal_frame="inertia", helical=True)
    step(project.write_track, file.with_suffix(".tra"))
    project.save()
    return project, joint, said


def test_the_job_is_the_same(tmp_path):
    trial, file = tmp_path / "trial", tmp_path / "job.bonetrack"
    run("synth", "-o", trial, "--frames", 12, "--size", 330, "--bone-count", 2, "--peak-mm", 1)
    image = trial / f"cam1/{DAMAGED:06}.tif"
    image.write_bytes(image.read_bytes()[:200])
    known = read_poses(trial / "truth.tra")
    known[:, :, :3, 3] /= 10
    known[2:] = known[:, 0] = np.nan
    beads = write_poses(tmp_path / "beads.tra", known)

    table, said = by_commands(trial, beads, file)
    first = file.rename(tmp_path / "commands.bonetrack")
    written = read_poses(file.with_suffix(".tra"))
    project, joint, also_said = by_python(trial, beads, file)

    assert also_said == said
    assert image.name in " ".join(said[1]) and "neutral" in said[4][0] and "cannot hold flags" in said[5][0]
    for name in ["tracked", "smooth"]:
        records, own = stored(first, name), stored(file, name)
        assert own.keys() == records.keys()
        for place, record in records.items():
            assert own[place].keys() == record.keys()
            for key, value in record.items():
                if key in ("matrix", "cost", "uncertainty"):
                    # The commands pass their poses on through the file's digits.
                    np.testing.assert_allclose(own[place][key], value, rtol=1e-6, atol=1e-7)
                else:
                    assert own[place][key] == value
        assert project.tracks[name].reasons == flags(first, name)
        assert project.tracks[name].suspect[:, DAMAGED].all()
    assert project.tracks["tracked"].settings[1, 0] == {"imported": "beads.tra"}
    np.testing.assert_allclose(read_poses(file.with_suffix(".tra")), written, atol=1e-7)
    assert list(joint) == list(table)[2:]
    for name, values in joint.items():
        np.testing.assert_allclose(values, table[name], rtol=1e-5, atol=1e-5)
    assert joint["suspect"][DAMAGED] and not joint["suspect"].all()
