#pragma once

#include <array>
#include <vector>

namespace bonetrack {

/// For each cell of a grid, the first axis fastest: whether it is solid, or is cut off from the grid's faces
/// by cells that are.
std::vector<bool> with_cavities_filled(const std::vector<bool>& solid, const std::array<int, 3>& size);

}  // namespace bonetrack
