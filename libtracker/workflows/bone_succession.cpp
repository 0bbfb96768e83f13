#include "libtracker/workflows/bone_succession.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <regex>
#include <set>

#include "libtracker/base/error.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/bone_loader.h"
#include "libtracker/workflows/file_stamps.h"
#include "libtracker/workflows/segment_overlap.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;
using Segments = std::vector<BoneSource>;
using Dice = std::vector<std::vector<double>>;

/// Segments with a lower Dice coefficient only touch.
constexpr double kLeastDice = 0.1;
/// With a lower one, axes that were made from a segment's shape are a millimetre or more off.
constexpr double kDiceOfOneShape = 0.95;
constexpr std::size_t kMostNamesShown = 8;

/// Such as a program gives by counting, so that the next map may give it to another bone.
bool is_counted_name(const std::string& name) {
  static const std::regex counted("(.*label|bone_|segment[_ ]?)[0-9_]+", std::regex::icase);
  return name.size() < 200 && std::regex_match(name, counted);
}

bool has_same_value(const BoneSource& a, const BoneSource& b) {
  return a.label->value == b.label->value && a.label->layer == b.label->layer;
}

bool are_of_one_file(const Segments& segments) {
  return std::ranges::all_of(segments, [&](const BoneSource& one) {
    return is_same_file(one.label->file, segments.front().label->file);
  });
}

bool are_of_one_map(const BoneSource& a, const BoneSource& b) {
  return a.label->file == b.label->file || is_same_file(a.label->file, b.label->file);
}

/// Whether their maps are still as they were. One with no stamp is taken to be, unless `others` come from it.
bool are_intact(const Segments& segments, const Segments& others) {
  std::map<fs::path, std::string> stamps;
  return std::ranges::all_of(segments, [&](const BoneSource& one) {
    const auto& [file, value, layer, stamp] = *one.label;
    if (!is_present(file)) return false;
    if (stamp.empty()) return std::ranges::none_of(others, std::bind_front(are_of_one_map, std::cref(one)));
    if (!stamps.contains(file)) stamps[file] = stamp_of_path(file, kVolumeBytes);
    return stamps.at(file) == stamp;
  });
}

bool is_alone_in_its_file(const BoneSource& segment, const Segments& all) {
  return std::ranges::count_if(all, std::bind_front(are_of_one_map, std::cref(segment))) == 1;
}

/// All segments of the map or the masks that `chosen` are cut from, with their names there. Empty if that is
/// gone or has been written over, or if they are of several maps.
Segments earlier_segments(const Segments& chosen, const Segments& fresh, const fs::path& labels) {
  const fs::path& first = chosen.front().label->file;
  const bool is_of_masks =
      (is_folder(labels) && is_present(labels / first.filename())) || !are_of_one_file(chosen);
  const fs::path map = is_of_masks ? first.parent_path() : first;
  if (!are_intact(chosen, fresh)) return {};
  try {
    const Segments found = bones_from_labels(fresh.front(), map);
    Segments all;
    std::ranges::copy_if(found, std::back_inserter(all), [&](const BoneSource& one) {
      return !is_of_masks || (is_alone_in_its_file(one, found) && !is_same_file(one.label->file, labels));
    });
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

/// For each new segment its index among the old. Poses belong to voxels, so a name only settles what these
/// leave open. Without `dice`, a segment that has no name is known by its value.
BoneOrigins matched(const Segments& fresh, const Segments& old, const Segments& chosen, const Dice& dice,
                    bool keeps_values) {
  const bool is_map_for_map = are_of_one_file(fresh) && are_of_one_file(old);
  std::multimap<double, std::pair<std::size_t, int>, std::greater<>> pairs;
  for (std::size_t is = 0; is < fresh.size(); ++is) {
    for (int was = 0; was < std::ssize(old); ++was) {
      const bool has_its_value =
          is_map_for_map
              ? has_same_value(fresh[is], old[was]) && (keeps_values || is_counted_name(fresh[is].name))
              : is_same_segment(fresh[is], old[was]) && is_alone_in_its_file(fresh[is], fresh);
      const double overlap = dice.empty() ? (has_its_value ? 1 : 0) : dice[is][was];
      const bool has_its_name = tells_by_name(fresh[is], old[was], chosen);
      if (has_its_name)
        pairs.emplace(dice.empty() || overlap >= kLeastDice ? 2 : 0, std::pair(is, was));
      else if (overlap >= kLeastDice)
        pairs.emplace(overlap, std::pair(is, was));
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
  /// `all_earlier` are as `earlier_segments` gives them.
  Succession(const Segments& chosen, Segments all_earlier, const Segments& fresh, bool keeps_values,
             const Job& job)
      : earlier_(std::move(all_earlier)), has_old_map_(!earlier_.empty()) {
    if (!has_old_map_) earlier_ = chosen;
    if (are_intact(chosen, fresh) && are_intact(fresh, {})) dice_ = dice_between(fresh, earlier_, job);
    origins_ = matched(fresh, earlier_, chosen, dice_, keeps_values);
  }

  [[nodiscard]] const BoneOrigins& origins() const { return origins_; }
  /// Null for one that is new, or that cannot be told from one that was left out.
  [[nodiscard]] const BoneSource* earlier(std::size_t segment) const {
    return origins_[segment] ? &earlier_[*origins_[segment]] : nullptr;
  }
  [[nodiscard]] bool has_old_map() const { return has_old_map_; }
  [[nodiscard]] bool knows_voxels() const { return !dice_.empty(); }

  /// `own` is the bone that `segment` was, and `name` what it is called now.
  void warn_of_change(std::size_t segment, const BoneSource& own, const std::string& name,
                      const fs::path& labels, const Job& job) const {
    const double dice = knows_voxels() ? dice_[segment][origins_[segment].value()] : 0;
    if (knows_voxels() && dice < kLeastDice) {
      job.warn(
          fmt::format("{} lies elsewhere in {} than it did; check its name, and state its coordinate "
                      "system and its arrangement again",
                      name, labels.string()));
    } else if (own.coordinate_system && dice < kDiceOfOneShape) {
      job.warn(
          fmt::format("{} {} in {}, and its coordinate system stays where it was; check that, or state it "
                      "again",
                      name, knows_voxels() ? "has another shape" : "may have changed", labels.string()));
    }
  }

 private:
  Segments earlier_;
  bool has_old_map_;
  Dice dice_;
  BoneOrigins origins_;
};

/// Takes out of `chosen`, and returns, the bones of each map that has no voxel or name in common with the
/// new.
Segments take_untouched(Segments& chosen, const Segments& fresh, const Job& job) {
  std::map<fs::path, Segments> by_map;
  for (const BoneSource& bone : chosen) by_map[bone.label->file].push_back(bone);
  Segments untouched;
  for (const auto& [file, own] : by_map) {
    if (!are_intact(own, fresh)) continue;
    const Succession succession(own, {}, fresh, false, job);
    if (std::ranges::any_of(succession.origins(), &std::optional<int>::has_value)) continue;
    untouched.insert(untouched.end(), own.begin(), own.end());
    std::erase_if(chosen, std::bind_front(are_of_one_map, std::cref(own.front())));
  }
  return untouched;
}

/// Without the old map, a segment with a bone's value and another name may be that bone or any other.
void refuse_renamed(const Segments& chosen, const Segments& fresh, const BoneOrigins& origins,
                    const fs::path& labels) {
  for (int was = 0; was < std::ssize(chosen); ++was) {
    const auto heir = std::ranges::find_if(fresh, std::bind_front(has_same_value, std::cref(chosen[was])));
    if (std::ranges::count(origins, was) > 0 || heir == fresh.end() || origins[heir - fresh.begin()])
      continue;
    throw InputError(
        labels,
        fmt::format("it has no {0}, and the earlier map is gone or written over, so nothing says whether "
                    "its {1} is that bone; first give the bones this map's names with --names alone, or give "
                    "the --ct too to take its segments as new bones",
                    chosen[was].name, heir->name));
  }
}

/// A new bone with the name of an old one would get its poses.
void name_apart(const Segments& old, const BoneOrigins& origins, Segments& bones) {
  std::set<std::string> taken;
  for (const BoneSource& bone : old) taken.insert(bone.name);
  for (std::size_t index = 0; index < bones.size(); ++index) {
    while (!origins[index] && !taken.insert(bones[index].name).second) bones[index].name += "_new";
  }
}

}  // namespace

BoneOrigins trace_bones(const std::vector<BoneSource>& bones, const std::vector<BoneSource>& earlier,
                        const Job& job) {
  BoneOrigins origins = origins_of(bones, earlier);
  // Those of a CT that have no equal in the other list.
  const auto recut = [](const Segments& own, const Segments& other, const fs::path& ct) {
    std::pair<Segments, std::vector<int>> some;
    for (int bone = 0; bone < std::ssize(own); ++bone) {
      if (!own[bone].label || !is_same_file(own[bone].file, ct) ||
          std::ranges::any_of(other, std::bind_front(has_same_voxels, std::cref(own[bone]))))
        continue;
      some.first.push_back(own[bone]);
      some.second.push_back(bone);
    }
    return some;
  };
  std::set<fs::path> cts;
  for (const BoneSource& bone : bones) cts.insert(bone.file);
  for (const fs::path& ct : cts) {
    const auto [fresh, fresh_places] = recut(bones, earlier, ct);
    const auto [old, old_places] = recut(earlier, bones, ct);
    if (fresh.empty() || old.empty()) continue;
    const Succession succession(old, {}, fresh, false, job);
    for (std::optional<int>& origin : origins) {
      if (std::ranges::count(old_places, origin) > 0) origin.reset();
    }
    for (std::size_t segment = 0; segment < fresh.size(); ++segment) {
      const std::optional<int> was = succession.origins()[segment];
      if (!was) continue;
      origins[fresh_places[segment]] = old_places[*was];
      succession.warn_of_change(segment, old[*was], fresh[segment].name, fresh[segment].label->file, job);
    }
  }
  return origins;
}

BoneOrigins follow_label_map(const std::vector<BoneSource>& old, const CorrectedMap& map,
                             std::vector<BoneSource>& bones, const Job& job) {
  const auto is_cut = [&](const BoneSource& bone) { return bone.label && is_same_file(bone.file, map.ct); };
  Segments fresh;
  Segments others;
  std::ranges::partition_copy(bones, std::back_inserter(fresh), std::back_inserter(others), is_cut);
  Segments chosen;
  std::ranges::copy_if(old, std::back_inserter(chosen), is_cut);
  if (chosen.empty() || fresh.empty()) return origins_of(bones, old);
  if (map.spares_other_maps && !is_folder(map.labels))
    std::ranges::move(take_untouched(chosen, fresh, job), std::back_inserter(others));

  const Succession succession(chosen,
                              chosen.empty() ? Segments{} : earlier_segments(chosen, fresh, map.labels),
                              fresh, map.keeps_values, job);
  if (!succession.knows_voxels() && !map.takes_all && are_of_one_file(chosen) && are_of_one_file(fresh))
    refuse_renamed(chosen, fresh, succession.origins(), map.labels);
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
    if (!origin && !map.takes_all && (was != nullptr || !(succession.has_old_map() || chosen.empty()))) {
      left_out.push_back(bone.name);
      continue;
    }
    if (origin && was != nullptr) {
      if (bone.name == was->name || is_counted_name(bone.name) || !succession.has_old_map())
        bone.name = own->name;
      succession.warn_of_change(segment, *own, bone.name, map.labels, job);
    }
    bones.push_back(std::move(bone));
    origins.push_back(origin);
  }
  warn_of_left_out(left_out, map, job);
  name_apart(old, origins, bones);
  return origins;
}

Successors follow_into_picked(const std::vector<BoneSource>& old, const fs::path& labels,
                              const std::vector<BoneSource>& picked, bool keeps_values, const Job& job) {
  BoneSource ct = picked.front();
  if (!ct.voxel_size) {
    ct.voxel_size = old.front().voxel_size;
    ct.flip = old.front().flip;
  }
  if (ct.series.empty()) ct.series = old.front().series;
  Segments all = bones_from_labels(ct, labels);
  const BoneOrigins origins = follow_label_map(
      old, {.ct = ct.file, .labels = labels, .takes_all = true, .keeps_values = keeps_values}, all, job);
  Successors successors;
  for (const BoneSource& one : picked) {
    const auto own = std::ranges::find_if(all, std::bind_front(is_same_segment, std::cref(one)));
    if (own == all.end()) throw InputError(labels, "it has changed meanwhile; choose it again");
    successors.bones.push_back(*own);
    successors.origins.push_back(origins[own - all.begin()]);
  }
  for (int bone = 0; bone < std::ssize(old); ++bone) {
    if (std::ranges::count(origins, bone) == 0) successors.gone.push_back(bone);
  }
  return successors;
}

fs::path label_map_of(const std::vector<BoneSource>& bones) {
  const auto company = [&](const BoneSource& bone) {
    return std::ranges::count_if(bones, std::bind_front(are_of_one_map, std::cref(bone)));
  };
  const BoneSource& leader = *std::ranges::max_element(bones, {}, company);
  const fs::path folder = leader.label->file.parent_path();
  const bool are_masks =
      bones.size() > 1 && company(leader) == 1 && std::ranges::all_of(bones, [&](const BoneSource& bone) {
        return bone.label->file.parent_path() == folder;
      });
  return are_masks ? folder : leader.label->file;
}

}  // namespace bonetrack
