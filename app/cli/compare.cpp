#include "libtracker/analysis/compare.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/facts.h"
#include "app/cli/frame/selection.h"
#include "app/cli/tracked_bones.h"
#include "libtracker/base/error.h"
#include "libtracker/io/export/tables.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/platform/output_file.h"

namespace bonetrack::cli {
namespace {

/// The options by which SECOND is read: those of FIRST, unless it has its own.
Arguments second_arguments(const Arguments& arguments) {
  Arguments second;
  for (const Option& option : with_pose_options({})) {
    const std::string own = "--second-" + option.name.substr(2);
    const std::string& source = arguments.has(own) ? own : option.name;
    second.add(option, arguments.has(source) ? arguments.texts(source) : std::vector<std::string>{});
  }
  return second;
}

Facts facts_of(const std::string& name, const Comparison& comparison) {
  std::vector<Facts> axes;
  for (const Agreement& axis : comparison.agreements) {
    axes.emplace_back()
        .text("name", axis.heading)
        .number("bias", axis.bias)
        .number("precision", axis.precision)
        .numbers("limits_of_agreement", {axis.lower_limit, axis.upper_limit});
  }
  return Facts()
      .text("name", name)
      .number("frames", comparison.frames)
      .number("only_first", comparison.only_first)
      .number("only_second", comparison.only_second)
      .number("share_within", comparison.share_within)
      .number("rms_mm", comparison.root_mean_square.mm)
      .number("rms_degrees", comparison.root_mean_square.degrees)
      .number("worst_mm", comparison.worst.mm)
      .number("worst_degrees", comparison.worst.degrees)
      .list("axes", axes)
      .text("mismatch", comparison.mismatch);
}

std::string text_of(std::string name, const Comparison& c, const PoseError& limits) {
  std::ranges::replace_if(name, [](unsigned char letter) { return letter < ' '; }, ' ');
  std::string text =
      fmt::format("{}: {} frames in both tracks, {} only in the first, {} only in the second\n", name,
                  c.frames, c.only_first, c.only_second);
  if (c.frames == 0) return text;
  text += fmt::format(
      "  {:.1f}% of those in both are within {:g} mm and {:g} degrees\n"
      "  root mean square {:.3f} mm and {:.3f} degrees; worst {:.3f} mm and {:.3f} degrees\n"
      "  {:<12}{:>9}{:>11}{:>24}\n",
      100 * c.share_within, limits.mm, limits.degrees, c.root_mean_square.mm, c.root_mean_square.degrees,
      c.worst.mm, c.worst.degrees, "", "bias", "precision", "limits of agreement");
  for (const Agreement& axis : c.agreements) {
    text += fmt::format("  {:<12}{:>9.3f}{:>11.3f}{:>12.3f}{:>12.3f}\n", axis.heading, axis.bias,
                        axis.precision, axis.lower_limit, axis.upper_limit);
  }
  return c.mismatch.empty() ? text : text + "  " + c.mismatch + ".\n";
}

/// A track for each bone of `first`, without the frames that were not asked for.
Tracks read_second(const Arguments& arguments, const TrackedBones& first) {
  const std::filesystem::path file = arguments.path("SECOND");
  const std::vector<int> chosen = selected_bones(arguments, {.bones = first.bones});
  Tracks tracks =
      match_bones(file, read_poses(second_arguments(arguments), file), bone_names(first.project), chosen);
  if (!arguments.has("--frames")) return tracks;
  const FrameRange range =
      parse_frames(arguments.text("--frames"), static_cast<int>(first.tracks.front().size()));
  for (Track& track : tracks) keep_frames(track, range);
  return tracks;
}

std::filesystem::path trial_of(const Arguments& arguments) {
  if (arguments.has("--trial")) return arguments.path("--trial");
  for (const char* name : {"FIRST", "SECOND"}) {
    if (is_project_name(arguments.path(name))) return arguments.path(name);
  }
  return {};
}

void run_compare(const Arguments& arguments) {
  check_output(arguments, "--output", {"FIRST", "SECOND", "--trial"});
  const TrackedBones first =
      read_tracked_bones(arguments, trial_of(arguments), arguments.path("FIRST"), "--bones");
  Tracks second = read_second(arguments, first);
  std::size_t frames = first.tracks.front().size();
  for (const Track& track : second) frames = std::max(frames, track.size());
  const PoseError limits{arguments.number("--limit-mm"), arguments.number("--limit-degrees")};
  Curves differences;
  std::vector<Facts> rows;
  std::string text;
  int pairs = 0;
  for (const int index : selected_bones(arguments, {.bones = first.bones})) {
    const Bone& bone = first.bones[index];
    second[index].resize(frames);
    const Comparison comparison = compare_tracks(first.tracks[index], second[index], bone.centre, limits);
    append_curves(differences, bone.name, difference_curves(first.tracks[index], second[index], bone.centre));
    rows.push_back(facts_of(bone.name, comparison));
    text += text_of(bone.name, comparison, limits);
    pairs += comparison.frames;
  }
  if (pairs == 0) throw InputError("in no frame do both tracks have a pose of the same bone");
  first.warn_of_unknown_centres();
  if (arguments.has("--output"))
    write_file(arguments.path("--output"), format_csv(differences, first.frame_rate));
  fmt::print("{}", arguments.has("--json") ? Facts().list("bones", rows).as_json() + '\n' : text);
}

Option limit_option(const char* name, const char* fallback) {
  return {.name = name,
          .kind = Kind::kNumber,
          .help = "Two poses agree if they are within both limits",
          .fallback = fallback,
          .least = 1e-9};
}

}  // namespace

Command compare_command() {
  std::vector<Option> options = with_pose_options(with_trial_options(
      {{.name = "FIRST",
        .kind = Kind::kPath,
        .help = "The reference: a .tra, an XMALab .csv or a project",
        .required = true},
       {.name = "SECOND", .kind = Kind::kPath, .help = "The track to judge", .required = true},
       {.name = "--trial",
        .kind = Kind::kPath,
        .help = "The trial, for the bones' names and centres",
        .value_name = "TRIAL"},
       {.name = "-o,--output",
        .kind = Kind::kPath,
        .help = "Write the differences by frame",
        .value_name = "F.csv"},
       limit_option("--limit-mm", "1"),
       limit_option("--limit-degrees", "2"),
       {.name = "--json", .kind = Kind::kFlag, .help = "Print JSON"},
       frames_option(),
       bones_option()}));
  for (Option option : with_pose_options({})) {
    option.help = fmt::format("As {}, for SECOND alone", option.name);
    option.name = "--second-" + option.name.substr(2);
    option.fallback.clear();
    options.push_back(std::move(option));
  }
  return {.name = "compare",
          .summary = "Give the bias, precision and limits of agreement between two tracks",
          .details = "Differences are SECOND less FIRST, at each bone's centre and in the world's axes.",
          .options = std::move(options),
          .run = run_compare};
}

}  // namespace bonetrack::cli
