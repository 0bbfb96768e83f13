#include "libtracker/registration/search_candidates.h"

#include <algorithm>

#include "libtracker/base/parallel.h"

namespace bonetrack {
namespace {

constexpr double kPlaceLengths = 0.15;
constexpr int kMostInOnePlace = 24;
/// An image may hold too few places for all candidates, and the worst peaks are then not worth going through.
constexpr std::size_t kMostPeaksForOne = 100;
constexpr std::size_t kPeaksOfATask = 256;
/// A team of threads spins on for some milliseconds after its work, which slows what follows.
constexpr std::size_t kFewestPeaksForATeam = 8192;

/// A peak, and how many of the first `seen` candidates lie at its place.
struct Entrant {
  Pose pose{};
  Vec3 place{};
  std::size_t seen = 0;
  int crowd = 0;
};

/// Counts on from the candidates that it has seen.
bool has_room(Entrant& entrant, std::span<const Candidate> candidates, std::span<const Vec3> places,
              const Spacing& spacing) {
  const auto& [centre, shape, apart_mm] = spacing;
  const double place_mm = kPlaceLengths * shape->length_mm;
  int crowd = entrant.crowd;
  for (std::size_t i = entrant.seen; i < places.size() && crowd < kMostInOnePlace; ++i) {
    const Vec3 apart = apparent_translation(entrant.place, places[i], *shape);
    const double square = dot(apart, apart);
    crowd += square < place_mm * place_mm ? 1 : 0;
    if (square < apart_mm * apart_mm &&
        pose_distance(candidates[i].pose, entrant.pose, centre, *shape) < apart_mm)
      crowd = kMostInOnePlace;
  }
  entrant.seen = places.size();
  entrant.crowd = crowd;
  return crowd < kMostInOnePlace;
}

}  // namespace

std::vector<Candidate> candidates_among(std::span<const kernels::SearchPeak> peaks,
                                        const std::function<Pose(int)>& pose_of, const Spacing& spacing,
                                        std::size_t count) {
  std::vector<std::pair<float, int>> ranked;
  for (int i = 0; i < std::ssize(peaks); ++i) {
    if (peaks[i].score > 0) ranked.emplace_back(-peaks[i].score, i);
  }
  const std::size_t most = std::min(ranked.size(), kMostPeaksForOne * count);

  // Most searches end among their first peaks, so these are ranked a growing part at a time.
  std::vector<Candidate> candidates;
  std::vector<Vec3> places;
  for (std::size_t first = 0; first < most && candidates.size() < count;) {
    std::vector<Entrant> entrants(std::min(std::max(first, 4 * count), most - first));
    const std::span rest = std::span(ranked).subspan(first);
    std::ranges::nth_element(rest, rest.begin() + std::ssize(entrants));
    std::ranges::sort(rest.first(entrants.size()));
    const std::size_t length = entrants.size() < kFewestPeaksForATeam ? entrants.size() : kPeaksOfATask;
    parallel_ranges(entrants.size(), length, [&](std::size_t from, std::size_t end) {
      for (std::size_t i = from; i < end; ++i) {
        entrants[i].pose = pose_of(rest[i].second);
        entrants[i].place = entrants[i].pose * spacing.centre;
        has_room(entrants[i], candidates, places, spacing);
      }
    });
    for (Entrant& entrant : entrants) {
      if (candidates.size() == count || !has_room(entrant, candidates, places, spacing)) continue;
      candidates.push_back({entrant.pose});
      places.push_back(entrant.place);
    }
    first += entrants.size();
  }
  return candidates;
}

}  // namespace bonetrack
