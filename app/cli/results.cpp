#include "app/cli/results.h"

#include <fmt/core.h>

#include "libtracker/platform/output_file.h"

namespace bonetrack::cli {

Options with_output_options(const Options& own, const std::string& other_kinds) {
  return joined(
      {{output_option(
           "OUT.csv",
           "A .csv" + other_kinds + ", or a figure as .svg, .pdf or .png (default: standard output)", false)},
       own,
       {{.name = "--json", .kind = Kind::kFlag, .help = "Give JSON, with a list for each column"}},
       options_of<FigureSettings>()});
}

void deliver(const Arguments& arguments, RunFiles& files,
             const std::function<std::string(const std::filesystem::path&)>& format,
             const std::function<std::string()>& json) {
  const std::filesystem::path file = given_path(arguments, "--output");
  if (!file.empty()) claim_result(file, files);
  const bool wants_json = arguments.has("--json");
  const std::string content = wants_json && !is_figure_name(file) ? json() : format(file);
  file.empty() ? fmt::print("{}", content) : write_file(file, content);
  if (wants_json && is_figure_name(file)) fmt::print("{}", json());
}

}  // namespace bonetrack::cli
