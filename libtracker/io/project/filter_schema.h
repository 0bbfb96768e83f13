#pragma once

// The names and ranges of the filters' settings, shared by .vie files and projects.

#include <optional>
#include <string_view>
#include <vector>

#include "libtracker/scene/filters.h"

namespace bonetrack {

struct FilterParameter {
  std::string_view name;     ///< In a project.
  std::string_view vie_key;  ///< In a .vie file.
  double* value;
  double least;
  double greatest;
};

/// "Sobel", "Contrast", "Gaussian" or "Sharpen".
std::string_view filter_name(const Filter& filter);
/// The filter of that name, in any case, as a .vie block without keys leaves it.
std::optional<Filter> filter_named(std::string_view name);
/// The results point into `filter`.
std::vector<FilterParameter> filter_parameters(Filter& filter);

}  // namespace bonetrack
