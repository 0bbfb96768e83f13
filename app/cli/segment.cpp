#include "libtracker/workflows/segment.h"

#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/frame/rows.h"
#include "app/cli/frame/terminal.h"
#include "app/cli/inputs.h"

namespace bonetrack::cli {
namespace {

void run_segment(const Arguments& arguments) {
  auto settings = settings_of<SegmentSettings>(arguments);
  settings.ct.file = arguments.path("CT");
  RunFiles files;
  const std::vector<SegmentedBone> bones = [&] {
    const TerminalJob terminal("Segmenting");
    return segment_ct(arguments.path("--output"), settings, files, terminal.job());
  }();
  if (bones.empty()) throw Interrupted("nothing was written");
  Rows rows{{"name", "value", "mm3", "point"}};
  for (const auto& [name, value, volume, point] : bones) {
    rows.push_back({name, std::to_string(value), fmt::format("{:.{}f}", volume, volume < 100 ? 2 : 0),
                    fmt::format("{},{},{}", point.x, point.y, point.z)});
  }
  fmt::print("{}", arguments.has("--json") ? describe(bones).as_json() + '\n' : aligned(rows));
}

}  // namespace

Command segment_command() {
  return {.name = "segment",
          .summary = "Split a CT into its bones, and write their label map",
          .details =
              "Prints each bone with a point inside it. A seed there names the bone; seeds of two names in\n"
              "one bone split it, and seeds of one name in two bones join them. See docs/segment.md.",
          .options = joined({{{.name = "CT",
                               .kind = Kind::kPath,
                               .help = "A volume, or a folder of DICOM files or of slices",
                               .required = true},
                              output_option("F.seg.nrrd", "The label map, on the CT's grid")},
                             options_of<SegmentSettings>(),
                             {json_option()}}),
          .run = run_segment};
}

}  // namespace bonetrack::cli
