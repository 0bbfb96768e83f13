#include "libtracker/segmentation/regions.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace bonetrack {
namespace {

/// The share of a region's section that must be bridged for it to merge.
constexpr double kLeastBridge = 0.11;
/// A long bone's section does not grow with its length.
constexpr double kGreatestVolume = 20'000;
/// A thin shaft is narrow beside its ends. It holds them together if this share of the border is bone, with
/// that area added which a few stray voxels could make.
constexpr double kSolidShare = 0.3;
constexpr double kStrayArea = 30;

}  // namespace

Regions::Regions(int count) : parents_(count), volumes_(count, 1), borders_(count) {
  std::iota(parents_.begin(), parents_.end(), 0);
}

void Regions::add_border(int one, int other, const Border& border) {
  borders_[other][one] = borders_[one][other] += border;
}

int Regions::root(int region) {
  while (parents_[region] != region) region = parents_[region] = parents_[parents_[region]];
  return region;
}

double Regions::bond(int one, int other) const {
  const auto [bridged, parted, whole] = borders_[one].at(other);
  const double width = std::cbrt(std::min({volumes_[one], volumes_[other], kGreatestVolume}));
  const double as_shaft = bridged / (whole + kStrayArea) / kSolidShare;
  return std::max(bridged * bridged / (bridged + parted + 1e-6) / (width * width) / kLeastBridge,
                  as_shaft >= 1 ? 1.0 : 0.0);
}

void Regions::merge_all() {
  for (int region = 0; region < std::ssize(parents_); ++region) {
    for (const auto& entry : borders_[region]) {
      if (region < entry.first) offer(region, entry.first);
    }
  }
  while (!offers_.empty()) {
    const auto [offered, one, other] = offers_.top();
    offers_.pop();
    if (parents_[one] != one || parents_[other] != other) continue;
    bond(one, other) < offered ? offer(one, other) : merge(one, other);
  }
}

void Regions::offer(int one, int other) {
  if (const double firmness = bond(one, other); firmness >= 1) offers_.emplace(firmness, one, other);
}

void Regions::merge(int kept, int gone) {
  if (borders_[kept].size() < borders_[gone].size()) std::swap(kept, gone);
  parents_[gone] = kept;
  volumes_[kept] += volumes_[gone];
  for (const auto& [neighbour, border] : std::exchange(borders_[gone], {})) {
    borders_[neighbour].erase(gone);
    if (neighbour == kept) continue;
    add_border(kept, neighbour, border);
    offer(kept, neighbour);
  }
}

}  // namespace bonetrack
