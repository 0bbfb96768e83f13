// Splits a CT into its bones. docs/segment.md gives the method.
#pragma once

#include <map>
#include <span>

#include "libtracker/base/job.h"
#include "libtracker/scene/label_map.h"
#include "libtracker/scene/scan.h"
#include "libtracker/segmentation/working_scan.h"

namespace bonetrack {

struct ScanBones;

struct Segmentation {
  /// Those with seeds come first, in the order of the seeds, and the others by size. A corrected label map
  /// keeps its order.
  std::vector<Label> labels{};
  /// By name, a point in each part of a label that has no seed: a seed there takes just that part.
  std::multimap<std::string, Vec3> anchors{};
  std::vector<std::string> warnings{};
};

/// Whether it is one of the names that bones without a seed get: bone_1 and so on.
bool is_unnamed(const std::string& name);
double volume_mm3(const Label& label, const Scan& ct);

/// Does the long part of the work once, so that each change of the seeds is quick. A result depends on the
/// CT, the options, the given labels and the seeds alone. One thread may use it at a time.
class Segmenter {
 public:
  /// The CT is read with `kAirOffset`. If labels are `given`, seeds correct those, and add bones that they
  /// lack. If the job is stopped, no bone is found.
  Segmenter(std::shared_ptr<const Scan> ct, const SegmentationOptions& options, std::vector<Label> given,
            const Job& job);

  /// A seed that is near no bone does nothing.
  Segmentation segment(std::span<const Seed> seeds);

  /// Whether a seed there would do anything. Unlike that, this and the two below may be called at any time.
  [[nodiscard]] bool is_near_bone(const Vec3& point) const;
  [[nodiscard]] const Scan& ct() const { return *ct_; }
  [[nodiscard]] const WorkingScan& scan() const;

 private:
  /// What was made of a bone's voxels the last time.
  template <class Value>
  using Memory = std::map<std::vector<int>, Value>;

  Segmentation automatic(std::span<const Seed> seeds);

  std::shared_ptr<const Scan> ct_;
  std::vector<Label> given_;
  std::shared_ptr<const ScanBones> found_;
  Memory<std::vector<int>> bodies_;
  Memory<VoxelRuns> runs_;
};

}  // namespace bonetrack
