#pragma once

// Autoscoper's trial file.

#include <string>

#include "libtracker/base/job.h"
#include "libtracker/io/input/text.h"
#include "libtracker/scene/project.h"

namespace bonetrack {

Project parse_cfg(const Text& text, const Job& job);

/// The part of a project that a .cfg can hold, with paths relative to `file`.
std::string format_cfg(const Project& project, const std::filesystem::path& file);

/// The name of a bone that has none of its own: its file's, without ".nii.gz", ".tif" and the like.
std::string default_bone_name(const std::filesystem::path& file);

}  // namespace bonetrack
