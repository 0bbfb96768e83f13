#include "libtracker/segmentation/corrected_labels.h"

#include "libtracker/segmentation/bone_body.h"
#include "libtracker/segmentation/labels.h"
#include "libtracker/segmentation/scan_bones.h"
#include "libtracker/segmentation/seeded_growth.h"

namespace bonetrack {
namespace {

using Runs = std::vector<VoxelRun>;

template <class Visit>
void for_each_voxel_of(const Runs& runs, const Visit& visit) {
  for (const VoxelRun& run : runs) {
    for (int column = run.first; column < run.end; ++column) visit(VoxelIndex{column, run.row, run.page});
  }
}

Runs united(const Runs& one, const Runs& other) {
  Runs all;
  std::ranges::merge(one, other, std::back_inserter(all));
  Runs joined;
  for (const VoxelRun& run : all) {
    if (joined.empty() || joined.back().page != run.page || joined.back().row != run.row ||
        joined.back().end < run.first)
      joined.push_back(run);
    joined.back().end = std::max(joined.back().end, run.end);
  }
  return joined;
}

void add_label(std::vector<Label>& labels, Label label) {
  if (label.name.empty() || label.runs->empty()) return;
  const auto known = std::ranges::find(labels, label.name, &Label::name);
  if (known == labels.end()) {
    labels.push_back(std::move(label));
    return;
  }
  known->runs = std::make_shared<const Runs>(united(*known->runs, *label.runs));
}

/// By name. `seeds` are in the CT's voxel coordinates.
std::map<std::string, Runs> split(const Runs& runs, std::span<const Seed> seeds, const ScanBones& found) {
  const Grid<float>& grid = found.scan.values;
  const Affine voxel_from_ct = inverse(found.scan.ct_from_voxel);
  const auto working = [&](const Vec3& place) {
    VoxelIndex at = nearest_voxel(voxel_from_ct * place);
    for (int axis = 0; axis < 3; ++axis) at[axis] = std::clamp(at[axis], 1, grid.size[axis] - 2);
    return at;
  };
  // A voxel of a thick slice covers several of the working scan.
  Mask covered(grid.size);
  const Vec3 half{0.49, 0.49, 0.49};
  for (const VoxelRun& run : runs) {
    VoxelBlock block;
    block.include(working(position({run.first, run.row, run.page}) - half));
    block.include(working(position({run.end - 1, run.row, run.page}) + half));
    for_each_place(block, [&](const VoxelIndex& at) { covered[grid.index(at)] = 1; });
  }
  std::vector<int> voxels;
  for (int index = 0; index < grid.count(); ++index) {
    if (covered[index] != 0) voxels.push_back(index);
  }
  std::vector<Source> sources;
  for (const Seed& seed : seeds) {
    const Vec3 place = voxel_from_ct * seed.point;
    const auto distance = [&](int index) { return norm(position(grid.place(index)) - place); };
    sources.push_back({std::ranges::min(voxels, {}, distance), static_cast<int>(sources.size())});
  }
  const std::vector<int> owners = grow_from(sources, voxels, found.scan, found.tissue);
  std::map<std::string, Runs> parts;
  for_each_voxel_of(runs, [&](const VoxelIndex& at) {
    const VoxelIndex place = working(position(at));
    const int owner = owners[std::ranges::lower_bound(voxels, grid.index(place)) - voxels.begin()];
    // An island that no path reaches goes to the nearest seed.
    const auto distance = [&](const Seed& seed) {
      return norm(voxel_from_ct * seed.point - position(place));
    };
    append_voxel(parts[(owner >= 0 ? seeds[owner] : *std::ranges::min_element(seeds, {}, distance)).name],
                 at);
  });
  return parts;
}

}  // namespace

const Label* label_around(std::span<const Label> labels, const Scan& ct, const Vec3& point, double reach_mm) {
  const VoxelIndex at = nearest_voxel(inverse(ct.patient_from_voxel) * point);
  if (const Label* own = label_at(labels, at)) return own;
  std::map<const Label*, int> met;
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    const Label* first = nullptr;
    const double steps = reach_mm / norm(ct.patient_from_voxel.linear.column(axis));
    for (VoxelIndex next = at; first == nullptr && std::abs(next[axis] - at[axis]) < steps;) {
      next[axis] += side % 2 * 2 - 1;
      first = label_at(labels, next);
    }
    if (first != nullptr && ++met[first] == 4) return first;
  }
  return nullptr;
}

std::vector<Label> labels_on_ct(const Scan& ct, const Scan& map, std::span<const Segment> segments) {
  std::vector<Label> labels;
  for (int layer = 0; layer < map.layers; ++layer) {
    std::vector<Segment> own;
    std::ranges::copy_if(segments, std::back_inserter(own),
                         [&](const Segment& one) { return one.layer == layer; });
    if (own.empty()) continue;
    const std::vector<std::uint16_t> numbers = segment_numbers(ct, map, own);
    std::vector<Runs> runs(own.size());
    std::size_t index = 0;
    for_each_place({{}, ct.size}, [&](const VoxelIndex& at) {
      if (const int number = numbers[index++]; number > 0) append_voxel(runs[number - 1], at);
    });
    for (std::size_t at = 0; at < own.size(); ++at)
      add_label(labels, {own[at].name, std::make_shared<const Runs>(std::move(runs[at])), own[at].value});
  }
  return labels;
}

Segmentation corrected_labels(const Scan& ct, const ScanBones& found, std::span<const Label> given,
                              std::span<const Seed> seeds,
                              const std::function<Segmentation(std::span<const Seed>)>& automatic) {
  std::map<const Label*, std::vector<Seed>> inside;
  for (const Seed& seed : seeds) {
    const Vec3 place = inverse(ct.patient_from_voxel) * seed.point;
    const Label* label = label_around(given, ct, seed.point, kMarrowRadius * found.scan.voxel_mm);
    inside[label].push_back({seed.name, label != nullptr ? place : seed.point});
  }
  Segmentation result;
  for (const Label& label : given) {
    const std::vector<Seed>& own = inside[&label];
    if (own.empty()) {
      result.anchors.emplace(label.name, ct.patient_from_voxel * inner_voxel(label, given));
      add_label(result.labels, label);
    } else if (std::ranges::count(own, own.front().name, &Seed::name) == std::ssize(own) ||
               found.pieces.empty()) {
      add_label(result.labels, {own.back().name, label.runs, label.value});
    } else {
      for (auto& [name, runs] : split(*label.runs, own, found))
        add_label(result.labels, {name, std::make_shared<const Runs>(std::move(runs)),
                                  name == label.name ? label.value : 0});
    }
  }
  std::vector<Seed>& outside = inside[nullptr];
  if (outside.empty()) return result;
  // Else a new bone would get the rim of a labelled one that it is joined to.
  for (const Label& label : given) {
    const Vec3 middle = inner_voxel(label, given);
    const Vec3 place = inverse(found.scan.ct_from_voxel) * middle;
    const std::optional<int> voxel = found.voxel_near(place);
    if (voxel && found.piece_at.place(*voxel) == nearest_voxel(place))
      outside.push_back({"", ct.patient_from_voxel * middle});
  }
  for (const Label& label : automatic(outside).labels) {
    if (std::ranges::count(outside, label.name, &Seed::name) == 0) continue;
    Runs free;
    for_each_voxel_of(*label.runs, [&](const VoxelIndex& at) {
      if (label_at(given, at) == nullptr) append_voxel(free, at);
    });
    add_label(result.labels, {label.name, std::make_shared<const Runs>(std::move(free))});
  }
  return result;
}

}  // namespace bonetrack
