// Which of the workflows' tables each of Python's calls takes its keywords from.
#include "libtracker/workflows/anatomy.h"
#include "libtracker/workflows/batch_request.h"
#include "libtracker/workflows/calibration_output.h"
#include "libtracker/workflows/compare.h"
#include "libtracker/workflows/contact.h"
#include "libtracker/workflows/costs.h"
#include "libtracker/workflows/create.h"
#include "libtracker/workflows/ct_poses.h"
#include "libtracker/workflows/devices.h"
#include "libtracker/workflows/ensemble.h"
#include "libtracker/workflows/events.h"
#include "libtracker/workflows/export.h"
#include "libtracker/workflows/hints.h"
#include "libtracker/workflows/import.h"
#include "libtracker/workflows/joints.h"
#include "libtracker/workflows/judge.h"
#include "libtracker/workflows/markers.h"
#include "libtracker/workflows/render.h"
#include "libtracker/workflows/report.h"
#include "libtracker/workflows/second_track.h"
#include "libtracker/workflows/segment.h"
#include "libtracker/workflows/smooth.h"
#include "libtracker/workflows/subject.h"
#include "libtracker/workflows/track_request.h"
#include "python/bindings/bindings.h"

namespace bonetrack::python {
namespace {

using Options = std::vector<Option>;

Options options_for(const std::string& call) {
  const Options selection{frames_option(), bones_option()};
  const Options trial = options_of<TrialSettings>();
  const Options filters = options_of<FilterFiles>();
  const Options reading = options_of<PoseFileSettings>();
  const Options device = options_of<DeviceSettings>();
  const Options tracking = options_of<TrackOptions>();
  const Options join = options_of<JoinSettings>();
  const Options ct = options_of<CtPoseSettings>();
  const Options format = options_of<TrackFormat>();
  const Options figure = options_of<FigureSettings>();
  const Options tracked{save_as_option(kTrackedName)};
  PoseFileSettings defaults;
  const Options track{table_of(defaults).option("--track")};
  const std::map<std::string, std::vector<Options>> calls{
      {"load_trial", {trial}},
      {"Tracker.track", {{point_option(), landmark_option(), calibrations_option()}, tracking, filters}},
      {"segment", {options_of<SegmentSettings>()}},
      {"create", {options_of<CreateSettings>()}},
      {"subject", {options_of<SubjectSettings>()}},
      {"Subject.track", {{only_option()}, device}},
      {"open", {trial, filters}},
      {"from_poses", {reading}},
      {"edit", {selection, track}},
      {"track", {track_input_options(), tracked, tracking, selection, filters, reading, device}},
      {"check", {{bones_option()}, reading, device}},
      {"judge", {options_of<JudgeSettings>(), selection, track, device}},
      {"import_poses", {tracked, {bones_option()}, reading}},
      {"smooth", {options_of<SmoothSettings>(), {save_as_option("smoothed")}, selection, reading}},
      {"anatomy", {options_of<AnatomySettings>(), reading}},
      {"joints", {options_of<JointSettings>(), {frames_option()}, reading, figure}},
      {"contact", {options_of<ContactSettings>(), {frames_option()}, reading, figure}},
      {"ligaments", {options_of<LigamentSettings>(), {frames_option()}, reading, figure}},
      {"markers", {options_of<MarkerSettings>(), {frames_option()}, track, figure}},
      {"events", {options_of<EventSettings>(), track}},
      {"ensemble", {options_of<EnsembleSettings>(), figure}},
      {"compare", {options_of<CompareSettings>(), selection, reading, second_options()}},
      {"cost", {options_of<CostSettings>(), selection, filters, reading, device}},
      {"render", {options_of<RenderSettings>(), selection, filters, reading, device}},
      {"export", {options_of<ExportSettings>(), selection, reading, device}},
      {"report", {options_of<ReportSettings>(), selection, filters, reading, device}},
      {"write_track", {format, join, ct, tracked, track}},
      {"write_batch", {batch_file_options(), reading}},
      {"run_batch", {batch_run_options(), trial, device}},
      {"convert", {format, join, ct, tracked, reading}},
      {"info", {trial, reading}}};
  Options all;
  for (const Options& list : calls.at(call)) all.insert(all.end(), list.begin(), list.end());
  return all;
}

const char* kind_of(const Option& option) {
  switch (option.kind) {
    case Kind::kFlag:
      return "flag";
    case Kind::kPath:
      return "path";
    case Kind::kInteger:
      return "integer";
    case Kind::kNumber:
      return "number";
    case Kind::kText:
      break;
  }
  return "text";
}

}  // namespace

void bind_options(nb::module_& core) {
  nb::class_<Option>(core, "Option")
      .def_prop_ro("key", &Option::key)
      .def_prop_ro("kind", &kind_of)
      .def_ro("help", &Option::help)
      .def_ro("value_name", &Option::value_name)
      .def_ro("fallback", &Option::fallback)
      .def_ro("choices", &Option::choices)
      .def_ro("least", &Option::least)
      .def_ro("greatest", &Option::greatest)
      .def_ro("repeated", &Option::repeated)
      .def("check", &check_value);
  core.def("options", &options_for);
}

}  // namespace bonetrack::python
