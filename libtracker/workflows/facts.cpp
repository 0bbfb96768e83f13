#include "libtracker/workflows/facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "libtracker/io/input/json_output.h"

namespace bonetrack {
namespace {

/// Counts come as doubles too, and must not get a decimal point.
Json json_number(double value) {
  const bool whole = value == std::trunc(value) && std::abs(value) < 0x1p53;
  return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

}  // namespace

Facts& Facts::add(const std::string& key, const std::string& text, Json value) {
  std::string line = key;
  std::ranges::replace(line, '_', ' ');
  line += text.empty() ? ":" : ": " + text;
  // A name from a file must not drive the terminal.
  std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, ' ');
  lines_.push_back(line);
  members_.emplace_back(key, std::make_shared<const Json>(std::move(value)));
  return *this;
}

Facts& Facts::text(const std::string& key, const std::string& value) {
  return add(key, value, value);
}

Facts& Facts::flag(const std::string& key, bool value) {
  return add(key, value ? "yes" : "no", value);
}

Facts& Facts::number(const std::string& key, double value) {
  return add(key, fmt::format("{:.7g}", value), json_number(value));
}

Facts& Facts::numbers(const std::string& key, const std::vector<double>& values) {
  Json items = Json::array();
  for (const double value : values) items.push_back(json_number(value));
  return add(key, fmt::format("{:.7g}", fmt::join(values, " ")), std::move(items));
}

Facts& Facts::list(const std::string& key, const std::vector<Facts>& items) {
  Json objects = Json::array();
  for (const Facts& item : items) objects.push_back(item.object());
  add(key, fmt::to_string(items.size()), std::move(objects));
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
  return json_line(object());
}

Json Facts::object() const {
  Json object = Json::object();
  for (const auto& [key, value] : members_) object[key] = *value;
  return object;
}

}  // namespace bonetrack
