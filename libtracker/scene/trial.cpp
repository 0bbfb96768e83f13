#include "libtracker/scene/trial.h"

#include <algorithm>
#include <utility>

namespace bonetrack {

Bone make_bone(std::string name, Volume volume, BoneKind kind) {
  const Vec3 centre = centroid(volume);
  return {.name = std::move(name),
          .kind = kind,
          .volume = std::make_shared<const Volume>(std::move(volume)),
          .centre = centre};
}

int Trial::frame_count() const {
  int count = views.empty() ? 0 : views.front().video->frame_count();
  for (const View& view : views) count = std::min(count, view.video->frame_count());
  return count;
}

int Trial::first_frame() const {
  int first = 0;
  for (const View& view : views) first = std::max(first, -view.video->decisions().frame_offset);
  return first;
}

std::vector<Camera> Trial::cameras() const {
  std::vector<Camera> result;
  result.reserve(views.size());
  for (const View& view : views) result.push_back(view.camera);
  return result;
}

}  // namespace bonetrack
