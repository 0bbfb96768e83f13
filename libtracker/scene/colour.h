#pragma once

#include <array>

namespace bonetrack {

using Colour = std::array<float, 3>;

/// 64 bones differ in colour, and the first seven also to people with the common kinds of colour blindness.
Colour bone_colour(int bone);

}  // namespace bonetrack
