#pragma once

#include "libtracker/synthetic/labelled_ct.h"

namespace bonetrack {

inline constexpr int kPawDigits = 5;
inline constexpr int kBonesOfADigit = 6;
inline constexpr int kCarpalRows = 2;  ///< The first bones of each digit.

/// The CT of a paw with thirty bones, which are listed digit by digit.
LabelledCt procedural_paw();

}  // namespace bonetrack
