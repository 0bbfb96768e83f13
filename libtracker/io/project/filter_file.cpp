#include "libtracker/io/project/filter_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/project/filter_schema.h"
#include "libtracker/platform/output_file.h"

namespace bonetrack {
namespace {

/// The file holds slider positions; the settings are exp(slope x position - 5).
constexpr double kStepSlope = 7;
constexpr double kIntensitySlope = 15;

double from_slider(double position, double slope) {
  // Rounded, so that a setting such as 0.5 reads back as it was written.
  const double value = std::exp(slope * position - 5);
  return parse_number(fmt::format("{:.12g}", value)).value_or(value);
}

double to_slider(double value, double slope) {
  return (std::log(value) + 5) / slope;
}

/// Moves to the next line inside a block; false at the line that ends it.
bool next_in_block(KeyValues& entries, std::string_view block) {
  if (!entries.next())
    entries.lines().fail(fmt::format("the file ends before {}_end; it may be cut short", block));
  return entries.key() != lower_case(block) + "_end";
}

[[noreturn]] void fail_unknown(const KeyValues& entries, std::string_view expected) {
  entries.lines().fail(
      fmt::format("{} is not known here; expected {}", excerpt(entries.lines().line()), expected));
}

Filter parse_filter(KeyValues& entries) {
  constexpr std::string_view kSuffix = "filter_begin";
  const std::string_view key = entries.key();
  std::optional<Filter> filter =
      key.ends_with(kSuffix) ? filter_named(key.substr(0, key.size() - kSuffix.size())) : std::nullopt;
  if (!filter) fail_unknown(entries, "a Sobel, Contrast, Gaussian or Sharpen filter, or the end of the list");
  const std::string block = fmt::format("{}Filter", filter_name(*filter));
  const std::vector<FilterParameter> parameters = filter_parameters(*filter);
  while (next_in_block(entries, block)) {
    const auto parameter = std::ranges::find(
        parameters, entries.key(), [](const FilterParameter& known) { return lower_case(known.vie_key); });
    if (parameter == parameters.end()) fail_unknown(entries, fmt::format("a key of {0}, or {0}_end", block));
    *parameter->value = entries.numbers(1, parameter->least, parameter->greatest)[0];
  }
  return *filter;
}

std::vector<Filter> parse_chain(KeyValues& entries, std::string_view block) {
  std::vector<Filter> chain;
  while (next_in_block(entries, block)) {
    if (chain.size() == kMaxFilters)
      entries.lines().fail(fmt::format("the limit is {} filters", kMaxFilters));
    chain.push_back(parse_filter(entries));
  }
  return chain;
}

void parse_ray_caster(KeyValues& entries, RayCaster& caster) {
  while (next_in_block(entries, "DrrRenderer")) {
    if (entries.key() == "sampledistance") {
      caster.step_mm = from_slider(entries.numbers(1, 0, 2)[0], kStepSlope);
    } else if (entries.key() == "rayintensity") {
      caster.intensity = from_slider(entries.numbers(1, 0, 2)[0], kIntensitySlope);
    } else if (entries.key() == "cutoff") {
      caster.cutoff = entries.numbers(1, 0, 1)[0];
    } else {
      fail_unknown(entries, "SampleDistance, RayIntensity, Cutoff or DrrRenderer_end");
    }
  }
}

std::string format_block(std::string_view name, const std::string& content) {
  return fmt::format("{0}_begin\n{1}{0}_end\n", name, content);
}

std::string format_chain(std::vector<Filter> chain) {
  std::string text;
  for (Filter& filter : chain) {
    std::string keys;
    for (const FilterParameter& parameter : filter_parameters(filter)) {
      keys += fmt::format("{} {}\n", parameter.vie_key, *parameter.value);
    }
    text += format_block(fmt::format("{}Filter", filter_name(filter)), keys);
  }
  return text;
}

}  // namespace

FilterSettings parse_filters(const Text& text, FilterSettings base) {
  KeyValues entries(text);
  if (!entries.next()) throw InputError(text.file, "it holds no filter settings; save them again");
  do {
    if (entries.key() == "radfilters_begin") {
      base.radiograph_filters = parse_chain(entries, "RadFilters");
    } else if (entries.key() == "drrfilters_begin") {
      base.drr_filters = parse_chain(entries, "DrrFilters");
    } else if (entries.key() == "drrrenderer_begin") {
      parse_ray_caster(entries, base.ray_caster);
    } else {
      fail_unknown(entries, "RadFilters_begin, DrrRenderer_begin or DrrFilters_begin, as in a .vie file");
    }
  } while (entries.next());
  return base;
}

FilterSettings read_filters(const std::filesystem::path& file, FilterSettings base) {
  return parse_filters(read_text(file), std::move(base));
}

std::string format_filters(const FilterSettings& settings) {
  const RayCaster& caster = settings.ray_caster;
  return format_block("RadFilters", format_chain(settings.radiograph_filters)) +
         format_block("DrrRenderer",
                      fmt::format("SampleDistance {:.15g}\nRayIntensity {:.15g}\nCutoff {}\n",
                                  to_slider(caster.step_mm, kStepSlope),
                                  to_slider(caster.intensity, kIntensitySlope), caster.cutoff)) +
         format_block("DrrFilters", format_chain(settings.drr_filters));
}

void write_filters(const std::filesystem::path& file, const FilterSettings& settings) {
  write_file(file, format_filters(settings));
}

}  // namespace bonetrack
