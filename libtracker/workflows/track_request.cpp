#include "libtracker/workflows/track_request.h"

#include "libtracker/estimation/accuracy.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/calibration_output.h"
#include "libtracker/workflows/costs.h"
#include "libtracker/workflows/devices.h"
#include "libtracker/workflows/hints.h"

#include <fmt/core.h>

#include <algorithm>

namespace bonetrack {
namespace {

Option path_option(const char* name, const char* value_name, const char* help) {
  return {.name = name, .kind = Kind::kPath, .help = help, .value_name = value_name};
}

}  // namespace

std::vector<Option> track_input_options() {
  return {path_option("--start", "F.tra", "Starting poses; a bone with none is searched for"),
          point_option(),
          landmark_option(),
          path_option("--report", "F.json", "Write each pose's cost, uncertainty and flag"),
          calibrations_option(),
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

std::string result_track_name(const OptionValues& values, const Project& project,
                              const std::optional<NamedTrack>& start, bool keep_keys, const Job& job) {
  if (values.contains("--save-as")) return values.at("--save-as").back();
  const NamedTrack* usual = track_named(project, kTrackedName);
  if (usual == nullptr || !usual->has_keys() || !keep_keys || !start || start->name.empty() ||
      start->name == kTrackedName || values.contains("--start"))
    return kTrackedName;
  const auto is_replaced = [&](const PoseReport& place) {
    return !usual->bone(place.bone).has_key(place.frame) || start->bone(place.bone).has_key(place.frame);
  };
  if (!std::ranges::all_of(usual->reports(), is_replaced)) return kTrackedName;
  job.warn(
      fmt::format("the result goes into the track '{0}', whose poses are kept; --save-as {1} would replace "
                  "every pose of '{1}' with them",
                  start->name, kTrackedName));
  return start->name;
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
