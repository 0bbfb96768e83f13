#pragma once

#include <string>

namespace bonetrack {

/// Sorts names with their numbers as numbers, so that 2 comes before 10.
std::string natural_key(const std::string& name);

}  // namespace bonetrack
