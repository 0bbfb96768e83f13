#include "libtracker/analysis/distance.h"

#include "libtracker/analysis/joints.h"
#include "libtracker/base/parallel.h"
#include "libtracker/mesh/surface_distance.h"

namespace bonetrack {

Curve distance_curve(const Mesh& first, const Track& first_track, const Mesh& second,
                     const Track& second_track, const Job& job) {
  const SurfaceDistance distance(first, second);
  const Track relative = relative_track(first_track, second_track);
  const int frames = static_cast<int>(relative.size());
  Curve curve{"distance", "mm", std::vector<double>(frames, kNoValue)};
  parallel_steps(frames, job, [&](int frame) {
    if (relative[frame]) curve.values[frame] = distance.at(*relative[frame]);
  });
  return curve;
}

}  // namespace bonetrack
