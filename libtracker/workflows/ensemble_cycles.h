// The cycles that each trial gives to an ensemble, and those that are left out.

#pragma once

#include "libtracker/workflows/ensemble.h"

namespace bonetrack {

/// What one trial brings.
struct Contribution {
  std::vector<EnsembleCurve> cycles{};
  std::vector<std::string> signals{};
  std::vector<std::string> offered{};
  std::vector<Stamps> bones{};
  std::map<std::string, std::string> angles{};
  decltype(TrialCurves::anatomy) anatomy{};
  double usual_length = kNoValue;  ///< Of its cycles: in seconds if `is_timed`, and else in frames.
  bool is_timed = false;
  std::vector<std::string> warnings{};
};

Contribution contribution_of(const EnsembleTrial& trial, const EnsembleSettings& settings,
                             const std::stop_token& stop);

/// A trial of one or two cycles cannot tell by itself that it has lost an event. If its subject's other
/// trials tell so it is left out, and if only other subjects' do it gets a warning.
void compare_lengths(const std::vector<EnsembleTrial>& trials, std::vector<Contribution>& parts,
                     const EnsembleSettings& settings);

}  // namespace bonetrack
