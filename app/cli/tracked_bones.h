#pragma once

// What the commands that turn poses into results have in common.

#include "app/cli/frame/selection.h"
#include "app/cli/inputs.h"

namespace bonetrack::cli {

/// Poses, and what is known of their bones. It needs no video.
struct TrackedBones {
  Project project{};
  /// Without a trial they have no volume, and their centre is the origin of their frame.
  std::vector<Bone> bones{};
  Tracks tracks{};  ///< One for each bone, all of one length, without the frames that were not asked for.
  std::optional<double> frame_rate{};

  [[nodiscard]] bool has_shapes() const { return bones.front().volume != nullptr; }
  /// Both throw InputError, saying what to add to the command line. `purpose` begins the sentence.
  void require_shapes(const std::string& purpose) const;
  [[nodiscard]] double required_rate() const;
  /// Warns if the bones' centres are not known.
  void warn_of_unknown_centres() const;
};

/// INPUT, then `own`, then --poses, --frames and the options for trials and poses.
std::vector<Option> with_result_options(const std::vector<Option>& own);

/// Takes away the poses outside `range`.
void keep_frames(Track& track, const FrameRange& range);

/// The poses of the file `poses`, or else the project's own. `trial` may be empty. `bones_flag` is the option
/// that says which bones a file of fewer bones than the trial holds, if the command has one.
TrackedBones read_tracked_bones(const Arguments& arguments, const std::filesystem::path& trial,
                                const std::filesystem::path& poses, const std::string& bones_flag);
/// From INPUT, which is a trial or a file of poses, and --poses.
TrackedBones read_tracked_bones(const Arguments& arguments, const std::string& bones_flag);

/// Those of --bones, or else all that have a pose. Throws InputError if that leaves none.
std::vector<int> posed_bones(const Arguments& arguments, const TrackedBones& tracked);

/// Throws InputError if the file of the option `flag` cannot be written, or is that of one of `others`.
void check_output(const Arguments& arguments, const std::string& flag,
                  const std::vector<std::string>& others);

}  // namespace bonetrack::cli
