#pragma once

// The options of `synth --ct` and `synth --limb`.

#include "app/cli/frame/command.h"
#include "libtracker/synthetic/limb_files.h"

namespace bonetrack::cli {

/// Those that only a whole limb has.
std::vector<Option> limb_options();

bool wants_limb(const Arguments& arguments);

/// Throws InputError for options that belong to different kinds of synthetic trial.
void check_kind_of_trial(const Arguments& arguments);

LimbTrial make_limb(const Arguments& arguments);

}  // namespace bonetrack::cli
