#pragma once

#include <gmock/gmock.h>

#include <regex>
#include <string>

namespace bonetrack::test {

/// The whole text matches. GoogleTest's own patterns have no [classes] on Windows.
MATCHER_P(is_like, pattern, "") {
  return std::regex_match(std::string(arg), std::regex(pattern));
}

}  // namespace bonetrack::test
