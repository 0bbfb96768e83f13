#pragma once

#include <future>

#include "libtracker/registration/matcher.h"

namespace bonetrack {

/// Where a bone's centre is known to be: within `radius_mm` of a point.
struct Region {
  Vec3 centre{};
  double radius_mm = 0;
  std::optional<Mat3> rotation{};  ///< If the bone is also known to have about this rotation.
};

/// One bone to look for in one frame.
struct SearchTarget {
  int bone = 0;
  int slot = 0;
  std::optional<Region> region{};
  std::vector<Hypothesis> others{};  ///< Bones that are placed already, and are taken out of the images.
  /// Makes up for what the field's rim cuts off, so that a bone that is half out scores as if it were whole.
  bool at_rim = false;
  Displacement displacement{};
  std::optional<int> level{};  ///< In place of the bone's coarsest.
};

/// The radiographs of one frame, prepared for the global search of kernels/global_search.h.
struct SearchViews {
  kernels::GlobalSearch search{};
  std::vector<std::uint8_t> planes{};
  std::vector<int> runs{};
  std::vector<std::uint8_t> boosts{};      ///< For each position of each run.
  std::array<kernels::Rect, 2> windows{};  ///< The part of each view that is in the planes.
  std::array<int, 2> origins{};            ///< Where each view has its first pixel in `planes`.
  std::vector<int> line_starts{};
  std::vector<int> positions{};

  /// The pixel that a position of view 0 or 1 stands for.
  [[nodiscard]] Vec2 pixel_of(int view, int position) const;
};

/// The pixels of a search, and how large the bone appears in them.
struct SearchGrid {
  int level = 0;
  std::vector<Camera> cameras{};  ///< The level's, displaced, and perhaps with fewer pixels.
  double pixel_mm = 0;
  int reach = 0;  ///< Of its templates, from their centre.
  int half_length = 0;
  int across = 0;  ///< The root of its area.
};

/// Takes the two cameras that see the focus from the most different directions, or the only one. It is done
/// with the device when it returns. The future is not valid if one of them does not see the region.
std::future<SearchViews> prepare_search(Matcher& matcher, const SearchTarget& target, const SearchGrid& grid);

}  // namespace bonetrack
