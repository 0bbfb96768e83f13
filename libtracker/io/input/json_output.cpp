#include "libtracker/io/input/json_output.h"

#include <algorithm>

#include "libtracker/base/parallel.h"

namespace bonetrack {
namespace {

bool is_plain(const Json& value) {
  return value.is_primitive() || (value.is_array() && std::ranges::all_of(value, &Json::is_primitive));
}

void append(std::string& text, const Json& value, const std::string& margin, bool in_list);

/// A long list, such as that of a track's poses, is shared out among the cores.
void append_items(std::string& text, const Json& list, const std::string& margin) {
  constexpr std::size_t kItemsInPart = 2000;
  std::vector<std::string> parts((list.size() + kItemsInPart - 1) / kItemsInPart);
  const auto write_part = [&](int part) {
    const std::size_t first = part * kItemsInPart;
    for (std::size_t index = first; index < std::min(first + kItemsInPart, list.size()); ++index) {
      parts[part].append(index == 0 ? "" : ",").append(margin);
      append(parts[part], list[index], margin, true);
    }
  };
  parts.size() == 1 ? write_part(0) : parallel_for(static_cast<int>(parts.size()), write_part);
  for (const std::string& part : parts) text += part;
}

void append(std::string& text, const Json& value, const std::string& margin, bool in_list) {
  if (value.empty() || is_plain(value) || (in_list && std::ranges::all_of(value, is_plain))) {
    text += json_line(value);
    return;
  }
  const std::string inner = margin + "  ";
  text += value.is_array() ? '[' : '{';
  if (value.is_array()) {
    append_items(text, value, inner);
  } else {
    for (auto item = value.begin(); item != value.end(); ++item) {
      text += (item == value.begin() ? "" : ",") + inner + json_line(item.key()) + ": ";
      append(text, *item, inner, false);
    }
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
