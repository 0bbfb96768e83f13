#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libtracker/geometry/pose.h"

namespace bonetrack {

/// How far a pose can be believed. Empty for one that nothing has judged.
struct PoseQuality {
  std::optional<double> cost{};  ///< Empty where the bone was not seen.
  /// The root mean square error that the images' noise and clutter lead one to expect, if the fit is the
  /// right one.
  std::optional<PoseError> uncertainty{};
  std::string flag{};         ///< Why the pose is suspect; empty if it is not.
  PoseError tolerance{1, 2};  ///< The error that the flag is to protect against.
  bool accepted = false;      ///< A user has looked at the pose, and found it right.

  /// Half the tolerance: an error that leaves no doubt.
  [[nodiscard]] PoseError harmless_error() const { return {tolerance.mm / 2, tolerance.degrees / 2}; }
  [[nodiscard]] bool suspect() const { return !flag.empty(); }
  /// Whether the flag says only that the pose must be judged again.
  [[nodiscard]] bool unchecked() const;
  bool operator==(const PoseQuality&) const = default;
};

/// The flags that speak of the trial, and not of a bone.
inline constexpr const char* kFaultyRigFlag =
    "the cameras disagree on most bones, and were not corrected; track the whole trial with no fixed cameras "
    "or kept keys, or mend the calibration and the timing";
inline constexpr const char* kUncoveredFlag =
    "a camera that is out of step has no image of this moment; leave the frame out";
inline constexpr const char* kOtherSideFlag =
    "most volumes fit the cameras better as mirror images; check that they are of this side of the body, and "
    "their flip";
inline constexpr const char* kMostMisfitFlag =
    "most other bones do not fit, so a fit may be by chance; check the calibration";
inline constexpr const char* kSetupFlag =
    "a check has found a mistake in the trial's set-up; mend it and track again";
inline constexpr const char* kUnfinishedCheckFlag =
    "the set-up may hold a mistake, and its check did not finish; run the check";
[[nodiscard]] bool comes_of_a_check(const std::string& flag);
/// How the flags of a faulty image begin.
inline constexpr const char* kOfFrame = "a camera's frame ";

/// The quality of a pose that has to be judged again, because `cause`.
PoseQuality unchecked_because(const std::string& cause);

/// A translation as one camera sees it.
struct RayError {
  double across_mm = 0;
  double along_mm = 0;
};

/// What the tracker says of one bone in one frame.
struct PoseReport {
  int frame = 0;
  int bone = 0;
  PoseQuality quality{};
  double share_in_view = 0;
  std::optional<RayError> ray_uncertainty{};  ///< In a trial of one camera.

  [[nodiscard]] bool suspect() const { return quality.suspect(); }
};

/// A stretch of suspect frames of one bone, both ends included.
struct ReviewRange {
  int bone = 0;
  int first = 0;
  int last = 0;
  std::string flag{};  ///< That of its first frame.
};

/// A fault of the trial or of an image has a stretch of its own.
std::vector<ReviewRange> ranges_to_review(const std::vector<PoseReport>& poses);

/// The bone of a stretch that stands for several.
inline constexpr int kSeveralBones = -1;

/// The same for a reader: a fault of the trial is given once for the bones that share its stretch, and first.
std::vector<ReviewRange> ranges_to_read(const std::vector<PoseReport>& poses);

/// One of `names`, or "the tracked bones".
std::string bone_text(const ReviewRange& range, const std::vector<std::string>& names);
/// Such as "frame 4" or "frames 4:9".
std::string frames_text(const ReviewRange& range);

}  // namespace bonetrack
