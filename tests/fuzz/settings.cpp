// The formats made of keys and values: trials, filters, batch files and studies. Each gets every input.

#include "app/study/study.h"
#include "libtracker/io/project/batch_file.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/io/project/filter_file.h"
#include "tests/fuzz/fuzz.h"

using namespace bonetrack;
using namespace bonetrack::test;

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::optional<Text> text = text_of(data, size);
  if (!text) return 0;
  if (const auto project = accepted([&] { return parse_cfg(*text, {}); })) require(!project->cameras.empty());
  if (const auto batch = accepted([&] { return parse_batch(*text, {}); })) require(!batch->trials.empty());
  if (const auto filters = accepted([&] { return parse_filters(*text); })) {
    require(parse_filters({"written", format_filters(*filters)}).drr_filters == filters->drr_filters);
  }
  using enum Kind;
  const std::vector<Option> columns{{"--start", kPath}, {"--bones", kText}, {"--contact", kFlag}};
  if (const auto table = accepted([&] { return study::parse_study(*text, "/results", columns, {}); })) {
    for (const study::Entry& entry : table->entries)
      require(entry.folder.lexically_normal().parent_path() == "/results");
  }
  return 0;
}
