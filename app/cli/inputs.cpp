#include "app/cli/inputs.h"

#include "app/cli/device_options.h"
#include "app/cli/frame/terminal.h"
#include "libtracker/base/error.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/paths.h"

namespace bonetrack::cli {
namespace {

namespace fs = std::filesystem;

NamedTrack required_poses(const Arguments& arguments, const fs::path& file, Inputs& inputs) {
  std::optional<NamedTrack> track =
      given_poses(file, "a file of poses that is read", settings_of<PoseFileSettings>(arguments),
                  inputs.loaded, inputs.selection.bones, inputs.files, warnings_job());
  if (!track)
    throw InputError(inputs.loaded.project.file, "the trial holds no poses; give them with --poses F.tra");
  return std::move(*track);
}

}  // namespace

Options joined(std::initializer_list<Options> lists) {
  Options all;
  for (const Options& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

Option output_option(const std::string& value_name, const std::string& help, bool required) {
  return {.name = "-o,--output",
          .kind = Kind::kPath,
          .help = help,
          .value_name = value_name,
          .required = required};
}

Option json_option() {
  return {.name = "--json", .kind = Kind::kFlag, .help = "Print JSON"};
}

Option poses_option() {
  return {.name = "--poses",
          .kind = Kind::kPath,
          .help = "The poses (default: the project's track)",
          .value_name = "F.tra"};
}

Options with_scene_options(const Options& own) {
  const Option trial{
      .name = "TRIAL", .kind = Kind::kPath, .help = "A .cfg or .bonetrack file", .required = true};
  return with_device_options(joined({{trial},
                                     own,
                                     {frames_option(), bones_option()},
                                     options_of<FilterFiles>(),
                                     options_of<TrialSettings>(),
                                     options_of<PoseFileSettings>()}));
}

Options with_result_options(const Options& own) {
  const Option input{.name = "INPUT",
                     .kind = Kind::kPath,
                     .help = "A .cfg or .bonetrack file; or a .tra or XMALab .csv on its own",
                     .required = true};
  return joined({{input},
                 own,
                 {poses_option(), frames_option()},
                 options_of<TrialSettings>(),
                 options_of<PoseFileSettings>()});
}

Options with_project_options(const Options& own) {
  PoseFileSettings reading;
  return joined({{{.name = "PROJECT", .kind = Kind::kPath, .help = "A .bonetrack file", .required = true}},
                 own,
                 {table_of(reading).option("--track")}});
}

fs::path given_path(const Arguments& arguments, const std::string& flag) {
  return arguments.has(flag) ? arguments.path(flag) : fs::path();
}

Inputs read_scene(const Arguments& arguments) {
  Inputs inputs;
  inputs.loaded = open_trial(arguments.path("TRIAL"),
                             {settings_of<TrialSettings>(arguments), settings_of<FilterFiles>(arguments)},
                             inputs.files, warnings_job());
  inputs.selection =
      selection_from(arguments.given(), inputs.loaded.trial.bones, inputs.loaded.trial.frame_count());
  return inputs;
}

std::optional<NamedTrack> read_given_poses(const Arguments& arguments, const std::string& flag,
                                           Inputs& inputs) {
  return given_poses(given_path(arguments, flag), "the file of " + flag,
                     settings_of<PoseFileSettings>(arguments), inputs.loaded, inputs.selection.bones,
                     inputs.files, warnings_job());
}

NamedTrack read_required_poses(const Arguments& arguments, Inputs& inputs) {
  return required_poses(arguments, given_path(arguments, "--poses"), inputs);
}

Inputs read_results(const Arguments& arguments, const fs::path& trial, const fs::path& poses) {
  const Job job = warnings_job();
  const auto settings = settings_of<TrialSettings>(arguments);
  Inputs inputs;
  if (trial.empty()) {
    const PoseFile alone = read_poses(poses, settings_of<PoseFileSettings>(arguments),
                                      "a file of poses that is read", inputs.files, job);
    inputs.loaded = loaded_from(alone, settings.frame_rate);
    inputs.track = alone.track;
  } else {
    inputs.loaded = open_trial(trial, {.trial = settings, .need = Need::kBones}, inputs.files, job);
    // A file of fewer bones than the trial's holds those of --bones.
    if (arguments.given().contains("--bones"))
      inputs.selection.bones = parse_bones(arguments.text("--bones"), inputs.loaded.trial.bones);
    inputs.track = required_poses(arguments, poses, inputs);
  }
  inputs.selection =
      selection_from(arguments.given(), inputs.loaded.trial.bones, inputs.loaded.frame_count(inputs.track));
  return inputs;
}

Inputs read_results(const Arguments& arguments) {
  const fs::path input = arguments.path("INPUT");
  const bool is_trial = arguments.has("--poses") || is_project_name(input) || extension_of(input) == ".cfg";
  return is_trial ? read_results(arguments, input, given_path(arguments, "--poses"))
                  : read_results(arguments, {}, input);
}

Inputs read_project_results(const Arguments& arguments) {
  const Job job = warnings_job();
  Inputs inputs;
  inputs.loaded = open_trial(arguments.path("PROJECT"), {.need = Need::kBones}, inputs.files, job);
  inputs.track =
      given_poses({}, "", settings_of<PoseFileSettings>(arguments), inputs.loaded, {}, inputs.files, job)
          .value_or(NamedTrack{});
  return inputs;
}

}  // namespace bonetrack::cli
