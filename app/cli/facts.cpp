#include "app/cli/facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "libtracker/io/input/json.h"

namespace bonetrack::cli {
namespace {

std::string json_number(double value) {
  return std::isfinite(value) ? fmt::to_string(value) : "null";
}

}  // namespace

Facts& Facts::add(const std::string& key, const std::string& text, const std::string& json) {
  std::string line = key;
  std::ranges::replace(line, '_', ' ');
  line += text.empty() ? ":" : ": " + text;
  // A name from a file must not drive the terminal.
  std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, ' ');
  lines_.push_back(line);
  members_.push_back(fmt::format("{}: {}", json_string(key), json));
  return *this;
}

Facts& Facts::text(const std::string& key, const std::string& value) {
  return add(key, value, json_string(value));
}

Facts& Facts::flag(const std::string& key, bool value) {
  return add(key, value ? "yes" : "no", value ? "true" : "false");
}

Facts& Facts::number(const std::string& key, double value) {
  return add(key, fmt::format("{:.7g}", value), json_number(value));
}

Facts& Facts::numbers(const std::string& key, const std::vector<double>& values) {
  std::vector<std::string> items(values.size());
  std::ranges::transform(values, items.begin(), json_number);
  return add(key, fmt::format("{:.7g}", fmt::join(values, " ")), fmt::format("[{}]", fmt::join(items, ", ")));
}

Facts& Facts::list(const std::string& key, const std::vector<Facts>& items) {
  std::vector<std::string> objects;
  objects.reserve(items.size());
  for (const Facts& item : items) objects.push_back(item.as_json());
  add(key, fmt::to_string(items.size()), fmt::format("[{}]", fmt::join(objects, ", ")));
  for (std::size_t index = 0; index < items.size(); ++index) {
    std::string margin = fmt::format("{:3}  ", index);
    for (const std::string& line : items[index].lines_) {
      lines_.push_back(margin + line);
      margin.assign(margin.size(), ' ');
    }
  }
  return *this;
}

std::string Facts::as_text() const {
  return fmt::format("{}", fmt::join(lines_, "\n"));
}

std::string Facts::as_json() const {
  return fmt::format("{{{}}}", fmt::join(members_, ", "));
}

}  // namespace bonetrack::cli
