#pragma once

#include <string>

namespace bonetrack {

/// The text as one word of a POSIX shell's command, in quotes unless it needs none.
std::string shell_word(const std::string& text);

}  // namespace bonetrack
