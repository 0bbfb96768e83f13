#pragma once

// Autoscoper's .vie: the filters of one camera.

#include <filesystem>
#include <string>

#include "libtracker/io/input/text.h"
#include "libtracker/scene/filters.h"

namespace bonetrack {

/// A block that the file lacks keeps its settings from `base`.
FilterSettings parse_filters(const Text& text, FilterSettings base = {});
FilterSettings read_filters(const std::filesystem::path& file, FilterSettings base = {});

std::string format_filters(const FilterSettings& settings);
void write_filters(const std::filesystem::path& file, const FilterSettings& settings);

}  // namespace bonetrack
