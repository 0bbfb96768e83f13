#pragma once

#include "app/cli/frame/command.h"

namespace bonetrack::cli {

// Each is defined in the file of its name, and listed in main.cpp.
Command track_command();
Command check_command();
Command judge_command();
Command cost_command();
Command render_command();
Command devices_command();
Command bench_command();
Command synth_command();
Command info_command();
Command segment_command();
Command new_command();
Command subject_command();
Command convert_command();
Command batch_command();
Command serve_command();
Command smooth_command();
Command anatomy_command();
Command joints_command();
Command contact_command();
Command ligaments_command();
Command markers_command();
Command events_command();
Command ensemble_command();
Command compare_command();
Command export_command();
Command report_command();
Command study_command();

}  // namespace bonetrack::cli
