#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libtracker/scene/trial.h"
#include "libtracker/workflows/options.h"

namespace bonetrack {

/// Both ends are included; `first` after `last` means backwards.
struct FrameRange {
  int first = 0;
  int last = 0;

  /// The frames from `first` to `last`, in that order.
  [[nodiscard]] std::vector<int> frames() const;
  [[nodiscard]] bool contains(int frame) const;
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

/// The part of a trial that a workflow works on.
struct Selection {
  std::vector<int> bones{};  ///< Empty for all.
  std::optional<FrameRange> frames{};

  [[nodiscard]] std::vector<int> bones_of(std::size_t bone_count) const;
  /// Throws InputError if the range is not within `frame_count`.
  [[nodiscard]] FrameRange frames_of(int frame_count) const;
};

/// --frames and --bones, which `selection_from` reads.
Option frames_option();
Option bones_option();
Selection selection_from(const OptionValues& values, const std::vector<Bone>& bones, int frame_count);

/// A copy with nothing but the selected records, and exactly `frame_count` frames of every bone.
NamedTrack selected(const NamedTrack& track, const Selection& selection, int frame_count);

/// The selected bones; or, with none selected, all that have a pose. Throws InputError for a selected one
/// that has none, and if none is left.
std::vector<int> posed_bones(const NamedTrack& track, const Selection& selection,
                             const std::vector<Bone>& bones);

}  // namespace bonetrack
