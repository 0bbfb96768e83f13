#include "libtracker/scene/quality.h"

#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace bonetrack {
namespace {

constexpr const char* kUnchecked = "unchecked: ";

bool is_of_trial(const std::string& flag) {
  return flag == kFaultyRigFlag || flag == kUncoveredFlag || flag == kOtherSideFlag ||
         flag == kMostMisfitFlag || comes_of_a_check(flag);
}

bool go_together(const std::string& a, const std::string& b) {
  const auto stands_alone = [](const std::string& flag) {
    return is_of_trial(flag) || flag.starts_with(kOfFrame);
  };
  return a == b || !(stands_alone(a) || stands_alone(b));
}

}  // namespace

bool comes_of_a_check(const std::string& flag) {
  return flag.starts_with(kSetupFlag) || flag == kUnfinishedCheckFlag;
}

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
    if (ranges.empty() || ranges.back().last + 1 != report.frame ||
        !go_together(ranges.back().flag, report.quality.flag))
      ranges.push_back({report.bone, report.frame, report.frame, report.quality.flag});
    ranges.back().last = report.frame;
  }
  std::vector<ReviewRange> all;
  for (const auto& [bone, ranges] : by_bone) all.insert(all.end(), ranges.begin(), ranges.end());
  return all;
}

std::vector<ReviewRange> ranges_to_read(const std::vector<PoseReport>& poses) {
  std::vector<ReviewRange> ranges;
  std::vector<ReviewRange> of_bones;
  for (const ReviewRange& range : ranges_to_review(poses)) {
    const auto said = std::ranges::find_if(ranges, [&](const ReviewRange& other) {
      return other.first == range.first && other.last == range.last && other.flag == range.flag;
    });
    if (said != ranges.end()) {
      said->bone = kSeveralBones;
    } else {
      (is_of_trial(range.flag) ? ranges : of_bones).push_back(range);
    }
  }
  ranges.insert(ranges.end(), of_bones.begin(), of_bones.end());
  return ranges;
}

std::string bone_text(const ReviewRange& range, const std::vector<std::string>& names) {
  return range.bone == kSeveralBones ? "the tracked bones" : names.at(range.bone);
}

std::string frames_text(const ReviewRange& range) {
  return range.first == range.last ? fmt::format("frame {}", range.first)
                                   : fmt::format("frames {}:{}", range.first, range.last);
}

}  // namespace bonetrack
