#pragma once

#include <array>

namespace bonetrack {

using Colour = std::array<float, 3>;

/// A colour for each bone that people with the common kinds of colour blindness can tell apart.
Colour bone_colour(int bone);

}  // namespace bonetrack
