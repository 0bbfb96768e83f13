#include "libtracker/scene/quality.h"

#include <algorithm>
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

std::vector<ReviewRange> ranges_to_read(std::vector<PoseReport> poses) {
  const auto is_of_rig = [](const PoseReport& report) { return report.quality.flag == kFaultyRigFlag; };
  std::vector<PoseReport> of_rig;
  std::ranges::copy_if(poses, std::back_inserter(of_rig), is_of_rig);
  if (std::ranges::all_of(of_rig, [&](const PoseReport& one) { return one.bone == of_rig.front().bone; }))
    return ranges_to_review(poses);
  std::erase_if(poses, is_of_rig);
  std::vector<ReviewRange> ranges = ranges_to_review(poses);
  ranges.insert(ranges.begin(), {kEveryBone, of_rig.front().frame, of_rig.back().frame, kFaultyRigFlag});
  return ranges;
}

std::string bone_text(const ReviewRange& range, const std::vector<std::string>& names) {
  return range.bone == kEveryBone ? "every bone" : names.at(range.bone);
}

std::string frames_text(const ReviewRange& range) {
  return range.first == range.last ? fmt::format("frame {}", range.first)
                                   : fmt::format("frames {}:{}", range.first, range.last);
}

}  // namespace bonetrack
