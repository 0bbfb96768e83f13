#include "libtracker/scene/quality.h"

#include <map>

#include <fmt/core.h>

namespace bonetrack {
namespace {

constexpr const char* kUnchecked = "unchecked: ";

}  // namespace

bool PoseQuality::unchecked() const {
  return flag.starts_with(kUnchecked);
}

PoseQuality unchecked_because(const std::string& cause) {
  return {.flag = kUnchecked + cause + "; track it again, or check it against the images"};
}

std::vector<ReviewRange> ranges_to_review(const std::vector<PoseReport>& poses) {
  std::map<int, std::vector<ReviewRange>> by_bone;
  for (const PoseReport& report : poses) {
    if (!report.suspect()) continue;
    std::vector<ReviewRange>& ranges = by_bone[report.bone];
    if (ranges.empty() || ranges.back().last + 1 != report.frame)
      ranges.push_back({report.bone, report.frame, report.frame, report.quality.flag});
    ranges.back().last = report.frame;
  }
  std::vector<ReviewRange> all;
  for (const auto& [bone, ranges] : by_bone) all.insert(all.end(), ranges.begin(), ranges.end());
  return all;
}

std::string frames_text(const ReviewRange& range) {
  return range.first == range.last ? fmt::format("frame {}", range.first)
                                   : fmt::format("frames {}:{}", range.first, range.last);
}

}  // namespace bonetrack
