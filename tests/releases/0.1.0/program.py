"""Every name of the Python package."""

import json
from pathlib import Path

import bonetrack
import numpy as np


def raises(kind, call, *arguments, **options):
    try:
        call(*arguments, **options)
    except kind:
        return True
    return False


def save_columns(file, columns):
    np.savetxt(
        file, np.column_stack(list(columns.values())), delimiter=",", header=",".join(columns), comments=""
    )


assert bonetrack.__version__.count(".") >= 2
trial = bonetrack.load_trial("trial/trial.cfg", calibration_unit="mm")
femur, tibia = trial.bones
assert (trial.frame_count, trial.frame_rate, femur.name, tibia.name) == (4, None, "femur", "tibia")
assert bonetrack.load_trial(Path("knee.bonetrack")).frame_rate == 250
truth = bonetrack.read_tracks("trial/truth.tra")
start = bonetrack.read_tracks("trial/start.tra", trial)
assert truth.shape == start.shape == (2, 4, 4, 4) and np.isnan(start[:, 1:]).all()
bonetrack.write_tracks("numbers/bodies.csv", truth, names=["femur", "tibia"])
bonetrack.write_tracks("numbers/current.tra", bonetrack.read_tracks("knee.bonetrack")[:2, :3])

tracker = bonetrack.Tracker(trial, backend="cpu", device=0, threads=2)
assert isinstance(tracker.device, str)
steps = []
result = tracker.track(start, progress=lambda done, total: steps.append(done <= total))
assert isinstance(result, bonetrack.TrackResult) and all(steps)
bonetrack.write_tracks("poses/tracked.tra", result.poses)
assert result.suspect.dtype == bool and result.suspect.shape == (2, 4)
for figures in [result.cost, result.uncertainty_mm, result.uncertainty_degrees]:
    assert figures.shape == (2, 4) and np.isfinite(figures).all()
kept = tracker.track(
    truth, keep_keys=True, frames=(2, 1), bones=["tibia"], method="auto", cost="zncc", seed=2
)
assert np.allclose(kept.poses[1, 1:3], truth[1, 1:3], atol=1e-6)

damaged = bonetrack.Tracker(bonetrack.load_trial("study/damaged.bonetrack"), backend="cpu")
flagged = damaged.track(start, bones=[1])
assert flagged.suspect[1, 2] and flagged.reasons[1, 2]

drr = tracker.render("femur", 0, truth[0, 0])
assert drr.shape == (192, 192) and drr.dtype == np.float32 and drr[0, 0] == 0 < drr.max() <= 1
poses = np.repeat(truth[0, :1], 3, axis=0)
poses[:, 2, 3] += [0, 3, 5000]
costs = tracker.score(0, 0, poses, cost="auto", progress=None)
assert costs.shape == (3, 2) and (costs[0] < costs[1]).all() and np.isposinf(costs[2]).all()

# The same trial from arrays, with an implant of the tibia's shape.
cameras = [
    bonetrack.Camera.from_frames(one.frame(0)[None], one.intrinsics, one.camera_from_world)
    for one in trial.cameras
]
assert cameras[0].size == (192, 192) and np.array_equal(cameras[1].frame(0), trial.cameras[1].frame(0))
vertices, triangles = tibia.surface()
assert vertices.shape[1] == triangles.shape[1] == 3 and triangles.dtype == np.int32
block = np.full((4, 6, 8), 100, np.uint8)
bones = [
    bonetrack.Bone.from_volume("stack", block, voxel_size=[1, 2, 3]),
    bonetrack.Bone.from_volume("scan", block, bone_from_voxel=np.eye(4)),
    bonetrack.Bone.from_mesh("implant", vertices, triangles),
]
assert np.allclose([bones[0].centre, bones[1].centre], [[4, 6, -6], [3.5, 2.5, 1.5]])
assert bonetrack.Trial(cameras, bones).frame_count == 1
assert np.allclose(femur.inertia_frame()[:3, 3], femur.centre, atol=1)

made, made_truth = bonetrack.synthetic_trial(frames=2, bones=1, size=32, seed=3)
assert made_truth.shape == (1, 2, 4, 4) and made.cameras[0].size == (32, 32)

smooth = [
    bonetrack.smooth(track, bone.centre, frame_rate=100, cutoff=30, order=2, max_gap=5)
    for bone, track in zip(trial.bones, truth, strict=True)
]
bonetrack.write_tracks("poses/smooth.tra", smooth)
gap = truth[0].copy()
gap[1] = np.nan
bonetrack.write_tracks("poses/filled.tra", [bonetrack.fill_gaps(gap, femur.centre, max_gap=1), truth[1]])

axes = bonetrack.landmark_frame([[30, 30, -30], [30, 30, 0], [30, 50, -20]], axes="zx")
save_columns(
    "numbers/joint.csv", bonetrack.joint_motion(*truth, proximal_frame=axes, angles="zxy", mirror="x")
)
knee = bonetrack.joint_motion(
    *truth, distal_frame=axes, angles="grood-suntay", neutral=truth[:, 0], helical_step=0
)
save_columns("layouts/knee.csv", knee)
distance = bonetrack.surface_distance(femur, truth[0], tibia, truth[1], progress=None)
assert distance.shape == (4,) and (distance > 0).all()

comparison = bonetrack.compare(truth[0], result.poses[0], femur.centre, limit_mm=1, limit_degrees=2)
assert isinstance(comparison, bonetrack.Comparison) and isinstance(comparison.mismatch, str)
assert (comparison.frames, comparison.share_within) == (4, 1)
save_columns("layouts/differences.csv", comparison.differences)
assert all(isinstance(axis, bonetrack.Agreement) for axis in comparison.axes.values())
Path("layouts/axes.json").write_text(json.dumps(comparison.axes, default=vars))

assert raises(bonetrack.InputError, bonetrack.load_trial, "absent.cfg")
assert raises(bonetrack.InputError, tracker.track, start, bones=["skull"])
assert raises(bonetrack.DeviceError, bonetrack.Tracker, trial, backend="cuda", device=63)
assert bonetrack.Interrupted(result).result is result
