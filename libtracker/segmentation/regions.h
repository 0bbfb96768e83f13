#pragma once

#include <map>
#include <queue>
#include <tuple>
#include <vector>

namespace bonetrack {

/// Areas, in faces of voxels.
struct Border {
  double bridged = 0;  ///< By bone.
  double parted = 0;   ///< By a joint space.
  double whole = 0;    ///< With what is too faint to be either.

  Border& operator+=(const Border& other) {
    return *this = {bridged + other.bridged, parted + other.parted, whole + other.whole};
  }
};

/// Regions of bone that merge, the firmest bond first, until no bond reaches 1.
class Regions {
 public:
  explicit Regions(int count);

  void add_voxel(int region) { ++volumes_[region]; }
  void add_border(int one, int other, const Border& border);
  void merge_all();

  /// The one that it has become a part of.
  int root(int region);
  [[nodiscard]] const std::map<int, Border>& borders(int region) const { return borders_[region]; }
  /// It grows with the bone that bridges the border, beside the smaller region's section and beside the joint
  /// space on that border. So bones that touch in places stay apart.
  [[nodiscard]] double bond(int one, int other) const;

 private:
  void offer(int one, int other);
  void merge(int kept, int gone);

  std::vector<int> parents_;
  std::vector<double> volumes_;
  std::vector<std::map<int, Border>> borders_;
  std::priority_queue<std::tuple<double, int, int>> offers_;
};

}  // namespace bonetrack
