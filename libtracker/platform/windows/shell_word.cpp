#include "libtracker/platform/shell_word.h"

#include <algorithm>
#include <array>

namespace bonetrack {

std::string shell_word(const std::string& text) {
  constexpr const char* kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.:/";
  // PowerShell splits a word that starts with a dash at a dot or a colon.
  if (!text.empty() && !text.starts_with('-') && text.find_first_not_of(kPlain) == std::string::npos)
    return text;
  // It also takes the typographer's quotes for the plain ones.
  constexpr std::array<std::string_view, 8> kActiveInDoubleQuotes{"\"", "“", "”", "„", "$", "`", "%", "!"};
  constexpr std::array<std::string_view, 5> kSingleQuotes{"'", "‘", "’", "‚", "‛"};
  const auto is_in_text = [&](std::string_view mark) { return text.find(mark) != std::string::npos; };
  if (std::ranges::none_of(kActiveInDoubleQuotes, is_in_text) && !text.ends_with('\\'))
    return '"' + text + '"';
  std::string word = "'";
  for (std::size_t at = 0; at < text.size(); ++at) {
    for (const std::string_view quote : kSingleQuotes) {
      if (std::string_view(text).substr(at).starts_with(quote)) word += quote;
    }
    word += text[at];
  }
  return word + "'";
}

}  // namespace bonetrack
