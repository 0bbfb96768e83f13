// The .subject file; docs/project-format.md defines it.
#pragma once

#include "libtracker/base/job.h"
#include "libtracker/io/input/text.h"
#include "libtracker/scene/subject.h"

namespace bonetrack {

constexpr int kSubjectVersion = 1;
constexpr const char* kSubjectExtension = ".subject";

bool is_subject_name(const std::filesystem::path& file);

/// Refuses a newer version, and any field that it does not know, since saving would lose it.
Subject parse_subject(const Text& text, const Job& job);

/// With paths relative to `file`. Throws InputError for a subject that could not be read back.
std::string format_subject(const Subject& subject, const std::filesystem::path& file);

}  // namespace bonetrack
