#include "libtracker/workflows/bone_succession.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <regex>
#include <set>

#include "libtracker/base/error.h"
#include "libtracker/platform/paths.h"
#include "libtracker/scene/label_map.h"
#include "libtracker/workflows/bone_loader.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;
using Segments = std::vector<BoneSource>;

/// Segments with a lower Dice coefficient only touch.
constexpr double kLeastDice = 0.1;
constexpr std::size_t kMostSamples = 4096;
constexpr std::size_t kMostNamesShown = 8;

/// Such as a program gives by counting, so that the next map may give it to another bone.
bool is_counted_name(const std::string& name) {
  static const std::regex counted("(.*label|bone_|segment[_ ]?)[0-9_]+", std::regex::icase);
  return name.size() < 200 && std::regex_match(name, counted);
}

bool has_same_value(const BoneSource& a, const BoneSource& b) {
  return a.label->value == b.label->value && a.label->layer == b.label->layer;
}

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

/// By new segment, and then by old one. The maps may have other grids, and only one is in memory at a time.
std::vector<std::vector<double>> dice_between(const Segments& fresh, const Segments& old, const Job& job) {
  const Scan ct = read_ct(fresh.front(), 0, {.stop = job.stop});
  fs::path file;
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

bool are_of_one_file(const Segments& segments) {
  return std::ranges::all_of(segments, [&](const BoneSource& one) {
    return is_same_file(one.label->file, segments.front().label->file);
  });
}

/// All segments of the map that `chosen` are cut from, with the map's names. Empty if that is gone or has
/// been written over, or if they are of several maps.
Segments earlier_segments(const Segments& chosen, const Segments& fresh, const fs::path& labels) {
  const fs::path& first = chosen.front().label->file;
  const bool is_of_masks =
      (is_folder(labels) && is_present(labels / first.filename())) || !are_of_one_file(chosen);
  const fs::path map = is_of_masks ? first.parent_path() : first;
  if (is_same_file(map, labels)) return {};
  try {
    Segments all = bones_from_labels(fresh.front(), map);
    const auto is_there = [&](const BoneSource& bone) {
      return std::ranges::any_of(all, std::bind_front(is_same_segment, std::cref(bone)));
    };
    return std::ranges::all_of(chosen, is_there) ? all : Segments{};
  } catch (const InputError&) {
    return {};
  }
}

/// Not if the user has given that name to another segment.
bool tells_by_name(const BoneSource& fresh, const BoneSource& old, const Segments& chosen) {
  return fresh.name == old.name && !is_counted_name(old.name) &&
         std::ranges::none_of(chosen, [&](const BoneSource& bone) {
           return bone.name == old.name && !is_same_segment(bone, old);
         });
}

/// For each new segment its index among the old. Without `dice`, values count in place of voxels.
BoneOrigins matched(const Segments& fresh, const Segments& old, const Segments& chosen,
                    const std::vector<std::vector<double>>& dice) {
  constexpr double kByName = 2;
  const bool is_map_for_map = are_of_one_file(fresh) && are_of_one_file(old);
  std::multimap<double, std::pair<std::size_t, int>, std::greater<>> pairs;
  for (std::size_t is = 0; is < fresh.size(); ++is) {
    for (int was = 0; was < std::ssize(old); ++was) {
      const bool has_its_place =
          is_map_for_map ? has_same_value(fresh[is], old[was]) : is_same_segment(fresh[is], old[was]);
      double fit = dice.empty() ? (has_its_place ? 1 : 0) : dice[is][was];
      if (tells_by_name(fresh[is], old[was], chosen)) fit = kByName;
      if (fit >= kLeastDice) pairs.emplace(fit, std::pair(is, was));
    }
  }
  BoneOrigins origins(fresh.size());
  for (const auto& [fit, pair] : pairs) {
    if (!origins[pair.first] && std::ranges::count(origins, pair.second) == 0)
      origins[pair.first] = pair.second;
  }
  return origins;
}

void warn_of_left_out(std::vector<std::string> names, const CorrectedMap& map, const Job& job) {
  if (names.empty()) return;
  if (names.size() > kMostNamesShown) {
    names[kMostNamesShown - 1] = fmt::format("and {} more", names.size() - kMostNamesShown + 1);
    names.resize(kMostNamesShown);
  }
  job.warn(fmt::format("{}: the subject still leaves out {}; to take every segment, give the --ct too",
                       map.labels.string(), fmt::join(names, ", ")));
}

/// What each segment of the new map was.
class Succession {
 public:
  Succession(const Segments& chosen, const Segments& fresh, const fs::path& labels, const Job& job)
      : earlier_(earlier_segments(chosen, fresh, labels)), has_old_map_(!earlier_.empty()) {
    if (!has_old_map_) earlier_ = chosen;
    const bool has_several_maps =
        !are_of_one_file(chosen) &&
        std::ranges::all_of(chosen, [](const BoneSource& bone) { return is_present(bone.label->file); });
    if (has_old_map_ || has_several_maps) dice_ = dice_between(fresh, earlier_, job);
    origins_ = matched(fresh, earlier_, chosen, dice_);
  }

  /// Null for one that is new, or that cannot be told from one that was left out.
  [[nodiscard]] const BoneSource* earlier(std::size_t segment) const {
    return origins_[segment] ? &earlier_[*origins_[segment]] : nullptr;
  }
  [[nodiscard]] bool has_old_map() const { return has_old_map_; }
  [[nodiscard]] bool has_moved(std::size_t segment) const {
    return !dice_.empty() && dice_[segment][*origins_[segment]] < kLeastDice;
  }

 private:
  Segments earlier_;
  bool has_old_map_;
  std::vector<std::vector<double>> dice_;
  BoneOrigins origins_;
};

/// A new bone with the name of an old one would get its poses.
void name_apart(const Segments& old, const BoneOrigins& origins, Segments& bones) {
  std::set<std::string> taken;
  for (const BoneSource& bone : old) taken.insert(bone.name);
  for (std::size_t index = 0; index < bones.size(); ++index) {
    while (!origins[index] && !taken.insert(bones[index].name).second) bones[index].name += "_new";
  }
}

}  // namespace

BoneOrigins follow_label_map(const std::vector<BoneSource>& old, const CorrectedMap& map,
                             std::vector<BoneSource>& bones, const Job& job) {
  const auto is_cut = [&](const BoneSource& bone) { return bone.label && is_same_file(bone.file, map.ct); };
  Segments fresh;
  Segments others;
  std::ranges::partition_copy(bones, std::back_inserter(fresh), std::back_inserter(others), is_cut);
  Segments chosen;
  std::ranges::copy_if(old, std::back_inserter(chosen), is_cut);
  if (chosen.empty() || fresh.empty()) return origins_of(bones, old);

  const Succession succession(chosen, fresh, map.labels, job);
  BoneOrigins origins = origins_of(others, old);
  bones = std::move(others);
  std::vector<std::string> left_out;
  for (std::size_t segment = 0; segment < fresh.size(); ++segment) {
    BoneSource& bone = fresh[segment];
    const BoneSource* was = succession.earlier(segment);
    // A mesh, say, may have taken the place of its segment, which now takes it back.
    const auto own = std::ranges::find_if(old, [&](const BoneSource& one) {
      return (was != nullptr && is_same_segment(one, *was)) || (!is_cut(one) && one.name == bone.name);
    });
    std::optional<int> origin;
    if (own != old.end()) origin = static_cast<int>(own - old.begin());
    if (origin && std::ranges::count(origins, origin) > 0) origin.reset();
    if (!origin && !map.takes_all && (was != nullptr || !succession.has_old_map())) {
      left_out.push_back(bone.name);
      continue;
    }
    if (origin && was != nullptr) {
      if (bone.name == was->name || is_counted_name(bone.name) || !succession.has_old_map())
        bone.name = own->name;
      if (succession.has_moved(segment))
        job.warn(
            fmt::format("{} lies elsewhere in {} than it did; check its name, and state its coordinate "
                        "system and its arrangement again",
                        bone.name, map.labels.string()));
    }
    bones.push_back(std::move(bone));
    origins.push_back(origin);
  }
  warn_of_left_out(left_out, map, job);
  name_apart(old, origins, bones);
  return origins;
}

std::vector<Successor> follow_into_picked(const std::vector<BoneSource>& old, const fs::path& labels,
                                          const std::vector<BoneSource>& picked, const Job& job) {
  BoneSource ct = picked.front();
  if (!ct.voxel_size) {
    ct.voxel_size = old.front().voxel_size;
    ct.flip = old.front().flip;
  }
  if (ct.series.empty()) ct.series = old.front().series;
  Segments all = bones_from_labels(ct, labels);
  const BoneOrigins origins = follow_label_map(old, {ct.file, labels, true}, all, job);
  std::vector<Successor> successors;
  for (const BoneSource& one : picked) {
    const auto own = std::ranges::find_if(all, std::bind_front(is_same_segment, std::cref(one)));
    if (own == all.end()) throw InputError(labels, "it has changed meanwhile; choose it again");
    successors.push_back({*own, origins[own - all.begin()]});
  }
  return successors;
}

}  // namespace bonetrack
