#include "app/cli/track_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/io/tracks/track_fitting.h"
#include "libtracker/workflows/rig_findings.h"

namespace bonetrack::cli {
namespace {

constexpr std::size_t kMostRangesShown = 20;

}  // namespace

std::string review_text(const Trial& trial, const std::vector<PoseReport>& poses) {
  std::string text;
  const std::vector<ReviewRange> ranges = ranges_to_read(poses);
  const std::vector<std::string> names = bone_names(trial);
  for (const ReviewRange& range : std::span(ranges).first(std::min(ranges.size(), kMostRangesShown))) {
    text += fmt::format("  Review {}, {}: {}\n", bone_text(range, names), frames_text(range), range.flag);
  }
  if (ranges.size() > kMostRangesShown)
    text += fmt::format("  and {} more ranges, which a report lists\n", ranges.size() - kMostRangesShown);
  return text;
}

std::string summary_text(const Trial& trial, const TrackResult& result, const SharedRig& rig) {
  const auto found = std::ranges::count_if(
      result.poses, [&](const PoseReport& pose) { return result.tracks[pose.bone][pose.frame].has_value(); });
  std::string text = fmt::format("Tracked {} of {} poses in {:.2f} s; {} suspect\n", found,
                                 result.poses.size(), result.setup_seconds + result.tracking_seconds,
                                 std::ranges::count_if(result.poses, &PoseReport::suspect));
  text += review_text(trial, result.poses);
  return rig ? text + fmt::format("Corrected {}\n", correction_text(*rig)) : text;
}

std::string accuracy_text(const Accuracy& a) {
  if (a.compared == 0) return fmt::format("Against the truth: none of {} poses was found\n", a.poses);
  return fmt::format(
      "Against the truth: {} of {} poses within 1 mm and 2 degrees\n"
      "  median error {:.3f} mm and {:.3f} degrees, worst {:.3f} mm and {:.3f} degrees\n"
      "  flagged: {} of {} wrong poses, {} of {} good ones\n",
      a.good, a.poses, a.median.mm, a.median.degrees, a.worst.mm, a.worst.degrees, a.wrong_flagged, a.wrong(),
      a.good_flagged, a.good);
}

}  // namespace bonetrack::cli
