#include "libtracker/io/project/filter_schema.h"

#include <array>

#include "libtracker/io/input/text.h"

namespace bonetrack {

std::string_view filter_name(const Filter& filter) {
  constexpr std::array<std::string_view, std::variant_size_v<Filter>> kNames{"Sobel", "Contrast", "Gaussian",
                                                                             "Sharpen"};
  return kNames[filter.index()];
}

std::optional<Filter> filter_named(std::string_view name) {
  for (const Filter& filter :
       std::array<Filter, 4>{SobelFilter{}, ContrastFilter{}, GaussianFilter{}, SharpenFilter{}}) {
    if (lower_case(filter_name(filter)) == lower_case(name)) return filter;
  }
  return std::nullopt;
}

std::vector<FilterParameter> filter_parameters(Filter& filter) {
  constexpr double kWide = 100;
  if (auto* sobel = std::get_if<SobelFilter>(&filter)) {
    return {{"blend", "Scale", &sobel->blend, 0, 1}, {"scale", "Blend", &sobel->scale, 0, kWide}};
  }
  if (auto* contrast = std::get_if<ContrastFilter>(&filter)) {
    return {{"alpha", "Alpha", &contrast->alpha, 0, kWide}, {"beta", "Beta", &contrast->beta, 0, kWide}};
  }
  if (auto* gaussian = std::get_if<GaussianFilter>(&filter)) {
    return {{"radius", "Radius", &gaussian->radius, 0, kWide}};
  }
  auto& sharpen = std::get<SharpenFilter>(filter);
  return {{"radius", "Radius", &sharpen.radius, 0, kWide},
          {"contrast", "Contrast", &sharpen.contrast, 0, kWide}};
}

}  // namespace bonetrack
