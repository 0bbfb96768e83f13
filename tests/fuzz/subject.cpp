// The subject file. What is read must be written in a form that reads again.

#include "libtracker/io/project/subject_file.h"
#include "tests/fuzz/fuzz.h"

using namespace bonetrack;
using namespace bonetrack::test;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::optional<Text> text = text_of(data, size);
  if (!text) return 0;
  if (const auto subject = accepted([&] { return parse_subject(*text, {}); })) {
    for (const SubjectTrial& trial : subject->trials)
      require(stated_project(*subject, trial).cameras.size() == trial.videos.size());
    const auto written = accepted([&] { return format_subject(*subject, text->file); });
    if (written) require(parse_subject({text->file, *written}, {}).trials.size() == subject->trials.size());
  }
  return 0;
}
