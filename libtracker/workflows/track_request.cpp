#include "libtracker/workflows/track_request.h"

#include "libtracker/estimation/accuracy.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/costs.h"
#include "libtracker/workflows/devices.h"
#include "libtracker/workflows/hints.h"

namespace bonetrack {
namespace {

Option path_option(const char* name, const char* value_name, const char* help) {
  return {.name = name, .kind = Kind::kPath, .help = help, .value_name = value_name};
}

}  // namespace

std::vector<Option> track_input_options() {
  return {path_option("--start", "F.tra", "Starting poses; a bone with none is searched for"), point_option(),
          landmark_option(),
          path_option("--report", "F.json", "Write each pose's cost, uncertainty and flag"),
          path_option("--truth", "F.tra", "Print the error against these poses")};
}

TrackOptions track_options_from(const OptionValues& values, const Trial& trial, const Job& job,
                                TrackOptions options) {
  table_of(options).take(values);
  options.hints = read_hints(values, trial);
  options.threads = settings_from<DeviceSettings>(values).threads.value_or(options.threads);
  if (values.contains("--filters") && resolved(options).method == Method::kAuto)
    job.warn("--filters only changes the classic costs; add --method pso or simplex to use them");
  return options;
}

void write_record(const std::filesystem::path& file, const Tracked& tracked,
                  const std::optional<Tracks>& truth, const Trial& trial, double total_seconds) {
  TrackRecord record = tracked.record;
  record.total_seconds = total_seconds;
  for (std::size_t index = 0; truth && index < record.poses.size(); ++index)
    record.errors.push_back(error_of(record.poses[index], tracked.result, *truth, trial));
  write_file(destination(file, record.stopped), format_record(record));
}

Cost cost_from(const OptionValues& values, const Job& job) {
  const Cost cost = settings_from<CostSettings>(values).cost;
  if (values.contains("--filters") && !is_classic(cost))
    job.warn("--filters only changes the classic costs; add --cost ncc or sad to use them");
  return cost;
}

}  // namespace bonetrack
