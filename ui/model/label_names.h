#pragma once

// What the name of a label map's segment says about it.

#include <span>
#include <string>
#include <vector>

#include "libtracker/scene/project.h"

namespace bonetrack::ui {

enum class Tissue : std::uint8_t {
  kBone,  ///< Or a tooth or an implant.
  kSoft,
  kUnknown,
};

/// By the English and Latin words in it: "rib_left_4" is bone, and "iliac_artery" and "spinal cord" are not.
Tissue tissue_named(const std::string& name);

/// Which segments to offer as bones. A name that says nothing counts as a bone's, unless the map names soft
/// tissue too or has more such names than a limb has bones. Bones that `segment` has numbered are passed over
/// if others have names.
std::vector<bool> likely_bones(std::span<const BoneSource> segments);

}  // namespace bonetrack::ui
