#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/describe.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/inputs.h"
#include "libtracker/base/error.h"
#include "libtracker/io/meshes/mesh_file.h"
#include "libtracker/io/project/file_kind.h"
#include "libtracker/io/project/filter_file.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/volumes/scan_file.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/project_edits.h"
#include "libtracker/workflows/view_loader.h"

namespace bonetrack::cli {
namespace {

Facts describe_trial(const Arguments& arguments, const std::filesystem::path& file, const Job& job) {
  RunFiles files;
  const Project project =
      open_trial(file, {.trial = settings_of<TrialSettings>(arguments), .need = Need::kProject}, files, job)
          .project;
  // A project is worth seeing for its tracks alone.
  if (is_project_name(file) && !missing_files(project).empty()) {
    job.warn(
        fmt::format("{0}: some of its files are missing; say where they went with "
                    "`bonetrack new --from {0} --relink FOLDER -o {0}`",
                    file.string()));
    return describe(project, nullptr);
  }
  const Trial trial = load_trial(project, job);
  return describe(project, &trial);
}

Facts describe_file(const Arguments& arguments) {
  const std::filesystem::path file = arguments.path("FILE");
  const Job job = warnings_job();
  BoneSource bone{.file = file};
  apply(settings_of<TrialSettings>(arguments).bone_files, bone);
  switch (kind_of_file(file)) {
    case FileKind::kTrial:
      return describe_trial(arguments, file, job);
    case FileKind::kCalibration:
      return describe(
          read_calibration(file, length_unit(settings_of<TrialSettings>(arguments).calibration_unit)));
    case FileKind::kImages:
      return describe(open_video(file, pairing_named(settings_of<TrialSettings>(arguments).pairing), job));
    case FileKind::kScan:
      return describe(read_scan(file, {bone.series, bone.legacy_placement}, job));
    case FileKind::kMesh:
      return describe(read_mesh(file, bone.mesh_unit), mesh_reading(file, bone.mesh_unit));
    case FileKind::kLandmarks:
      return describe(parse_landmarks(read_text(file)));
    case FileKind::kCropTransform:
      return describe(read_crop_transform(file));
    case FileKind::kTrack: {
      RunFiles files;
      const PoseFile poses = read_poses(file, settings_of<PoseFileSettings>(arguments), "", files, job);
      return describe(TrackFile{poses.track.poses(), poses.names, poses.layout, poses.origin});
    }
    case FileKind::kFilters:
      return describe(read_filters(file));
    case FileKind::kBatch:
      return describe(parse_batch(read_text(file), job));
    case FileKind::kLookupTable:
      return describe(parse_lookup_table(read_text(file, kMaxTableBytes)));
  }
  throw std::logic_error("a kind of file has no description");
}

void run_info(const Arguments& arguments) {
  const Facts facts = describe_file(arguments);
  fmt::print("{}\n", arguments.has("--json") ? facts.as_json() : facts.as_text());
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .summary = "Show what a trial or any input file holds, and how it was understood",
          .options = joined({{{.name = "FILE",
                               .kind = Kind::kPath,
                               .help = "A trial, calibration, video, folder, volume, mesh, track, filter "
                                       "or batch file, lookup table, markups or .tfm file",
                               .required = true},
                              json_option()},
                             options_of<TrialSettings>(),
                             options_of<PoseFileSettings>()}),
          .run = run_info};
}

}  // namespace bonetrack::cli
