#include "libtracker/workflows/open.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/workflows/bone_loader.h"
#include "libtracker/workflows/project_edits.h"
#include "libtracker/workflows/view_loader.h"

namespace bonetrack {
namespace {

void warn_of_mismatched_videos(const Project& project, const Trial& trial, const Job& job) {
  std::vector<int> lengths;
  for (std::size_t index = 0; index < trial.views.size(); ++index) {
    const Video& video = *trial.views[index].video;
    lengths.push_back(video.frame_count());
    for (std::size_t other = 0; other < index; ++other) {
      std::error_code ignored;
      if (std::filesystem::equivalent(project.cameras[index].video, project.cameras[other].video, ignored)) {
        job.warn(fmt::format("cameras {} and {} have the same video, {}", other, index,
                             project.cameras[index].video.string()));
      }
    }
    const std::optional<double> first_rate = trial.views.front().video->frame_rate();
    const std::optional<double> rate = video.frame_rate();
    if (rate && first_rate && std::abs(*rate / *first_rate - 1) > 1e-3) {
      job.warn(fmt::format(
          "camera 0 has {:g} frames a second and camera {} has {:g}; frames are paired one to one",
          *first_rate, index, *rate));
    }
  }
  if (std::ranges::count(lengths, trial.frame_count()) != std::ssize(lengths)) {
    job.warn(fmt::format("the videos differ in length ({} frames); the first {} of each are paired in order",
                         fmt::join(lengths, ", "), trial.frame_count()));
  }
}

}  // namespace

Project read_project(const std::filesystem::path& file, const Job& job) {
  return is_project_name(file) ? parse_project(read_text(file, kMaxTableBytes), job)
                               : parse_cfg(read_text(file), job);
}

Trial load_trial(const Project& project, const Job& job) {
  if (const std::vector<std::filesystem::path> missing = missing_files(project); !missing.empty()) {
    std::string names;
    for (const auto& path : missing) names += fmt::format("{}{}", names.empty() ? "" : ", ", path.string());
    throw InputError(project.file,
                     fmt::format("no such file or folder: {}; correct the path, or say where the "
                                 "files went with --relink FOLDER",
                                 names));
  }
  Trial trial{.render_size = project.render_size,
              .simplex_offsets = project.simplex_offsets,
              .background_threshold = project.background_threshold};
  trial.views = load_views(project.cameras, Pairing::kAuto, project.frame_rate, job);
  warn_of_mismatched_videos(project, trial, job);
  warn_of_unlikely_distance(project.cameras, trial.cameras(), job);
  trial.bones = load_bones(project.bones, job);
  return trial;
}

Trial load_trial(const std::filesystem::path& file, const Job& job) {
  return load_trial(read_project(file, job), job);
}

std::optional<double> frame_rate_of(const Trial& trial) {
  for (const View& view : trial.views) {
    if (const std::optional<double> rate = view.video->frame_rate()) return rate;
  }
  return std::nullopt;
}

double required_frame_rate(const Trial& trial) {
  if (const std::optional<double> rate = frame_rate_of(trial)) return *rate;
  throw InputError("the images do not say how many frames a second were recorded; give it with --frame-rate");
}

}  // namespace bonetrack
