#include "libtracker/segmentation/segmenter.h"

#include <fmt/core.h>

#include "libtracker/base/parallel.h"
#include "libtracker/base/strings.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/segmentation/bone_body.h"
#include "libtracker/segmentation/corrected_labels.h"
#include "libtracker/segmentation/seeded_parts.h"

namespace bonetrack {
namespace {

struct NamedVoxels {
  std::string name{};
  std::vector<int> voxels{};
};

/// `make(voxels)` for each bone, unless `memory` has it, which then holds these alone.
template <class Value, class Make>
std::vector<Value> recall(std::map<std::vector<int>, Value>& memory, const std::vector<NamedVoxels>& bones,
                          const Make& make) {
  std::vector<Value> values(bones.size());
  parallel_for(static_cast<int>(bones.size()), [&](int bone) {
    const auto known = memory.find(bones[bone].voxels);
    values[bone] = known != memory.end() ? known->second : make(bones[bone].voxels);
  });
  memory.clear();
  for (std::size_t bone = 0; bone < bones.size(); ++bone) memory.emplace(bones[bone].voxels, values[bone]);
  return values;
}

/// Each bone becomes its body, less what is another's.
void take_bodies(const ScanBones& found, const std::vector<std::vector<int>>& bodies,
                 std::vector<NamedVoxels>& bones) {
  Grid<std::int16_t> owners(found.piece_at.size, -1);
  for (int bone = 0; bone < std::ssize(bones); ++bone) {
    for (const int index : bones[bone].voxels) {
      if (found.tissue.kinds[index] != Tissue::kGap) owners[index] = static_cast<std::int16_t>(bone);
    }
  }
  for (int bone = 0; bone < std::ssize(bones); ++bone) {
    bones[bone].voxels.clear();
    for (const int index : bodies[bone]) {
      if (owners[index] >= 0 && owners[index] != bone) continue;
      owners[index] = static_cast<std::int16_t>(bone);
      bones[bone].voxels.push_back(index);
    }
  }
}

void warn_of_metal(const WorkingScan& scan, const NamedVoxels& bone, Segmentation& result) {
  constexpr float kMetal = 2700;
  // The cortex alone may be as bright in a micro-CT.
  if (scan.voxel_mm >= 0.3 &&
      std::ranges::count_if(bone.voxels, [&](int index) { return scan.values[index] > kMetal; }) >= 50) {
    result.warnings.push_back(
        fmt::format("{} holds metal or teeth, whose streaks can join bones; look at it", excerpt(bone.name)));
  }
}

void warn_of_scan(const ScanBones& found, Segmentation& result) {
  std::size_t solid = 0;
  for (const Piece& piece : found.pieces) solid += piece.voxels.size();
  if (10.0 * found.tissue.hollow_count > static_cast<double>(solid))
    result.warnings.emplace_back(
        "some bones may have come out hollow, as their cortex is weak; if so, lower the threshold");
  const IntensityScale& scale = found.scan.scale;
  if (scale.is_hounsfield || found.pieces.empty()) return;
  result.warnings.push_back(
      fmt::format("its values are not Hounsfield units, so bone is taken to begin at {:.5g}; if the bones "
                  "come out too thick or "
                  "too thin, give --threshold",
                  scale.stored(found.scan.threshold) - kAirOffset));
}

}  // namespace

bool is_unnamed(const std::string& name) {
  constexpr std::string_view kStart = "bone_";
  return name.starts_with(kStart) && std::ranges::all_of(name.substr(kStart.size()), is_digit);
}

double volume_mm3(const Label& label, const Scan& ct) {
  return static_cast<double>(voxel_count(label)) * std::abs(determinant(ct.patient_from_voxel.linear));
}

Segmenter::Segmenter(std::shared_ptr<const Scan> ct, const SegmentationOptions& options,
                     std::vector<Label> given, const Job& job)
    : ct_(std::move(ct)), given_(std::move(given)) {
  ScanBones found = find_scan_bones(*ct_, options, job);
  for (int bone = 0; bone < found.bone_count; ++bone)
    bodies_.emplace(found.pieces[bone].voxels, std::move(found.bodies[bone]));
  found_ = std::make_shared<const ScanBones>(std::move(found));
}

const WorkingScan& Segmenter::scan() const {
  return found_->scan;
}

bool Segmenter::is_near_bone(const Vec3& point) const {
  return label_around(given_, *ct_, point, kMarrowRadius * scan().voxel_mm) != nullptr ||
         found_->voxel_near(inverse(ct_->patient_from_voxel * scan().ct_from_voxel) * point);
}

Segmentation Segmenter::segment(std::span<const Seed> seeds) {
  if (given_.empty()) return automatic(seeds);
  return corrected_labels(*ct_, *found_, given_, seeds,
                          [this](std::span<const Seed> others) { return automatic(others); });
}

Segmentation Segmenter::automatic(std::span<const Seed> seeds) {
  const ScanBones& found = *found_;
  const Affine patient_from_voxel = ct_->patient_from_voxel * found.scan.ct_from_voxel;
  std::vector<NamedVoxels> bones;
  const auto named = [&](const std::string& name) {
    return std::ranges::find(bones, name, &NamedVoxels::name);
  };
  std::vector<Source> sources;
  for (const Seed& seed : seeds) {
    const std::optional<int> voxel = found.voxel_near(inverse(patient_from_voxel) * seed.point);
    if (!voxel) continue;
    if (named(seed.name) == bones.end()) bones.push_back({seed.name});
    sources.push_back({found.inwards(*voxel), static_cast<int>(named(seed.name) - bones.begin())});
  }

  Segmentation result;
  warn_of_scan(found, result);
  int next_number = found.bone_count;
  int left_out = 0;
  for (Part& part : seeded_parts(found, sources, static_cast<int>(named("") - bones.begin()))) {
    if (part.owner >= 0) {
      std::vector<int>& voxels = bones[part.owner].voxels;
      const auto added = voxels.insert(voxels.end(), part.voxels.begin(), part.voxels.end());
      std::ranges::inplace_merge(voxels, added);
      continue;
    }
    if (std::ssize(bones) >= kMaxBones) {
      ++left_out;
      continue;
    }
    std::string name = fmt::format("bone_{}", part.piece >= 0 ? part.piece + 1 : ++next_number);
    while (named(name) != bones.end()) name = fmt::format("bone_{}", ++next_number);
    result.anchors.emplace(name, patient_from_voxel * position(found.piece_at.place(part.middle)));
    bones.push_back({name, std::move(part.voxels)});
  }
  if (left_out > 0) {
    result.warnings.push_back(
        fmt::format("{} small pieces are left out, since a trial holds {} bones; if the bones fall apart, "
                    "give a larger --detail",
                    left_out, kMaxBones));
  }
  if (named("") != bones.end()) bones.erase(named(""));

  take_bodies(found,
              recall(bodies_, bones,
                     [&](const auto& voxels) { return filled_body(found.scan, found.tissue, voxels); }),
              bones);
  const std::vector<VoxelRuns> runs = recall(runs_, bones, [&](const auto& voxels) {
    return std::make_shared<const std::vector<VoxelRun>>(runs_in_ct(found.scan, ct_->size, voxels));
  });
  for (std::size_t bone = 0; bone < bones.size(); ++bone) {
    if (!runs[bone]->empty()) {
      result.labels.push_back({bones[bone].name, runs[bone]});
      warn_of_metal(found.scan, bones[bone], result);
    } else if (!result.anchors.contains(bones[bone].name)) {
      result.warnings.push_back(fmt::format("the seeds of {} get no bone; move them away from other seeds",
                                            excerpt(bones[bone].name)));
    }
  }
  return result;
}

}  // namespace bonetrack
