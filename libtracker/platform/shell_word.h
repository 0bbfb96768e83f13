#pragma once

#include <string>

namespace bonetrack {

/// The text as one word of a command, in quotes unless it needs none. The command is for a POSIX shell, or on
/// Windows for PowerShell; there, cmd reads it alike unless the text holds one of % $ ` ! or a double quote.
std::string shell_word(const std::string& text);

}  // namespace bonetrack
