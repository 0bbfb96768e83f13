// Running and writing a batch file as a user states it in options.
#pragma once

#include "libtracker/workflows/batch.h"

namespace bonetrack {

/// --bones, --method and --seed.
std::vector<Option> batch_run_options();
/// What a batch file states: --start, --frames, --guess, --repeats and --filters.
std::vector<Option> batch_file_options();

/// The method and the seed of a run.
TrackOptions batch_method(const OptionValues& values);

/// Those of --bones; or else the last one, as in Autoscoper, and `say` is told if that leaves others out.
std::vector<int> batch_bones(const OptionValues& values, const Trial& trial,
                             const std::function<void(const std::string&)>& say);

/// Writes a batch file of one pass over the trial, whose filters are applied already.
void create_batch(const std::filesystem::path& file, const Loaded& loaded, const OptionValues& values,
                  RunFiles& files, const Job& job);

}  // namespace bonetrack
