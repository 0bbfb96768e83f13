// What the commands share that measure a trial, and give a table or a figure.
#pragma once

#include "app/cli/frame/terminal.h"
#include "app/cli/inputs.h"
#include "libtracker/workflows/result_output.h"

namespace bonetrack::cli {

/// -o, `own`, --json, and the options of a figure.
Options with_output_options(const Options& own, const std::string& other_kinds = "");

/// Writes to the file of --output, or else prints. With --json that is `json`, which a figure leaves to
/// standard output.
void deliver(const Arguments& arguments, RunFiles& files,
             const std::function<std::string(const std::filesystem::path&)>& format,
             const std::function<std::string()>& json);

/// Calls `measure` with a job that shows its progress, and that Ctrl-C stops.
template <class Measure>
auto measured(const Measure& measure) {
  const TerminalJob terminal("Measuring");
  auto result = measure(terminal.job());
  if (terminal.job().stopped()) throw Interrupted("nothing is written");
  return result;
}

template <class Result>
void deliver(const Arguments& arguments, Inputs& inputs, const Result& result) {
  const auto format = [&](const std::filesystem::path& file) {
    return format_result(file, result, inputs.loaded, settings_of<FigureSettings>(arguments), warnings_job());
  };
  deliver(arguments, inputs.files, format, [&] { return format_json(result.columns()); });
}

}  // namespace bonetrack::cli
