#include "libtracker/workflows/segment_overlap.h"

#include <algorithm>
#include <cmath>

#include "libtracker/scene/label_map.h"
#include "libtracker/workflows/bone_loader.h"

namespace bonetrack {
namespace {

constexpr std::size_t kMostSamples = 4096;

/// Points that are spread evenly over a segment, in the CT's coordinates.
struct Samples {
  std::vector<Vec3> points{};
  double volume_mm3 = 0;
};

Samples samples_of(const Scan& labels, const BoneLabel& label) {
  Samples samples;
  std::size_t count = 0;
  std::size_t step = 1;
  for (std::size_t at = label.layer; label.layer < labels.layers && at < labels.values.size();
       at += labels.layers) {
    if (labels.values[at] != label.value || count++ % step != 0) continue;
    const std::size_t voxel = at / labels.layers;
    const std::size_t line = voxel / labels.size[0];
    const std::size_t page = line / labels.size[1];
    samples.points.push_back(labels.patient_from_voxel * Vec3{static_cast<double>(voxel % labels.size[0]),
                                                              static_cast<double>(line % labels.size[1]),
                                                              static_cast<double>(page)});
    if (samples.points.size() < kMostSamples) continue;
    for (std::size_t kept = 0; kept < kMostSamples / 2; ++kept)
      samples.points[kept] = samples.points[2 * kept];
    samples.points.resize(kMostSamples / 2);
    step *= 2;
  }
  samples.volume_mm3 = static_cast<double>(count) * std::abs(determinant(labels.patient_from_voxel.linear));
  return samples;
}

double share_within(const Samples& samples, const Scan& labels, const BoneLabel& label) {
  const Affine voxel_from_patient = inverse(labels.patient_from_voxel);
  const auto is_within = [&](const Vec3& point) {
    const std::array<int, 3> voxel = nearest_voxel(voxel_from_patient * point);
    for (int axis = 0; axis < 3; ++axis) {
      if (voxel[axis] < 0 || voxel[axis] >= labels.size[axis]) return false;
    }
    return labels.at(voxel[0], voxel[1], voxel[2], label.layer) == label.value;
  };
  return static_cast<double>(std::ranges::count_if(samples.points, is_within)) /
         std::max(1.0, static_cast<double>(samples.points.size()));
}

}  // namespace

std::vector<std::vector<double>> dice_between(const std::vector<BoneSource>& fresh,
                                              const std::vector<BoneSource>& old, const Job& job) {
  const Scan ct = read_ct(fresh.front(), 0, {.stop = job.stop});
  std::filesystem::path file;
  Scan labels;
  const auto map_of = [&](const BoneSource& segment) -> const Scan& {
    if (std::exchange(file, segment.label->file) != segment.label->file)
      labels = read_labels_on(segment, ct, file, {.stop = job.stop});
    return labels;
  };
  std::vector<Samples> olds;
  for (const BoneSource& segment : old) olds.push_back(samples_of(map_of(segment), *segment.label));
  std::vector<std::vector<double>> dice;
  for (const BoneSource& segment : fresh) {
    const double volume_mm3 = samples_of(map_of(segment), *segment.label).volume_mm3;
    dice.emplace_back();
    for (const Samples& was : olds) {
      const double shared_mm3 = share_within(was, labels, *segment.label) * was.volume_mm3;
      dice.back().push_back(shared_mm3 > 0 ? 2 * shared_mm3 / (volume_mm3 + was.volume_mm3) : 0);
    }
  }
  return dice;
}

}  // namespace bonetrack
