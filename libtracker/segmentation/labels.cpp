#include "libtracker/segmentation/labels.h"

#include <algorithm>

#include "libtracker/mesh/bounding_box.h"

namespace bonetrack {
namespace {

using Index = std::array<int, 3>;

constexpr std::size_t kValues = 65536;

Vec3 position(const Index& index) {
  return {1.0 * index[0], 1.0 * index[1], 1.0 * index[2]};
}

template <typename Visit>
void for_each_voxel(const Index& size, const Visit& visit) {
  for (int page = 0; page < size[2]; ++page) {
    for (int row = 0; row < size[1]; ++row) {
      for (int column = 0; column < size[0]; ++column) visit(Index{column, row, page});
    }
  }
}

int nearest_label(const Scan& labels, const Vec3& voxel, int layer) {
  Index index{};
  for (int axis = 0; axis < 3; ++axis) {
    const double nearest = std::floor(voxel[axis] + 0.5);
    if (nearest < 0 || nearest >= labels.size[axis]) return 0;
    index[axis] = static_cast<int>(nearest);
  }
  return labels.at(index[0], index[1], index[2], layer);
}

std::array<Vec3, 8> corners_of(const Index& size, const Affine& patient_from_voxel) {
  std::array<Vec3, 8> corners;
  for (int corner = 0; corner < 8; ++corner) {
    corners[corner] =
        patient_from_voxel *
        position({corner % 2 * (size[0] - 1), corner / 2 % 2 * (size[1] - 1), corner / 4 * (size[2] - 1)});
  }
  return corners;
}

/// Within less than the half voxel at which another would be the nearest.
bool is_same_voxel(const Scan& ct, const Vec3& a, const Vec3& b) {
  return norm(inverse(ct.patient_from_voxel.linear) * (a - b)) < 0.4;
}

}  // namespace

bool share_grid(const Scan& ct, const Scan& labels) {
  const auto same = [&](const Vec3& a, const Vec3& b) { return is_same_voxel(ct, a, b); };
  for (const auto& of_ct : {std::optional(ct.patient_from_voxel), ct.other_patient_from_voxel}) {
    for (const auto& of_labels :
         {std::optional(labels.patient_from_voxel), labels.other_patient_from_voxel}) {
      if (ct.size == labels.size && of_ct && of_labels &&
          std::ranges::equal(corners_of(ct.size, *of_ct), corners_of(ct.size, *of_labels), same))
        return true;
    }
  }
  return false;
}

bool cover_same_box(const Scan& ct, const Scan& labels) {
  return std::ranges::is_permutation(corners_of(ct.size, ct.patient_from_voxel),
                                     corners_of(labels.size, labels.patient_from_voxel),
                                     [&](const Vec3& a, const Vec3& b) { return is_same_voxel(ct, a, b); });
}

std::vector<Segment> find_segments(const Scan& labels) {
  std::vector<std::uint8_t> present(labels.layers * kValues);
  for (std::size_t index = 0; index < labels.values.size(); index += labels.layers) {
    for (int layer = 0; layer < labels.layers; ++layer)
      present[layer * kValues + labels.values[index + layer]] = 1;
  }
  std::vector<Segment> segments = labels.segments;
  std::erase_if(segments, [&](const Segment& segment) {
    return present[segment.layer * kValues + segment.value] == 0;
  });
  for (std::size_t index = 0; labels.segments.empty() && index < present.size(); ++index) {
    if (present[index] == 0 || index % kValues == 0) continue;
    Segment segment{.value = static_cast<int>(index % kValues), .layer = static_cast<int>(index / kValues)};
    if (labels.value_names.contains(segment.value)) segment.name = labels.value_names.at(segment.value);
    segments.push_back(std::move(segment));
  }
  return segments;
}

std::vector<std::uint16_t> segment_numbers(const Scan& ct, const Scan& labels,
                                           const std::vector<Segment>& segments) {
  std::vector<std::uint16_t> numbers(labels.layers * kValues);
  for (std::size_t index = 0; index < segments.size(); ++index)
    numbers[segments[index].layer * kValues + segments[index].value] = static_cast<std::uint16_t>(index + 1);
  const Affine label_from_voxel = inverse(labels.patient_from_voxel) * ct.patient_from_voxel;
  std::vector<std::uint16_t> result;
  result.reserve(ct.values.size());
  for_each_voxel(ct.size, [&](const Index& at) {
    std::uint16_t number = 0;
    for (int layer = 0; layer < labels.layers; ++layer) {
      const int value = nearest_label(labels, label_from_voxel * position(at), layer);
      number = std::max(number, numbers[layer * kValues + value]);
    }
    result.push_back(number);
  });
  return result;
}

Volume cut_out(const Scan& ct, const Scan& labels, int value, int layer) {
  if (layer >= labels.layers) return {};
  const Affine ct_from_label = inverse(ct.patient_from_voxel) * labels.patient_from_voxel;
  BoundingBox box;
  for_each_voxel(labels.size, [&](const Index& at) {
    if (labels.at(at[0], at[1], at[2], layer) == value) box.include(ct_from_label * position(at));
  });
  Index first{};
  Volume volume{.full_scale = ct.full_scale};
  for (int axis = 0; axis < 3; ++axis) {
    // Half a label's voxel may reach this far, and one empty voxel is kept all round.
    const Vec3& row = ct_from_label.linear[axis];
    const double margin = 0.5 * (std::abs(row.x) + std::abs(row.y) + std::abs(row.z)) + 1;
    const double low = std::max(0.0, std::ceil(box.low[axis] - margin));
    const double high = std::min(ct.size[axis] - 1.0, std::floor(box.high[axis] + margin));
    if (low > high) return {};
    first[axis] = static_cast<int>(low);
    volume.size[axis] = static_cast<int>(high - low) + 1;
  }
  const Affine ct_from_voxel{.offset = position(first)};
  const Affine label_from_voxel = inverse(ct_from_label) * ct_from_voxel;
  volume.bone_from_voxel = ct.patient_from_voxel * ct_from_voxel;
  for_each_voxel(volume.size, [&](const Index& at) {
    const bool inside = nearest_label(labels, label_from_voxel * position(at), layer) == value;
    volume.voxels.push_back(inside ? ct.at(first[0] + at[0], first[1] + at[1], first[2] + at[2]) : 0);
  });
  return std::ranges::max(volume.voxels) > 0 ? volume : Volume{};
}

}  // namespace bonetrack
