#include "app/cli/synth_limb.h"

#include <fmt/core.h>

#include "app/cli/frame/terminal.h"
#include "libtracker/base/error.h"
#include "libtracker/io/input/limits.h"
#include "libtracker/io/input/table.h"
#include "libtracker/synthetic/procedural_ct.h"
#include "libtracker/synthetic/procedural_paw.h"
#include "libtracker/workflows/selection.h"

namespace bonetrack::cli {
namespace {

struct NumberOption {
  const char* name;
  double LimbOptions::* member;
  double least;
  double greatest;
  const char* help;
};

constexpr std::array<NumberOption, 7> kNumberOptions{{
    {"--swing", &LimbOptions::swing_degrees, 0, 90, "The main joint's swing either way, in degrees"},
    {"--bend", &LimbOptions::bend_degrees, -180, 180,
     "The middle of that swing, in degrees from the scanned angle"},
    {"--calibration-error", &LimbOptions::calibration_error_degrees, 0, 10,
     "Write one calibration rotated about its source by these degrees"},
    {"--late", &LimbOptions::late_frames, -1000, 1000, "Camera 1's frame n shows the moment n plus this"},
    {"--scale", &LimbOptions::scale, 0.01, 100, "Multiply every length in the trial by this"},
    {"--margin", &LimbOptions::margin_mm, 0, 10'000, "Crop the CT this many mm around the listed bones"},
    {"--trim", &LimbOptions::trim, 0, 0.45, "The share of its pages that the tracker's CT loses at each end"},
}};

Vec3 parse_voxel_size(const std::string& text) {
  const std::vector<std::string> words = split_list(text);
  Vec3 size;
  for (int axis = 0; axis < 3; ++axis) {
    size[axis] = words.size() == 3 ? parse_number(words[axis]).value_or(0) : 0;
    if (size[axis] >= kMinVoxelSize && size[axis] <= kMaxVoxelSize) continue;
    throw InputError(fmt::format("--voxel-size {}: give three numbers from {} to {}, as in 1,1,1", text,
                                 kMinVoxelSize, kMaxVoxelSize));
  }
  return size;
}

std::vector<int> parse_label_values(const std::string& text) {
  std::vector<int> values;
  for (const std::string& word : split_list(text)) {
    const std::size_t colon = word.find(':');
    const double first = parse_number(word.substr(0, colon)).value_or(0);
    const double last = colon == std::string::npos ? first : parse_number(word.substr(colon + 1)).value_or(0);
    if (!(first >= 1 && first <= last && last <= 65535) || first != std::floor(first) ||
        last != std::floor(last))
      throw InputError(fmt::format("--soft-labels {}: give label values or ranges, as in 1:24,51", text));
    for (int value = static_cast<int>(first); value <= static_cast<int>(last); ++value)
      values.push_back(value);
  }
  return values;
}

LabelledCt read_source(const Arguments& arguments) {
  if (!arguments.has("--ct")) return arguments.has("--paw") ? procedural_paw() : procedural_ct();
  LimbSource source{.ct = arguments.path("--ct"), .labels = arguments.path("--labels")};
  if (arguments.has("--voxel-size")) source.voxel_size = parse_voxel_size(arguments.text("--voxel-size"));
  if (arguments.has("--soft-labels"))
    source.soft_labels = parse_label_values(arguments.text("--soft-labels"));
  LabelledCt ct = read_labelled_ct(source, warnings_job());
  if (!arguments.has("--names")) return ct;
  const std::vector<std::string> names = split_list(arguments.text("--names"));
  if (names.size() != ct.names.size())
    throw InputError(fmt::format("--names has {} names for {} bones", names.size(), ct.names.size()));
  ct.names = names;
  return ct;
}

}  // namespace

std::vector<Option> limb_options() {
  std::vector<Option> options{
      {.name = "--limb",
       .kind = Kind::kFlag,
       .help = "Make a whole limb from a procedural CT; the options below need this, --paw or --ct"},
      {.name = "--paw", .kind = Kind::kFlag, .help = "The same from a procedural paw of 30 bones"},
      {.name = "--ct", .kind = Kind::kPath, .help = "Make a whole limb from this CT, in Hounsfield units"},
      {.name = "--labels", .kind = Kind::kPath, .help = "The CT's label map; each label is a bone"},
      {.name = "--voxel-size", .help = "In mm, where both are TIFF stacks", .value_name = "X,Y,Z"},
      {.name = "--soft-labels", .help = "The values of labels that are no bones", .value_name = "1:24,51"},
      {.name = "--names", .help = "The names of all the labelled bones, in order", .value_name = "a,b"},
      {.name = "--fast",
       .kind = Kind::kFlag,
       .help = "Move 2.5 times as fast and further, at a dose of 0.28"},
      {.name = "--joint",
       .help = "The main joint's two bones (default the largest, and its neighbour that carries most)",
       .value_name = "a,b"},
      {.name = "--view-along", .kind = Kind::kFlag, .help = "Camera 0 looks along the limb, not across it"},
      {.name = "--cropped",
       .kind = Kind::kFlag,
       .help = "Write only trial.cfg, with each bone's stack cropped"}};
  for (const NumberOption& number : kNumberOptions) {
    options.push_back({.name = number.name,
                       .kind = Kind::kNumber,
                       .help = number.help,
                       .fallback = fmt::format("{}", LimbOptions{}.*number.member),
                       .least = number.least,
                       .greatest = number.greatest});
  }
  return options;
}

bool wants_limb(const Arguments& arguments) {
  return arguments.has("--limb") || arguments.has("--paw") || arguments.has("--ct");
}

void check_kind_of_trial(const Arguments& arguments) {
  if (arguments.has("--ct") != arguments.has("--labels"))
    throw InputError("--ct and --labels go together: a CT, and the label map of its bones");
  if (arguments.has("--limb") && arguments.has("--paw"))
    throw InputError("--limb and --paw each make a CT of their own; give one of them");
  for (const char* flag : {"--limb", "--paw"}) {
    if (arguments.has(flag) && arguments.has("--ct"))
      throw InputError(fmt::format("{} makes its own CT; leave it out to use --ct", flag));
  }
  for (const char* flag : {"--voxel-size", "--soft-labels", "--names"}) {
    if (arguments.has(flag) && !arguments.has("--ct"))
      throw InputError(fmt::format("{} describes a CT; give --ct and --labels too", flag));
  }
  if (!wants_limb(arguments)) {
    for (const Option& option : limb_options()) {
      if (arguments.has(option.name))
        throw InputError(
            fmt::format("{} is for a whole limb; give --ct and --labels too, or --limb", option.name));
    }
    return;
  }
  for (const char* flag : {"--from", "--poses", "--bone-count", "--cameras", "--preset", "--peak-mm",
                           "--peak-degrees", "--placement", "--impact", "--without", "--with"}) {
    if (arguments.has(flag))
      throw InputError(fmt::format("{} does not go with a whole limb; leave it out", flag));
  }
}

LimbTrial make_limb(const Arguments& arguments) {
  LimbOptions options = arguments.has("--fast") ? LimbOptions::fast() : LimbOptions{};
  options.seed = arguments.integer("--seed");
  options.view_along = arguments.has("--view-along");
  if (arguments.has("--frames")) options.frames = arguments.integer("--frames");
  if (arguments.has("--size")) options.size = arguments.integer("--size");
  if (arguments.has("--dose")) options.dose = arguments.number("--dose");
  for (const NumberOption& number : kNumberOptions) options.*number.member = arguments.number(number.name);

  const LabelledCt source = read_source(arguments);
  std::vector<Bone> named;
  for (const std::string& name : source.names) named.push_back({.name = name});
  if (arguments.has("--bones")) options.bones = parse_bones(arguments.text("--bones"), named);
  if (arguments.has("--joint")) {
    const std::vector<std::string> words = split_list(arguments.text("--joint"));
    if (words.size() != 2) throw InputError("--joint takes two bones, as in tibia,talus");
    options.joint = {parse_bone("--joint", words[0], named), parse_bone("--joint", words[1], named)};
  }
  return synthesize_limb(source, options);
}

}  // namespace bonetrack::cli
