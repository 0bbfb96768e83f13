"""C3D files against ezc3d, both ways, and a real running trial from its lab's files."""

import json
import struct

import ezc3d
import numpy as np
import pytest
from conftest import real_data
from motions import columns, poses, random_poses, stacked
from program import info, read_poses, refusal, run
from shapes import blocks, project_of, stored_axes, table

SAMPLES = 60
CORNERS = np.array([[600, 400, 0], [600, 0, 0], [0, 0, 0], [0, 400, 0]], dtype=float)


def heel_at(seconds):
    return np.outer(seconds, [100, -50, 20]) + np.array([5, 6, 7])


def write_c3d(file, unit="mm", plate=2):
    """Two markers at 200 Hz, one with a gap; a plate and a muscle at 400 Hz; and two events."""
    scale = {"mm": 1, "cm": 0.1, "m": 0.001}[unit]
    c3d = ezc3d.c3d()
    parameters = c3d["parameters"]
    for name, value in {"RATE": [200], "LABELS": ["heel", "toe"], "UNITS": [unit]}.items():
        parameters["POINT"][name]["value"] = value
    points = np.ones((4, 2, SAMPLES))
    points[:3] = scale * heel_at(np.arange(SAMPLES) / 200).T[:, None]
    points[:3, 1, 20:30] = np.nan
    c3d["data"]["points"] = points
    count = 8 if plate == 3 else 6
    analogs = np.random.default_rng(1).uniform(20, 60, (1, count + 1, 2 * SAMPLES))
    analogs[0, 4 : 8 if plate == 3 else 4] *= 4
    if plate != 3:
        analogs[0, 2] += 600
        analogs[0, 3:6] *= scale * (1 if plate == 1 else 500)
    units = (
        ["N"] * 8
        if plate == 3
        else ["N"] * 3 + ([unit, unit, f"N{unit}"] if plate == 1 else [f"N{unit}"] * 3)
    )
    labels = [f"c{index}" for index in range(count)]
    for name, value in {"RATE": [400], "LABELS": [*labels, "EMG"], "UNITS": [*units, "V"]}.items():
        parameters["ANALOG"][name]["value"] = value
    c3d["data"]["analogs"] = analogs
    origin = [120, 200, -40] if plate == 3 else [0, 0, -40] if plate == 1 else [3, -2, -40]
    plates = {"USED": [1], "TYPE": [plate], "CHANNEL": np.arange(1, count + 1)[:, None]}
    plates |= {"CORNERS": scale * CORNERS.T[:, :, None], "ORIGIN": scale * np.array(origin, float)[:, None]}
    if plate == 4:
        plates["CAL_MATRIX"] = (np.diag([1.0, 2, 3, 4, 5, 6]) + np.tri(6, k=-1) * 0.1)[:, :, None]
    for name, value in plates.items():
        parameters["FORCE_PLATFORM"][name]["value"] = value
    c3d.add_event([0, 0.05], label="Trigger")
    c3d.add_event([0, 0.15], "Left", "Foot Strike")
    c3d.write(str(file))
    return file


def linked(folder, c3d, *options, frames=20):
    tracks = [random_poses(seed, frames) for seed in (2, 3)]
    return project_of(folder, blocks(), *tracks, options=["--c3d", c3d, *options])


@pytest.mark.parametrize("unit", ["mm", "cm", "m"])
def test_markers_and_events_come_onto_the_trial_s_clock_and_into_its_world(tmp_path, unit):
    matrix = random_poses(4)
    np.savetxt(tmp_path / "lab.txt", matrix)
    options = ["--c3d-offset", "Trigger", "--c3d-clock-ratio", 1.01, "--c3d-transform", tmp_path / "lab.txt"]
    file = linked(tmp_path, write_c3d(tmp_path / "a.c3d", unit), *options, "--c3d-direction", "to-trial")
    found = table("markers", file)
    wanted = heel_at(0.05 + 1.01 * np.arange(25) / 100) @ matrix[:3, :3].T + matrix[:3, 3]
    np.testing.assert_allclose(stacked(found, "heel.x_mm", "heel.y_mm", "heel.z_mm"), wanted, atol=1e-3)
    moved = ["--c3d", (tmp_path / "a.c3d").rename(tmp_path / "b.c3d"), *options[:4]]
    assert "keeps the transform" in run("new", "--from", file, *moved, "-o", file).stderr
    np.testing.assert_allclose(table("markers", file)["heel.x_mm"], wanted[:, 0], atol=1e-3)
    assert np.flatnonzero(np.isnan(found["toe.x_mm"])).tolist() == [5, 6, 7, 8, 9]
    events = {
        row["event"]: row["frame"] for row in json.loads(run("events", file, "--json").stdout)["events"]
    }
    assert events == pytest.approx({"Trigger": 0, "Left Foot Strike": 10 / 1.01}, abs=1e-4)


@pytest.mark.parametrize(("plate", "unit"), [(1, "mm"), (2, "mm"), (2, "m"), (3, "mm"), (4, "mm")])
def test_force_plates_of_every_type_agree_with_ezc3d(tmp_path, plate, unit):
    c3d = write_c3d(tmp_path / "a.c3d", unit, plate)
    found = table("markers", linked(tmp_path, c3d))
    data = ezc3d.c3d(str(c3d), extract_forceplat_data=True)["data"]
    wanted = data["platform"][0]
    forces = stacked(found, *(f"plate1.force_{axis}_N" for axis in "xyz"))
    np.testing.assert_allclose(forces, wanted["force"].T[::4], rtol=1e-5)
    centres = stacked(found, *(f"plate1.cop_{axis}_mm" for axis in "xyz"))
    scale = 1000 if unit == "m" else 1
    np.testing.assert_allclose(centres, scale * wanted["center_of_pressure"].T[::4], atol=1e-2)
    np.testing.assert_allclose(found["EMG_V"], data["analogs"][0, -1, ::4], rtol=1e-6)


@pytest.mark.parametrize("unit", ["mm", "m"])
def test_ezc3d_reads_the_poses_in_a_copy_of_the_c3d_and_all_that_it_had(tmp_path, unit):
    source = write_c3d(tmp_path / "a.c3d", unit)
    file = linked(tmp_path, source, "--c3d-offset", 0.05)
    for _ in range(2):
        run("export", file, "-o", tmp_path / "out.c3d")
    before, after = ezc3d.c3d(str(source)), ezc3d.c3d(str(tmp_path / "out.c3d"))
    for kind in ("points", "analogs"):
        np.testing.assert_array_equal(after["data"][kind], before["data"][kind])
    assert after["parameters"]["EVENT"]["LABELS"]["value"] == ["Trigger", "Foot Strike"]
    assert after["parameters"]["ROTATION"]["LABELS"]["value"] == ["upper", "lower"]
    found = np.transpose(after["data"]["rotations"], (3, 2, 0, 1))
    found[..., :3, 3] *= 1000 if unit == "m" else 1
    np.testing.assert_allclose(found[10:50:2], read_poses(tmp_path / "p.tra"), atol=1e-4)
    assert np.isnan(found[:10, :, :3]).all() and np.isnan(found[49:, :, :3]).all()
    assert "`bonetrack export`" in refusal("convert", file, "-o", tmp_path / "text.c3d")
    saved = source.read_bytes()
    assert "a.c3d" in refusal("export", file, "-o", source) and source.read_bytes() == saved


def test_poses_that_ezc3d_wrote_are_read_and_come_back(tmp_path):
    wanted = np.stack([random_poses(5, 4), random_poses(6, 4)], axis=1)
    wanted[2, 1] = np.nan
    c3d = ezc3d.c3d()
    for name, value in {"RATE": [100], "LABELS": ["a"], "UNITS": ["mm"]}.items():
        c3d["parameters"]["POINT"][name]["value"] = value
    c3d["data"]["points"], c3d["data"]["rotations"] = np.ones((4, 1, 4)), np.transpose(wanted, (2, 3, 1, 0))
    c3d.add_parameter("ROTATION", "RATE", [100.0])
    c3d.add_parameter("ROTATION", "LABELS", ["upper", "lower"])
    c3d.write(str(tmp_path / "theirs.c3d"))
    run("convert", tmp_path / "theirs.c3d", "-o", tmp_path / "read.tra")
    np.testing.assert_allclose(read_poses(tmp_path / "read.tra"), wanted, atol=1e-4)
    run("export", project_of(tmp_path, blocks(), *np.moveaxis(wanted, 1, 0)), "-o", tmp_path / "ours.c3d")
    found = np.transpose(ezc3d.c3d(str(tmp_path / "ours.c3d"))["data"]["rotations"], (3, 2, 0, 1))
    np.testing.assert_allclose(found[..., :3, :], wanted[..., :3, :], atol=1e-4)


def test_a_damaged_c3d_and_an_unknown_unit_are_named(tmp_path):
    whole = write_c3d(tmp_path / "a.c3d").read_bytes()
    file = project_of(tmp_path, blocks(), poses()[None], poses())
    link = [
        "new",
        "--from",
        file,
        "--c3d",
        tmp_path / "a.c3d",
        "--c3d-offset",
        0,
        "-o",
        tmp_path / "b.bonetrack",
    ]
    for damaged in (whole[:300], whole[:700], whole[:-2000], struct.pack("<H", 7) + whole[2:]):
        (tmp_path / "a.c3d").write_bytes(damaged)
        assert "a.c3d" in refusal(*link)
    (tmp_path / "a.c3d").write_bytes(whole.replace(b"\2mm", b"\2zz", 1))
    assert "--c3d-unit" in refusal(*link)
    run(*link, "--c3d-unit", "mm")


def test_the_real_running_trial_goes_from_its_lab_s_files_to_angles_and_a_contact_map(tmp_path):
    folder, file = real_data("lab-files"), tmp_path / "run.bonetrack"
    options = ["--names", "tibia,talus,calcaneus", "--frame-rate", 250, "--repeated-poses", "missing"]
    for bone in ("tib", "tal", "cal"):
        options += ["--bone", folder / f"SQ07_{bone}.iv", "--poses", folder / f"SQ07_Run_03_{bone}.tra"]
    # The lab states no offset. At this one, 15 ms after the trigger, the heel's markers slide least.
    options += ["--c3d", folder / "SQ07_run03.c3d", "--c3d-offset", 0.512]
    options += ["--c3d-clock-ratio", 1.0101, "--c3d-transform", folder / "SQ07_coreg.txt"]
    assert "from the trial to the C3D" in run("new", *options, "-o", file).stderr
    stored_axes(file, "tibia", "--axes", "inertia")
    stored_axes(
        file,
        "talus",
        "--axis",
        "x=reference.x",
        "--axis",
        "z=reference.z",
        "--reference",
        "tibia",
        "--neutral",
        70,
    )
    run("anatomy", file, "--joint", "ankle", "--proximal", "tibia", "--distal", "talus")

    angles = stacked(table("joints", file, "--joint", "ankle"), "rx_degrees", "ry_degrees", "rz_degrees")
    posed = np.flatnonzero(np.isfinite(angles[:, 0]))
    assert 30 < posed[0] < 50 and 115 < posed[-1] < 135 and 15 < np.ptp(angles[posed], axis=0).max() < 70
    result = run("contact", file, "--joint", "ankle", "--threshold", 4, "--maps", tmp_path / "ankle.pvd")
    contact = columns(result.stdout)
    assert np.flatnonzero(contact["missing"] == 0).tolist() == posed.tolist()
    assert np.median(contact["area_mm2"][posed]) > 300 and np.abs(contact["distance_mm"][posed]).max() < 4
    assert len(list((tmp_path / "ankle").iterdir())) == len(posed)

    markers = table("markers", file)
    heel = read_poses(folder / "SQ07_Run_03_cal.tra")[50:120, 0]
    names = [name.removesuffix("x_mm") for name in markers if name.endswith(".x_mm")]
    places = np.array([stacked(markers, *(f"{name}{axis}_mm" for axis in "xyz"))[50:120] for name in names])
    in_bone = np.einsum("fji,mfj->mfi", heel[:, :3, :3], places - heel[:, :3, 3])
    # A marker on the heel stays beside the calcaneus, though that turns and travels.
    centre = info(file)["bones"][2]["centre_mm"]
    is_near = np.linalg.norm(in_bone - centre, axis=2).max(axis=1) < 70
    assert (is_near & (np.linalg.norm(in_bone.std(axis=1), axis=1) < 5)).sum() >= 3


def old_c3d(processor, is_integer):
    """One marker in three frames from frame 11, as the older processors and integer storage have it."""
    order = ">" if processor == "MIPS" else "<"

    def words(*values):
        return struct.pack(f"{order}{len(values)}h", *values)

    def real(value):
        data = struct.pack(f"{order}f", 4 * value if processor == "DEC" else value)
        return data[2:] + data[:2] if processor == "DEC" else data

    scale = real(0.5 if is_integer else -0.5)
    records = b"\5\xffPOINT" + words(3) + b"\0"
    values = {"USED": b"\2\0" + words(1), "SCALE": b"\4\0" + scale, "RATE": b"\4\0" + real(100)}
    values |= {"FRAMES": b"\2\0" + words(3), "UNITS": b"\xff\1\2mm", "LABELS": b"\xff\2\4\1heel"}
    for name, value in values.items():
        records += bytes([len(name), 1]) + name.encode() + words(len(value) + 3) + value + b"\0"
    header = b"\2P" + words(1, 0, 11, 13, 0) + scale + words(3, 0) + real(100)
    parameters = b"\1P\1" + bytes([{"Intel": 84, "DEC": 85, "MIPS": 86}[processor]]) + records
    points = [(frame, -20, 300, 1) for frame in (1, 2, 3)]
    data = b"".join(
        words(*(2 * v for v in point)) if is_integer else b"".join(map(real, point)) for point in points
    )
    return b"".join(block.ljust(512, b"\0") for block in (header, parameters, data))


@pytest.mark.parametrize("is_integer", [False, True])
@pytest.mark.parametrize("processor", ["Intel", "DEC", "MIPS"])
def test_every_processor_s_numbers_are_read(tmp_path, processor, is_integer):
    (tmp_path / "a.c3d").write_bytes(old_c3d(processor, is_integer))
    found = table("markers", linked(tmp_path, tmp_path / "a.c3d", "--c3d-offset", 0.1, frames=3))
    assert stacked(found, "heel.x_mm", "heel.y_mm", "heel.z_mm").tolist() == [
        [x, -20, 300] for x in (1, 2, 3)
    ]


def test_poses_on_another_clock_and_a_plate_in_an_unknown_unit_are_named(tmp_path):
    source = write_c3d(tmp_path / "a.c3d")
    file = linked(tmp_path, source)
    run("export", file, "-o", tmp_path / "out.c3d")
    assert "200 poses a second, and the trial 100" in refusal("joints", file, "--poses", tmp_path / "out.c3d")
    assert table("joints", tmp_path / "out.c3d")["time_s"][1] == 0.005
    source.write_bytes(source.read_bytes().replace(b"Nmm", b"lbi"))
    assert "plate 1 is left out, since the unit 'lbi'" in run("markers", file).stderr
