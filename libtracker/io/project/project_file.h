#pragma once

// The .bonetrack file; docs/project-file.md defines it.

#include <string>

#include "libtracker/base/job.h"
#include "libtracker/io/input/text.h"
#include "libtracker/scene/project.h"

namespace bonetrack {

constexpr int kProjectVersion = 1;

bool is_project_name(const std::filesystem::path& file);

/// Refuses a newer version, and any field that it does not know, since saving would lose it.
Project parse_project(const Text& text, const Job& job);

/// With paths relative to `file`.
std::string format_project(const Project& project, const std::filesystem::path& file);

/// Saves whole or not at all. It does not replace a file that this version cannot read, nor write one.
void write_project(const std::filesystem::path& file, const Project& project);

}  // namespace bonetrack
