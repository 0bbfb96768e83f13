#include "libtracker/io/input/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "libtracker/base/error.h"

namespace bonetrack {

void check_json_shape(const Text& text) {
  constexpr int kMaxDepth = 32;
  constexpr int kMaxValues = 20'000'000;
  constexpr int kMaxContainers = 2'000'000;
  int depth = 0;
  int values = 0;
  int containers = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.content.size(); ++at) {
    const char letter = text.content[at];
    if (is_digit(letter)) continue;  // Most of a project.
    if (in_string && letter == '\\') ++at;
    in_string = in_string != (letter == '"');
    if (in_string) continue;
    const int opens = letter == '[' || letter == '{' ? 1 : 0;
    depth += opens - (letter == ']' || letter == '}' ? 1 : 0);
    containers += opens;
    values += letter == ',' ? 1 : 0;
    if (depth > kMaxDepth || values > kMaxValues || containers > kMaxContainers) {
      throw InputError(text.file, fmt::format("it exceeds the limit of {} levels, {} values or {} lists",
                                              kMaxDepth, kMaxValues, kMaxContainers));
    }
  }
}

JsonDocument::JsonDocument(const Text& text) : file_(text.file) {
  check_json_shape(text);
  try {
    root_ = std::make_shared<const nlohmann::json>(nlohmann::json::parse(text.content));
  } catch (const nlohmann::json::parse_error& error) {
    const std::string_view before = std::string_view(text.content).substr(0, error.byte - 1);
    const std::string_view rest = std::string_view(text.content).substr(before.size());
    throw InputError(file_, static_cast<int>(1 + std::ranges::count(before, '\n')),
                     rest.empty() ? "the JSON ends early; the file is cut short"
                                  : "this is not valid JSON, just before " + excerpt(rest));
  } catch (const nlohmann::json::out_of_range&) {
    throw InputError(file_, "a number in it is too large");
  }
}

JsonValue JsonValue::operator[](std::string_view key) const {
  std::optional<JsonValue> member = find(key);
  if (!member) fail(fmt::format("lacks the field \"{}\"", key));
  return std::move(*member);
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
  if (!value_->is_object()) fail("must be an object, in braces");
  auto member = value_->find(key);
  for (auto other = value_->begin(); member == value_->end() && other != value_->end(); ++other) {
    if (other.key().size() == key.size() && lower_case(other.key()) == key) member = other;
  }
  if (member == value_->end() || member->is_null()) return std::nullopt;
  return JsonValue(*member, *file_, (place_.empty() ? "" : place_ + '.').append(key));
}

std::vector<std::string> JsonValue::keys() const {
  if (!value_->is_object()) fail("must be an object, in braces");
  std::vector<std::string> result;
  for (auto member = value_->begin(); member != value_->end(); ++member) result.push_back(member.key());
  return result;
}

bool JsonValue::is_list() const {
  return value_->is_array();
}

std::vector<JsonValue> JsonValue::items(std::size_t limit) const {
  if (!value_->is_array()) fail("must be a list, in brackets");
  if (value_->size() > limit) fail(fmt::format("has {} items, and the limit is {}", value_->size(), limit));
  std::vector<JsonValue> result;
  result.reserve(value_->size());
  for (const nlohmann::json& item : *value_) {
    result.emplace_back(item, *file_, fmt::format("{}[{}]", place_, result.size()));
  }
  return result;
}

double JsonValue::number(double least, double greatest) const {
  if (!value_->is_number()) fail("must be a number");
  const auto value = value_->get<double>();
  if (value < least || value > greatest)
    fail(fmt::format("is {}, and must lie between {} and {}", value, least, greatest));
  return value;
}

int JsonValue::integer(int least, int greatest) const {
  const double value = number(least, greatest);
  if (value != std::floor(value)) fail("must be a whole number");
  return static_cast<int>(value);
}

std::vector<double> JsonValue::numbers(std::size_t count, double least, double greatest) const {
  if (!value_->is_array() || value_->size() != count)
    fail(fmt::format("must be a list of {} numbers", count));
  std::vector<double> result;
  result.reserve(count);
  JsonValue item = *this;
  for (const nlohmann::json& value : *value_) {
    item.value_ = &value;
    result.push_back(item.number(least, greatest));
  }
  return result;
}

bool JsonValue::boolean() const {
  if (!value_->is_boolean()) fail("must be true or false");
  return value_->get<bool>();
}

std::string JsonValue::text() const {
  if (!value_->is_string()) fail("must be text, in quotes");
  return value_->get<std::string>();
}

void JsonValue::fail(const std::string& cause) const {
  throw InputError(*file_, fmt::format("{} {}", place_.empty() ? "the file" : place_, cause));
}

}  // namespace bonetrack
