#include "libtracker/analysis/distance.h"

#include <algorithm>
#include <span>

#include "libtracker/analysis/joints.h"
#include "libtracker/base/parallel.h"
#include "libtracker/mesh/surface_distance.h"

namespace bonetrack {

Curve distance_curve(const Mesh& first, const Track& first_track, const Mesh& second,
                     const Track& second_track, const Job& job) {
  constexpr int kFramesAtOnce = 32;
  const SurfaceDistance distance(first, second);
  const Track relative = relative_track(first_track, second_track);
  const int frames = static_cast<int>(relative.size());
  Curve curve{"distance", "mm", std::vector<double>(frames, kNoValue)};
  for (int done = 0; done < frames && !job.stopped(); done += kFramesAtOnce) {
    job.progress(done, frames);
    parallel_for(std::min(kFramesAtOnce, frames - done), [&](int i) {
      if (relative[done + i]) curve.values[done + i] = distance.at(*relative[done + i]);
    });
  }
  return curve;
}

}  // namespace bonetrack
