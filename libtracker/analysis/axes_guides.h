// The published coordinate systems of bones, as recipes with their landmarks.
#pragma once

#include "libtracker/analysis/angle_sets.h"
#include "libtracker/analysis/axes_recipe.h"

namespace bonetrack {

struct AxesGuide {
  std::string name{};
  std::string title{};
  std::string angles{};  ///< The angle set that it is for, whose lettering it has.
  AxesRecipe recipe{};   ///< For a right limb.
  std::vector<std::pair<std::string, std::string>> landmarks{};  ///< Each with where it lies.
  std::string source{};
  bool has_side = true;

  [[nodiscard]] Lettering lettering() const { return angle_set_named(angles)->lettering; }
  /// Its axes point the same ways in the body on both sides.
  [[nodiscard]] AxesRecipe recipe_for(BodySide side) const;
  /// Whether it copies the axes of a neighbour.
  [[nodiscard]] bool needs_reference() const { return landmarks.empty(); }
};

/// Those of one joint are in order from proximal to distal.
const std::vector<AxesGuide>& axes_guides();
/// Null if there is none.
const AxesGuide* guide_named(const std::string& name);

}  // namespace bonetrack
