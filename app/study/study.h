#pragma once

// A table of trials, and the folder that takes their results. docs/study.md describes both.

#include <filesystem>
#include <string>
#include <vector>

#include "libtracker/base/job.h"
#include "libtracker/io/input/text.h"
#include "libtracker/scene/subject.h"
#include "libtracker/workflows/options.h"

namespace bonetrack::study {

/// The names in a study's folder that are not trials.
constexpr const char* kSummaryName = "summary.csv";
constexpr const char* kSlurmName = "slurm";

/// One row of the table. Its paths are absolute.
struct Entry {
  std::string name{};
  std::filesystem::path trial{};
  std::filesystem::path folder{};              ///< Its own, for all that is written about it.
  std::vector<std::string> flags{};            ///< For `bonetrack track`.
  std::vector<std::filesystem::path> files{};  ///< Those that the flags name.
  std::string settings{};                      ///< The cells as they were written.
  /// Set for a trial of a subject, whose result also goes into its project.
  std::filesystem::path subject{};
};

struct Study {
  std::filesystem::path table{};
  std::filesystem::path folder{};
  std::vector<Entry> entries{};
};

/// `columns` are the options of `track` that a row may set. The table's path must be absolute.
Study parse_study(const Text& table, const std::filesystem::path& folder, const std::vector<Option>& columns,
                  const Job& job);

/// A row for each of its trials.
Study study_of(const Subject& subject, const std::filesystem::path& folder);

}  // namespace bonetrack::study
