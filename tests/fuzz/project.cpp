// The project file. What is read must be written in a form that reads again.

#include "libtracker/io/project/project_file.h"
#include "tests/fuzz/fuzz.h"

using namespace bonetrack;
using namespace bonetrack::test;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::optional<Text> text = text_of(data, size);
  if (!text) return 0;
  if (const auto project = accepted([&] { return parse_project(*text, {}); })) {
    const auto written = accepted([&] { return format_project(*project, text->file); });
    if (written) require(parse_project({text->file, *written}, {}).tracks.size() == project->tracks.size());
  }
  return 0;
}
