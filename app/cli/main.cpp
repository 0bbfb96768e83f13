#include "app/cli/commands.h"
#include "app/cli/frame/dispatch.h"
#include "libtracker/platform/system.h"

int main(int argc, char** argv) {
  using namespace bonetrack::cli;
  // In the order of the help.
  const std::vector<Command> commands{
      track_command(),   check_command(),     judge_command(),   cost_command(),    render_command(),
      devices_command(), bench_command(),     synth_command(),   info_command(),    segment_command(),
      new_command(),     convert_command(),   smooth_command(),  anatomy_command(), joints_command(),
      contact_command(), ligaments_command(), markers_command(), events_command(),  ensemble_command(),
      compare_command(), export_command(),    report_command(),  batch_command(),   serve_command(),
      subject_command(), study_command(),
  };
  bonetrack::exit_program(dispatch(commands, {argv + 1, argv + argc}));
}
