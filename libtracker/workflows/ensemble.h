// Signals over a normalised cycle, with their mean and spread over cycles, trials, subjects and groups.
#pragma once

#include <array>
#include "libtracker/analysis/contact.h"
#include "libtracker/analysis/cycles.h"
#include "libtracker/workflows/ensemble_trials.h"
#include "libtracker/workflows/result_output.h"

namespace bonetrack {

enum class Level : std::uint8_t { kCycle, kTrial, kSubject, kGroup };
inline constexpr std::array<const char*, 4> kLevelNames{"cycle", "trial", "subject", "group"};

struct EnsembleSettings {
  std::vector<std::string> signals{};
  std::optional<std::string> start{};
  std::optional<std::string> end{};
  std::vector<std::filesystem::path> events{};
  int points = 101;
  double longest_gap_percent = 10;
  double length_ratio = 1.5;
  bool include_suspect = false;
  std::optional<std::string> level{};
  std::string track{};
  double contact_threshold_mm = ContactOptions{}.threshold_mm;
};
void declare(OptionTable& table, EnsembleSettings& settings);

/// One signal of a cycle; or its mean over the cycles of a trial, the trials of a subject, or the subjects of
/// a group.
struct EnsembleCurve {
  Level level = Level::kCycle;
  std::string group{};
  std::string subject{};  ///< These are empty, and the cycle 0, above their level.
  std::string trial{};
  int cycle = 0;  ///< From 1.
  std::string signal{};
  std::string unit{};
  CycleCurve values{};
};

struct Ensemble {
  std::vector<EnsembleCurve> curves{};
  EnsembleSettings settings{};
};

/// What is left out gets a warning that names the trial and the cause. Throws InputError if nothing is left.
Ensemble ensemble_of(std::vector<EnsembleTrial> trials, const EnsembleSettings& settings, RunFiles& files,
                     const Job& job);

/// The tidy table, with a row for each curve and point. A column has texts or numbers.
struct TidyColumn {
  std::string name{};
  std::vector<std::string> texts{};
  std::vector<double> numbers{};
};
std::vector<TidyColumn> tidy_table(const Ensemble& ensemble);

Figure figure_of(const Ensemble& ensemble);
/// The table as CSV, or the figure if the file's name says so.
std::string format_ensemble(const std::filesystem::path& file, const Ensemble& ensemble,
                            const FigureSettings& settings);
std::string format_json(const Ensemble& ensemble);

}  // namespace bonetrack
