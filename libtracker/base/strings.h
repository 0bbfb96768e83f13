#pragma once

#include <string>
#include <string_view>

namespace bonetrack {

inline bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}
std::string_view trimmed(std::string_view text, std::string_view letters = " \t\n");
/// Changes ASCII letters only.
std::string lower_case(std::string_view text);
/// The start of a user's text in quotes, for a message.
std::string excerpt(std::string_view text);

}  // namespace bonetrack
