#include "libtracker/workflows/restated_cameras.h"

#include <cmath>

#include "libtracker/platform/paths.h"
#include "libtracker/workflows/input_stamps.h"
#include "libtracker/workflows/view_loader.h"

namespace bonetrack {
namespace {

/// The root mean square of how far the images of points around the focus move.
double pixels_moved(const Camera& camera, const CameraCorrection& correction, const Vec3& focus) {
  // Bones fill about this share of their distance from the source.
  constexpr double kReach = 0.03;
  double sum = 0;
  for (int side = 0; side < 6; ++side) {
    Vec3 point = focus;
    point[side / 2] += (side % 2 == 0 ? kReach : -kReach) * depth_of(camera, focus);
    const Vec2 from = project(camera, point);
    const Vec2 to = project(corrected(camera, correction), point);
    sum += std::pow(std::hypot(to.x - from.x, to.y - from.y), 2);
  }
  return std::sqrt(sum / 6);
}

SharedRig restated(const SharedRig& old, const std::vector<CameraSource>& was,
                   const std::vector<CameraSource>& now, const std::vector<Camera>& cameras) {
  Rig rig;
  for (int index = 0; index < std::ssize(now); ++index) {
    CameraCorrection& camera = rig.emplace_back(correction_of(old, index));
    const double frames = now[index].frame_offset - was[index].frame_offset;
    camera.time_offset_frames += frames;
    camera.measured.time_offset_frames += frames;
    if (now[index].move == was[index].move) continue;
    camera.corrected_from_calibrated = camera.corrected_from_calibrated * pose_from_six(was[index].move) *
                                       inverse(pose_from_six(now[index].move));
    camera.measured.correction_pixels = pixels_moved(cameras[index], camera, common_focus(cameras));
  }
  return shared_rig(std::move(rig));
}

}  // namespace

Project with_restated_cameras(Project project, const std::vector<CameraSource>& before,
                              const std::vector<CameraSource>& after) {
  const std::vector<CameraSource> was = project.cameras;
  std::vector<Camera> cameras;
  for (std::size_t index = 0; index < was.size(); ++index) {
    CameraSource& own = project.cameras[index];
    if (index < after.size() && is_same_file(own.calibration, before[index].calibration))
      own.move = after[index].move;
    if (index < after.size() && own.frame_offset == before[index].frame_offset)
      own.frame_offset = after[index].frame_offset;
    cameras.push_back(calibration_of(own).camera);
  }
  std::map<SharedRig, SharedRig> rigs;
  for (NamedTrack& track : project.tracks) {
    for (int bone = 0; bone < track.bone_count(); ++bone) {
      BoneTrack& records = track.edit(bone);
      for (int frame = records.first_frame(); frame < records.end_frame(); ++frame) {
        PoseRecord record = records.at(frame);
        if (!record.pose) continue;
        if (!rigs.contains(record.rig))
          rigs[record.rig] = restated(record.rig, was, project.cameras, cameras);
        record.rig = rigs.at(record.rig);
        records.set(frame, std::move(record));
      }
    }
  }
  project.inputs = completed(stamp_inputs(project), project.inputs);
  return project;
}

}  // namespace bonetrack
