// Evidence for the adjustment that comes from no images.
#pragma once

#include "gpu/backends.h"
#include "libtracker/base/random.h"
#include "libtracker/estimation/image_terms.h"
#include "tests/device/phantoms.h"

namespace bonetrack::test {

using Path = std::function<Pose(int bone, double frame)>;

inline Pose in_a_row(int bone) {
  return {.translation = {0, 21.0 * bone, 0}};
}

/// Balls whose every view is measured directly: at its true pose, with some noise.
class Measured {
 public:
  Measured(int bones, int frames, const Path& path, double noise_mm, double information,
           const Rig& truth = {}, bool of_one_ct = false)
      : pieces_(pieces_of_balls(bones, of_one_ct)),
        matcher_(*cpu_, pieces_.trial, pieces_.listed, {}, 1),
        skeleton_(pieces_, matcher_.models(), {}),
        survey_{.frame_count = frames} {
    const ViewGeometry real(pieces_.trial, truth);
    Random random(1);
    const auto noise = [&] { return noise_mm * Vec3{random.normal(), random.normal(), random.normal()}; };
    for (int bone = 0; bone < bones; ++bone) {
      std::vector<Measurement>& own = survey_.measurements.emplace_back();
      for (int frame = 0; frame < frames; ++frame) {
        Measurement& one = own.emplace_back(Measurement{Standing::kGood, path(bone, frame)});
        one.margin = kTold;
        one.finest = {0.8, 1, 1};
        for (int camera = 0; camera < 2; ++camera) {
          const Pose seen =
              real.camera_from_world(camera) * path(bone, frame + real.rig()[camera].time_offset_frames);
          one.views.push_back({camera, frame,
                               moved(seen, {}, {noise(), noise() / skeleton_.shape(bone).radius_mm}), 0.8F,
                               1});
          // A view tells depth poorly.
          for (int k = 0; k < 6; ++k)
            one.views.back().information[std::size_t{7} * k] =
                static_cast<float>(information * (k == 2 ? 1e-3 : 1));
        }
      }
    }
    trajectories = trajectories_of(skeleton_, survey_, limits_);
  }

  [[nodiscard]] Evidence evidence() const { return {&skeleton_, &survey_, &limits_}; }
  [[nodiscard]] ViewGeometry geometry(const Rig& rig = {}) const { return {pieces_.trial, rig}; }
  [[nodiscard]] double radius_mm() const { return skeleton_.shape(0).radius_mm; }

  /// Leaves a bone to camera 0, which has it 4 mm too deep.
  void hide_from_camera_1(int bone) {
    for (int frame = 0; frame < survey_.frame_count; ++frame) {
      std::vector<ViewEvidence>& views = survey_.measurements[bone][frame].views;
      views.pop_back();
      views.front().camera_from_bone.translation +=
          4 * normalized(views.front().camera_from_bone.translation);
    }
  }

  Measurement& at(int bone, int frame) { return survey_.at(bone, frame); }

  Trajectories trajectories;

 private:
  static Pieces pieces_of_balls(int count, bool of_one_ct) {
    Pieces pieces{.trial = blank_trial(solid([](const Vec3& point) { return norm(point) - 10; }, 12))};
    pieces.trial.bones.resize(count, Bone(pieces.trial.bones.front()));
    for (int bone = 0; bone < count; ++bone) pieces.listed.push_back(bone);
    if (!of_one_ct) return pieces;
    for (int bone = 0; bone < count; ++bone) pieces.trial.bones[bone].bone_from_ct = inverse(in_a_row(bone));
    pieces.bodies = {{pieces.listed}};
    return pieces;
  }

  std::unique_ptr<gpu::Device> cpu_ = gpu::open_device({.backend = gpu::Backend::kCpu});
  FitLimits limits_;
  Pieces pieces_;
  Matcher matcher_;
  Skeleton skeleton_;
  Survey survey_;
};

/// The bones sway together.
inline Pose swaying(int bone, double t) {
  return pose_from_six({6 * std::sin(t / 7), 9 * std::sin(t / 5), 4 * std::cos(t / 6), 5 * std::sin(t / 8),
                        3 * std::cos(t / 5), 0}) *
         Pose{.translation = {25.0 * bone - 25, 18.0 * (bone % 2), 12.0 * bone}};
}

}  // namespace bonetrack::test
