#include "libtracker/io/input/json_output.h"

#include <algorithm>

namespace bonetrack {
namespace {

bool is_plain(const Json& value) {
  return value.is_primitive() || (value.is_array() && std::ranges::all_of(value, &Json::is_primitive));
}

void append(std::string& text, const Json& value, const std::string& margin, bool in_list) {
  if (value.empty() || is_plain(value) || (in_list && std::ranges::all_of(value, is_plain))) {
    text += json_line(value);
    return;
  }
  const std::string inner = margin + "  ";
  text += value.is_array() ? '[' : '{';
  for (auto item = value.begin(); item != value.end(); ++item) {
    text += (item == value.begin() ? "" : ",") + inner;
    if (value.is_object()) text += json_line(item.key()) + ": ";
    append(text, *item, inner, value.is_array());
  }
  text += margin + (value.is_array() ? ']' : '}');
}

}  // namespace

std::string json_line(const Json& value) {
  // The library puts a space after a colon only when it breaks lines. No string holds a raw line break.
  std::string text = value.dump(0, ' ', false, Json::error_handler_t::replace);
  for (std::size_t at = text.find(",\n"); at != std::string::npos; at = text.find(",\n", at + 1))
    text[at + 1] = ' ';
  std::erase(text, '\n');
  return text;
}

std::string format_json(const Json& value) {
  std::string text;
  append(text, value, "\n", false);
  return text + '\n';
}

}  // namespace bonetrack
