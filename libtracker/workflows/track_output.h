// Poses into files and projects.
#pragma once

#include "libtracker/workflows/pose_files.h"

namespace bonetrack {

/// How a .tra, an XMALab CSV or a .jts is written.
struct TrackFormat {
  /// With any of these three, a .csv is not XMALab's table but a .tra.
  std::optional<std::string> layout{};
  std::optional<std::string> separator{};
  std::optional<std::string> angles{};
  std::optional<std::string> unit{};

  [[nodiscard]] TrackLayout tra_layout() const;
  [[nodiscard]] bool is_xmalab(const std::filesystem::path& file) const;
  [[nodiscard]] bool is_jointtrack(const std::filesystem::path& file) const;
  [[nodiscard]] bool is_for_blender() const { return layout == "blender"; }
  bool operator==(const TrackFormat&) const = default;
};
void declare(OptionTable& table, TrackFormat& format);
/// The format that writes a .tra in this layout, whatever its name.
TrackFormat format_of(const TrackLayout& layout);

/// Where each of `bones` is written, for a format that holds one bone: in `file` if there is only one, and
/// else in FILE_BONE beside it. Empty for any other format.
std::vector<std::filesystem::path> files_of_bones(const std::filesystem::path& file,
                                                  const std::vector<int>& bones,
                                                  const std::vector<std::string>& names,
                                                  const TrackFormat& format);
/// Claims every file that `write_track` will write.
void claim_track_files(const std::filesystem::path& file, const NamedTrack& track,
                       const std::vector<std::string>& names, const TrackFormat& format, RunFiles& files);

/// The content of a file of this name, for `frame_count` frames. A format for one bone takes the first.
std::string format_track(const std::filesystem::path& file, const NamedTrack& track, int frame_count,
                         const std::vector<std::string>& names, const TrackFormat& format);
/// What is written beside some poses, so that it is no loss if their file cannot hold it.
struct KeptElsewhere {
  bool flags = false;
  bool rig = false;
};
/// Writes that, or a file for each bone that has poses, and warns of the flags and the rig that it cannot
/// hold.
void write_track(const std::filesystem::path& file, const NamedTrack& track, int frame_count,
                 const std::vector<std::string>& names, const TrackFormat& format, const Job& job,
                 KeptElsewhere kept = {});

/// --save-as.
Option save_as_option(const std::string& fallback);

/// Merges a result into the project's track of that name, and says if locked keys stayed.
void store_result(Project& project, const std::string& name, const TrackUpdate& update, const Job& job);

/// Where the result of a run goes: a .tra, an XMALab CSV, or a track of a project. It is made before the run,
/// and throws then what would go wrong after it.
class TrackOutput {
 public:
  struct Target {
    std::filesystem::path file{};
    std::string track_name{};
    /// The role of an input that the file may be. It then keeps the poses that the result does not replace.
    std::string in_place_role{};
    KeptElsewhere kept{};
    /// In a project: a pose that is moved, removed, locked or accepted during the run stays so.
    bool keeps_edits = false;
  };

  /// `loaded` must outlive it.
  TrackOutput(Target target, const Loaded& loaded, RunFiles& files, const Job& job);

  /// The poses that the result will be merged with.
  [[nodiscard]] NamedTrack existing_track() const;

  /// Returns the file that was written. The result of a run that was `stopped` is merged where there is
  /// something to merge it with, and otherwise goes beside an older file.
  std::filesystem::path save(const TrackUpdate& update, bool stopped, const Job& job) const;

 private:
  void save_in_project(TrackUpdate update, const Job& job) const;
  void write(const std::filesystem::path& file, const NamedTrack& track, const Job& job,
             KeptElsewhere kept) const;

  Target target_;
  const Loaded* loaded_;
  Snapshot receiver_;
  std::optional<FileVersion> version_;
};

}  // namespace bonetrack
