#include "app/cli/commands.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/inputs.h"
#include "libtracker/workflows/ct_poses.h"
#include "libtracker/workflows/import.h"

namespace bonetrack::cli {
namespace {

void run_convert(const Arguments& arguments) {
  const Job job = warnings_job();
  RunFiles files;
  std::vector<PoseFile> inputs;
  for (const std::filesystem::path& file : arguments.paths("IN"))
    inputs.push_back(read_poses(file, settings_of<PoseFileSettings>(arguments), "an input", files, job));
  convert_poses(change_coordinates(join_poses(inputs, settings_of<JoinSettings>(arguments)),
                                   settings_of<CtPoseSettings>(arguments), files, job),
                arguments.path("--output"), settings_of<TrackFormat>(arguments), arguments.text("--save-as"),
                files, job);
}

}  // namespace

Command convert_command() {
  return {
      .name = "convert",
      .summary = "Write a track in another layout or format",
      .details =
          "Several inputs are joined side by side. OUT.csv is XMALab's rigid-body table, unless --layout,\n"
          "--separator or --angles is given. OUT.jts is JointTrack's. A .jts and --layout blender hold one "
          "bone,\n"
          "so several go to OUT_BONE files. OUT.bonetrack, which must exist, gets the poses merged into a "
          "track.",
      .options = joined({{{.name = "IN",
                           .kind = Kind::kPath,
                           .help = "A .tra, an XMALab .csv, a JointTrack .jts or a project",
                           .required = true,
                           .repeated = true},
                          output_option("OUT", "The file to write")},
                         options_of<TrackFormat>(),
                         options_of<JoinSettings>(),
                         options_of<CtPoseSettings>(),
                         {save_as_option("tracked")},
                         options_of<PoseFileSettings>()}),
      .run = run_convert};
}

}  // namespace bonetrack::cli
