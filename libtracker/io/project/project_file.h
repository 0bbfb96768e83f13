#pragma once

// The .bonetrack file; docs/project-format.md defines it.

#include <string>

#include "libtracker/base/job.h"
#include "libtracker/io/input/text.h"
#include "libtracker/scene/project.h"

namespace bonetrack {

constexpr int kProjectVersion = 2;

bool is_project_name(const std::filesystem::path& file);

/// Takes every earlier version. Refuses a newer one, and any field that it does not know, since saving would
/// lose it.
Project parse_project(const Text& text, const Job& job);

/// With paths relative to `file`. Throws InputError for a project that could not be read back.
std::string format_project(const Project& project, const std::filesystem::path& file);

}  // namespace bonetrack
