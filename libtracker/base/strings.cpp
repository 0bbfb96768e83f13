#include "libtracker/base/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace bonetrack {

std::string_view trimmed(std::string_view text, std::string_view letters) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(letters)));
  return text.substr(0, text.find_last_not_of(letters) + 1);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 40);
  const auto inside_letter = [&] { return (static_cast<unsigned char>(text[length]) & 0xC0U) == 0x80U; };
  while (length < text.size() && inside_letter()) ++length;
  std::string start(text.substr(0, length));
  std::ranges::replace_if(start, [](unsigned char letter) { return letter < ' '; }, ' ');
  return fmt::format("'{}{}'", start, length < text.size() ? "..." : "");
}

}  // namespace bonetrack
