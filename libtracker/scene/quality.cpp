#include "libtracker/scene/quality.h"

#include <map>

namespace bonetrack {

std::vector<ReviewRange> ranges_to_review(const std::vector<PoseReport>& poses) {
  std::map<int, std::vector<ReviewRange>> by_bone;
  for (const PoseReport& report : poses) {
    if (!report.suspect()) continue;
    std::vector<ReviewRange>& ranges = by_bone[report.bone];
    if (ranges.empty() || ranges.back().last + 1 != report.frame)
      ranges.push_back({report.bone, report.frame, report.frame, report.flag});
    ranges.back().last = report.frame;
  }
  std::vector<ReviewRange> all;
  for (const auto& [bone, ranges] : by_bone) all.insert(all.end(), ranges.begin(), ranges.end());
  return all;
}

}  // namespace bonetrack
