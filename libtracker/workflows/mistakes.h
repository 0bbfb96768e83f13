// The mistakes that a trial's set-up may hold. None of them is tried against the images here.
#pragma once

#include <set>

#include "libtracker/scene/finding.h"
#include "libtracker/workflows/open.h"

namespace bonetrack {

struct Mistake {
  std::vector<Finding> findings{};  ///< What to say if the images bear it out.
  Project mended{};
  /// Where a volume's size or side is wrong: these bones, and factors for their columns, rows and pages. Only
  /// for a stack can the project say so too.
  std::vector<int> stretched{};
  Vec3 stretch{1, 1, 1};
};

/// The trial with the mistake mended. Only the files that it concerns are read again. Throws InputError.
Loaded mended(const Loaded& given, const Mistake& mistake);

/// Units and backgrounds that the files themselves make unlikely.
std::vector<Mistake> mistakes_of_files(const Loaded& loaded);
/// Images that are mirrored, upside down, another camera's, or whole frames from `frame`.
std::vector<Mistake> mistakes_of_cameras(const Loaded& loaded, int frame);
/// Of a trial that has a lens model or a lookup table: to apply them where they are not, and the reverse.
std::vector<Mistake> mistakes_of_lenses(const Loaded& loaded);
/// Voxel sizes that are far off, shared by these bones.
std::vector<Mistake> gross_size_mistakes(const Loaded& loaded, const std::vector<int>& bones);

Mistake side_mistake(const Loaded& loaded, const std::vector<int>& bones);
Mistake polarity_mistake(const Loaded& loaded, const std::set<int>& inverted);
Mistake size_mistake(const Loaded& loaded, const std::vector<int>& bones, double in_slices,
                     double between_slices);
Finding wrong_bone(const Loaded& loaded, int bone);

/// Those of `among` whose voxel size and flip are stated as those of `bone` are.
std::vector<int> bones_stated_alike(const Loaded& loaded, int bone, std::vector<int> among);

}  // namespace bonetrack
