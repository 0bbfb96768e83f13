#pragma once

#include <variant>
#include <vector>

namespace bonetrack {

// The classic image filters; docs/classic.md defines each.

struct SobelFilter {
  double scale = 1;    ///< Of the gradient, 0..10. A .vie file stores it as `Blend`.
  double blend = 0.5;  ///< 0 is the gradient alone and 1 the image alone. A .vie file stores it as `Scale`.
  bool operator==(const SobelFilter&) const = default;
};

struct ContrastFilter {
  double alpha = 1;
  double beta = 1;
  bool operator==(const ContrastFilter&) const = default;
};

struct GaussianFilter {
  double radius = 1;
  bool operator==(const GaussianFilter&) const = default;
};

struct SharpenFilter {
  double radius = 1;
  double contrast = 1;
  bool operator==(const SharpenFilter&) const = default;
};

using Filter = std::variant<SobelFilter, ContrastFilter, GaussianFilter, SharpenFilter>;

struct RayCaster {
  double step_mm = 0.5;
  double intensity = 10;  ///< The ray sum is divided by it.
  double cutoff = 0;      ///< The fraction of the way from the volume's least to its greatest value.
  bool operator==(const RayCaster&) const = default;
};

/// What the classic costs do to the images of one camera.
struct FilterSettings {
  std::vector<Filter> radiograph_filters{};
  RayCaster ray_caster{};
  std::vector<Filter> drr_filters{};
  bool operator==(const FilterSettings&) const = default;
};

}  // namespace bonetrack
