#include "libtracker/workflows/batch_request.h"

#include <fmt/core.h>

#include "libtracker/base/error.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/pose_files.h"

namespace bonetrack {
namespace {

/// One of the options of `track`, which goes into the batch file.
Option stated_option(const std::string& key, const std::string& help) {
  TrackOptions defaults;
  Option option = table_of(defaults).option(key);
  option.help = help;
  return option;
}

}  // namespace

std::vector<Option> batch_run_options() {
  return {{.name = "--bones",
           .help = "The bones to track, by name or index (default: the last)",
           .value_name = "a,b"},
          {.name = "--method", .help = "How to track", .fallback = "pso", .choices = method_names()},
          seed_option()};
}

std::vector<Option> batch_file_options() {
  return {{.name = "--start", .kind = Kind::kPath, .help = "The starting poses", .value_name = "F.tra"},
          {.name = "--frames", .help = "The frames, both ends included (default: all)", .value_name = "A:B"},
          stated_option("--guess", "Where each frame starts"),
          stated_option("--repeats", "Searches in each frame"),
          {.name = "--filters",
           .kind = Kind::kPath,
           .help = "Once for all cameras, or once for each",
           .value_name = "F.vie",
           .repeated = true}};
}

TrackOptions batch_method(const OptionValues& values) {
  return settings_from<TrackOptions>(values, {.method = Method::kSwarm});
}

std::vector<int> batch_bones(const OptionValues& values, const Trial& trial,
                             const std::function<void(const std::string&)>& say) {
  std::vector<int> bones = selection_from(values, trial.bones, 0).bones_of(trial.bones.size());
  if (values.contains("--bones") || bones.size() < 2) return bones;
  say(fmt::format("Tracking only the last bone, {}, as Autoscoper does; --bones chooses others",
                  trial.bones.back().name));
  return {bones.back()};
}

void create_batch(const std::filesystem::path& file, const Loaded& loaded, const OptionValues& values,
                  RunFiles& files, const Job& job) {
  if (!values.contains("--start"))
    throw InputError("a batch file needs the starting poses of all bones; give them with --start");
  const std::filesystem::path start = path_from_utf8(values.at("--start").back());
  if (is_project_name(start))
    throw InputError(start, "a batch starts from a .tra; make one with `bonetrack convert`");
  if (loaded.project.file.empty())
    throw InputError(file, "a batch file names its trial's file, and this trial has none");
  loaded.require_videos("a batch file");
  const PoseFile poses =
      read_poses(start, settings_from<PoseFileSettings>(values), "the file of --start", files, job);
  fit_poses(poses, loaded, job);
  const int frames = loaded.trial.frame_count();
  const FrameRange range = selection_from(values, loaded.trial.bones, frames).frames_of(frames);
  const auto options = settings_from<TrackOptions>(values);
  // A batch file numbers the guesses in the order of `Guess`.
  const BatchPass pass{range.first, range.last, static_cast<int>(options.guess), options.repeats};
  write_batch(file, {.trial = loaded.project.file, .start = start, .layout = poses.layout, .passes = {pass}},
              loaded.project, values.contains("--filters") ? OtherFilters::kReplace : OtherFilters::kKeep,
              files);
}

}  // namespace bonetrack
