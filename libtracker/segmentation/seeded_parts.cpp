#include "libtracker/segmentation/seeded_parts.h"

#include <set>

#include "libtracker/base/parallel.h"

namespace bonetrack {
namespace {

/// A piece that is bound less firmly is never gathered.
constexpr double kLeastBond = 0.3;
/// How far from a seed a process may end, and a like bone from its middle, in depths of the seeded piece.
constexpr double kProcessReach = 5.5;
constexpr double kBoneReach = 7;

/// Pieces that are shared out together.
struct Group {
  std::set<int> pieces{};
  std::vector<Source> sources{};
  std::set<int> doubted{};  ///< Those whose borders are drawn anew. Another one with seeds stays whole.
};

std::vector<int> voxels_of(const ScanBones& found, const std::set<int>& pieces) {
  std::vector<int> voxels;
  for (const int piece : pieces)
    voxels.insert(voxels.end(), found.pieces[piece].voxels.begin(), found.pieces[piece].voxels.end());
  std::ranges::sort(voxels);
  return voxels;
}

bool has_one_owner(std::span<const Source> sources) {
  return std::ranges::count(sources, sources.front().owner, &Source::owner) == std::ssize(sources);
}

/// Its volume over the faces of its surface: 0.22 times the radius for a ball, and a third of a plate.
double thickness_of(const ScanBones& found, int piece) {
  const std::vector<int>& voxels = found.pieces[piece].voxels;
  double faces = 0;
  for (const int index : voxels) {
    for (const int stride : found.piece_at.strides())
      faces += found.piece_at[index + stride] != piece ? 2 : 0;
  }
  return static_cast<double>(voxels.size()) / faces;
}

using SeedsByPiece = std::map<int, std::vector<Source>>;

/// Gathers the pieces around one that has seeds.
class Gathering {
 public:
  /// `next_owner` counts the bones that are found to have no seed.
  Gathering(const ScanBones& found, const SeedsByPiece& seeds, int start, int& next_owner)
      : found_(&found), seeds_(&seeds), depth_(found.pieces[start].depth), group_{{start}, seeds.at(start)} {
    if (!has_one_owner(group_.sources)) {
      for (const int middle :
           bones_like(group_.sources, found.pieces[start].voxels, found.scan, found.tissue))
        group_.sources.push_back({middle, next_owner++});
      // Where several joints do not show, as in a spine, the borders with the like bones around are not
      // trusted either.
      std::set<int> owners;
      for (const Source& source : group_.sources) owners.insert(source.owner);
      if (owners.size() > 2) spread([&](int piece, double) { return take_if_alike(piece, next_owner); });
      group_.doubted = group_.pieces;
    }
    spread([&](int piece, double bond) { return !seeds.contains(piece) && is_process(piece, bond); });
  }

  [[nodiscard]] const Group& group() const { return group_; }

 private:
  template <class Takes>
  void spread(const Takes& takes) {
    for (std::vector open(group_.pieces.begin(), group_.pieces.end()); !open.empty();) {
      const Piece& piece = found_->pieces[open.back()];
      open.pop_back();
      for (const auto& [other, bond] : piece.bonds) {
        if (bond < kLeastBond || other >= found_->bone_count || group_.pieces.contains(other) ||
            !takes(other, bond))
          continue;
        group_.pieces.insert(other);
        open.push_back(other);
      }
    }
  }

  [[nodiscard]] bool ends_near(int piece, std::span<const Source> sources, double reach) const {
    const Grid<std::int32_t>& grid = found_->piece_at;
    return std::ranges::all_of(found_->pieces[piece].voxels, [&](int index) {
      return std::ranges::any_of(sources, [&, place = position(grid.place(index))](const Source& source) {
        return norm(place - position(grid.place(source.voxel))) < reach * depth_;
      });
    });
  }

  bool take_if_alike(int piece, int& next_owner) {
    const Piece& other = found_->pieces[piece];
    if (std::min(other.depth, depth_) < 0.75 * std::max(other.depth, depth_)) return false;
    const std::vector<Source> sources =
        seeds_->contains(piece) ? seeds_->at(piece)
                                : std::vector{Source{found_->middle_of(other.voxels), next_owner}};
    if (!ends_near(piece, sources, kBoneReach)) return false;
    ++next_owner;
    group_.sources.insert(group_.sources.end(), sources.begin(), sources.end());
    return true;
  }

  [[nodiscard]] bool is_thin(int piece) const {
    const double thickness = thickness_of(*found_, piece);
    const bool is_branched =
        std::cbrt(static_cast<double>(found_->pieces[piece].voxels.size())) > 13 * thickness;
    return thickness <= (is_branched ? 0.2 * depth_ : std::min(1.6, 0.15 * depth_));
  }

  /// A rib is as thin as an arch, but long, and its head hangs on the rest of it more firmly than on the
  /// spine.
  [[nodiscard]] bool is_process(int piece, double bond) const {
    return is_thin(piece) && ends_near(piece, group_.sources, kProcessReach) &&
           std::ranges::none_of(found_->pieces[piece].bonds, [&](const auto& other) {
             return other.second > bond && !seeds_->contains(other.first) && is_thin(other.first) &&
                    !ends_near(other.first, group_.sources, kProcessReach);
           });
  }

  const ScanBones* found_;
  const SeedsByPiece* seeds_;
  double depth_;
  Group group_;
};

/// Groups that would take the same piece become one. Owners from `next_owner` on are bones with no seed.
std::vector<Group> groups_of(const ScanBones& found, std::span<const Source> seeds, int dropped,
                             int next_owner) {
  SeedsByPiece seeded;
  for (const Source& seed : seeds) seeded[found.piece_at[seed.voxel]].push_back(seed);
  std::vector<Group> groups;
  for (const auto& entry : seeded) {
    const bool is_dropped = has_one_owner(entry.second) && entry.second.front().owner == dropped;
    Group group = is_dropped ? Group{{entry.first}, entry.second}
                             : Gathering(found, seeded, entry.first, next_owner).group();
    std::vector<Group> apart;
    for (Group& other : groups) {
      if (std::ranges::find_first_of(other.pieces, group.pieces) == other.pieces.end()) {
        apart.push_back(std::move(other));
        continue;
      }
      group.pieces.merge(other.pieces);
      group.doubted.merge(other.doubted);
      group.sources.insert(group.sources.end(), other.sources.begin(), other.sources.end());
    }
    groups = std::move(apart);
    groups.push_back(std::move(group));
  }
  return groups;
}

/// Two bones never meet without cartilage or a disc, though thick slices blur that into weak bone. So what is
/// dim beside the border of two owners loses its owner.
void open_joints(const ScanBones& found, const std::vector<int>& voxels, std::vector<int>& owners) {
  constexpr int kNone = -1;
  constexpr int kOpened = -2;
  constexpr int kLayers = 2;
  const float dim = found.scan.threshold + 120;
  Grid<std::int16_t> grid(found.piece_at.size, kNone);
  for (int layer = 0; layer < kLayers; ++layer) {
    for (std::size_t at = 0; at < voxels.size(); ++at)
      grid[voxels[at]] = static_cast<std::int16_t>(owners[at]);
    for (std::size_t at = 0; at < voxels.size(); ++at) {
      const auto is_other = [&](int index) { return grid[index] != kNone && grid[index] != owners[at]; };
      const auto meets = [&](int stride) {
        return is_other(voxels[at] - stride) || is_other(voxels[at] + stride);
      };
      if (found.scan.values[voxels[at]] < dim && std::ranges::any_of(grid.strides(), meets))
        owners[at] = kOpened;
    }
  }
}

std::vector<Part> share_out(const ScanBones& found, const Group& group, int first_free) {
  std::vector<int> voxels = voxels_of(found, group.pieces);
  if (has_one_owner(group.sources)) return {{std::move(voxels), group.sources.front().owner}};
  std::vector<int> owners = grow_from(group.sources, voxels, found.scan, found.tissue);
  open_joints(found, voxels, owners);
  std::map<int, Part> by_owner;
  for (const Source& source : group.sources)
    by_owner[source.owner] =
        source.owner < first_free ? Part{.owner = source.owner} : Part{.middle = source.voxel};
  std::map<int, int> whole;
  for (const Source& source : group.sources) {
    if (!group.doubted.contains(found.piece_at[source.voxel]))
      whole[found.piece_at[source.voxel]] = source.owner;
  }
  for (std::size_t at = 0; at < voxels.size(); ++at) {
    const auto kept = whole.find(found.piece_at[voxels[at]]);
    if (const int owner = kept != whole.end() ? kept->second : owners[at]; owner >= 0)
      by_owner[owner].voxels.push_back(voxels[at]);
  }
  std::vector<Part> parts;
  for (auto& entry : by_owner) {
    if (!entry.second.voxels.empty()) parts.push_back(std::move(entry.second));
  }
  return parts;
}

}  // namespace

std::vector<Part> seeded_parts(const ScanBones& found, std::span<const Source> seeds, int dropped) {
  const int first_free = seeds.empty() ? 0 : std::ranges::max(seeds, {}, &Source::owner).owner + 1;
  const std::vector<Group> groups = groups_of(found, seeds, dropped, first_free);
  std::vector<std::vector<Part>> shares(groups.size());
  parallel_for(static_cast<int>(groups.size()),
               [&](int group) { shares[group] = share_out(found, groups[group], first_free); });
  std::vector<Part> parts;
  for (int piece = 0; piece < found.bone_count; ++piece) {
    const std::vector<int>& voxels = found.pieces[piece].voxels;
    if (std::ranges::none_of(groups, [&](const Group& group) { return group.pieces.contains(piece); }))
      parts.push_back({.voxels = voxels, .piece = piece, .middle = found.middle_of(voxels)});
  }
  for (std::vector<Part>& share : shares) std::ranges::move(share, std::back_inserter(parts));
  return parts;
}

}  // namespace bonetrack
