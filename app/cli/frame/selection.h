#pragma once

#include <string>
#include <vector>

#include "app/cli/frame/command.h"
#include "libtracker/scene/trial.h"

namespace bonetrack::cli {

/// Both ends are included; `first` after `last` means backwards.
struct FrameRange {
  int first = 0;
  int last = 0;

  /// The frames from `first` to `last`, in that order.
  [[nodiscard]] std::vector<int> frames() const;
  bool operator==(const FrameRange&) const = default;
};

/// The words between commas.
std::vector<std::string> split_list(const std::string& text);

/// "A:B", "A:" (to the end), ":B" (from 0) or "A". Throws InputError.
FrameRange parse_frames(const std::string& text, int frame_count);
/// The index of a name or an index, which the option `flag` gave. Throws InputError.
int parse_bone(const std::string& flag, const std::string& word, const std::vector<Bone>& bones);
/// The indices of a list of names or indices, in its order. A name wins over an index. Throws InputError.
std::vector<int> parse_bones(const std::string& text, const std::vector<Bone>& bones);

/// The options --frames and --bones, and what they select: everything when they are not given.
Option frames_option();
Option bones_option();
FrameRange selected_frames(const Arguments& arguments, const Trial& trial);
std::vector<int> selected_bones(const Arguments& arguments, const Trial& trial);

}  // namespace bonetrack::cli
