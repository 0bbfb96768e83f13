#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/frame/selection.h"
#include "app/cli/inputs.h"
#include "libtracker/base/error.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/workflows/open.h"

namespace bonetrack::cli {
namespace {

namespace fs = std::filesystem;

/// The bones of all the inputs side by side. One that its file does not name is named after the file.
TrackFile read_inputs(const Arguments& arguments) {
  TrackFile all;
  for (const fs::path& file : arguments.paths("IN")) {
    TrackFile content = read_poses(arguments, file);
    for (std::size_t bone = 0; bone < content.tracks.size(); ++bone) {
      const std::string number = content.tracks.size() > 1 ? fmt::format("_{}", bone) : "";
      all.names.push_back(content.names.empty() ? utf8_from_path(file.stem()) + number : content.names[bone]);
      all.tracks.push_back(std::move(content.tracks[bone]));
    }
  }
  if (arguments.has("--names")) {
    all.names = split_list(arguments.text("--names"));
    if (all.names.size() != all.tracks.size()) {
      throw InputError(fmt::format("--names has {} names for {} bones", all.names.size(), all.tracks.size()));
    }
  }
  return all;
}

TrackFile chosen_bones(const Arguments& arguments, TrackFile all) {
  if (!arguments.has("--bones")) return all;
  std::vector<Bone> bones;
  bones.reserve(all.names.size());
  for (const std::string& name : all.names) bones.push_back({.name = name});
  TrackFile chosen;
  for (const int bone : parse_bones(arguments.text("--bones"), bones)) {
    chosen.tracks.push_back(all.tracks[bone]);
    chosen.names.push_back(all.names[bone]);
  }
  return chosen;
}

void run_convert(const Arguments& arguments) {
  const fs::path output = arguments.path("--output");
  const fs::path first = arguments.paths("IN").front();
  const TrackFile content = chosen_bones(arguments, read_inputs(arguments));
  const LengthUnit unit = length_unit(arguments, "--unit");
  const bool tra_layout =
      arguments.has("--layout") || arguments.has("--separator") || arguments.has("--angles");
  if (is_project_name(output)) {
    if (tra_layout || arguments.has("--unit"))
      throw InputError(output, "a project has one layout and unit; leave those flags out");
    if (!is_present(output)) throw InputError(output, "no such project; make it first with `bonetrack new`");
    const Project project = read_project(output, {});
    save_poses(arguments, output, project, match_bones(first, content, bone_names(project)),
               {{"imported", utf8_from_path(first.filename())}});
  } else if (extension_of(output) == ".csv" && !tra_layout) {
    write_file(output, format_xmalab_tracks(content.tracks, content.names, unit));
  } else {
    write_tracks(output, content.tracks,
                 {.matrix = arguments.text("--layout") != "six",
                  .by_rows = arguments.text("--layout") != "columns",
                  .commas = arguments.text("--separator") == "comma",
                  .unit = unit,
                  .radians = arguments.text("--angles") == "radians"});
  }
}

}  // namespace

Command convert_command() {
  return {
      .name = "convert",
      .summary = "Write a track in another layout or format",
      .details =
          "Several inputs are joined side by side. OUT.csv is XMALab's rigid-body table, unless --layout,\n"
          "--separator or --angles is given. OUT.bonetrack, which must exist, gets the poses as a track.",
      .options = with_pose_options(
          {{.name = "IN",
            .kind = Kind::kPath,
            .help = "A .tra, an XMALab .csv or a project",
            .required = true,
            .repeated = true},
           {.name = "-o,--output",
            .kind = Kind::kPath,
            .help = "The file to write",
            .value_name = "OUT",
            .required = true},
           {.name = "--layout",
            .help = "A matrix by rows or by columns, or x, y, z, yaw, pitch and roll",
            .fallback = "rows",
            .choices = {"rows", "columns", "six"}},
           {.name = "--separator",
            .help = "Between the values written",
            .fallback = "comma",
            .choices = {"comma", "space"}},
           {.name = "--unit", .help = "Of the lengths written", .fallback = "mm", .choices = {"mm", "cm"}},
           {.name = "--angles",
            .help = "Of the angles written",
            .fallback = "degrees",
            .choices = {"degrees", "radians"}},
           {.name = "--names", .help = "The names of the inputs' bones", .value_name = "a,b"},
           {.name = "--bones",
            .help = "Write only these bones, by name or index, in this order",
            .value_name = "a,b"},
           save_as_option()}),
      .run = run_convert};
}

}  // namespace bonetrack::cli
