#pragma once

#include "libtracker/base/job.h"
#include "libtracker/scene/project.h"
#include "libtracker/scene/trial.h"
#include "libtracker/workflows/bone_loader.h"
#include "libtracker/workflows/options.h"
#include "libtracker/workflows/run_files.h"

namespace bonetrack {

/// What a user may say of a trial, beyond its file.
struct TrialSettings {
  std::optional<std::string> calibration_unit{};
  std::optional<double> frame_rate{};
  std::filesystem::path relink{};
  BoneFileSettings bone_files{};
  std::optional<std::string> pairing{};
};
void declare(OptionTable& table, TrialSettings& settings);

/// What the classic costs see.
struct FilterFiles {
  std::vector<std::filesystem::path> filters{};  ///< One for all cameras, or one each.
  std::optional<double> background_threshold{};
};
void declare(OptionTable& table, FilterFiles& settings);

/// Change a project as the settings say. Its tracks follow.
void apply(const TrialSettings& settings, Project& project, RunFiles& files, const Job& job);
void apply(const FilterFiles& settings, Project& project, RunFiles& files);

/// A project with the files that it names: what the workflows work on.
struct Loaded {
  Project project{};
  /// It has no views where the videos are missing or were not needed, and its bones have no volumes where
  /// poses come without a trial.
  Trial trial{};
  Snapshot snapshot{};  ///< What the project's file held; null if it has none.

  [[nodiscard]] bool has_videos() const { return !trial.views.empty(); }
  [[nodiscard]] bool has_shapes() const {
    return !trial.bones.empty() && trial.bones.front().volume != nullptr;
  }
  /// The trial's, or without videos the track's.
  [[nodiscard]] int frame_count(const NamedTrack& track) const;
  /// The same for its longest track.
  [[nodiscard]] int frame_count() const;
  /// The project's, or else that of the first video that states one.
  [[nodiscard]] std::optional<double> frame_rate() const;
  /// For work in seconds, which must never assume a rate: throws InputError, asking for it, if there is none.
  [[nodiscard]] double required_frame_rate() const;
  /// These throw InputError, saying what to add. `purpose` begins the sentence.
  void require_shapes(const std::string& purpose) const;
  void require_videos(const std::string& purpose) const;
  /// For results in seconds: warns if the rate may be a video file's rate for playback.
  void warn_of_playback_rate(const Job& job) const;
  /// Warns if the bones' centres are not known.
  void warn_of_unknown_centres(const Job& job) const;
};

/// How much of a trial is loaded.
enum class Need : std::uint8_t {
  kProject,  ///< None of the files that it names.
  kBones,  ///< The videos only if they are there: they are often archived before the results are worked out.
  kEverything,
  kWhatIsThere,  ///< Everything, or nothing if any file is missing, so that the tracks stay within reach.
};

struct Opening {
  TrialSettings trial{};
  FilterFiles filters{};
  Need need = Need::kEverything;
  bool slicer_files = false;  ///< Of a .cfg, also what SlicerAutoscoperM keeps beside it.
};

/// Opens a .cfg or a .bonetrack file.
Loaded open_trial(const std::filesystem::path& file, const Opening& opening, RunFiles& files, const Job& job);

/// Opens the calibrations, videos and bones of a project. Frames are decoded later, on demand.
Trial load_trial(const Project& project, const Job& job, Need need = Need::kEverything);
Trial load_trial(const std::filesystem::path& file, const Job& job);

/// Saves what has been changed in the project that it was opened from. Throws InputError for a .cfg, and if
/// another program has just changed the same thing.
void save_in_place(const Loaded& loaded, const Job& job);

/// Stands for a trial that has no file, such as one made of arrays.
Loaded loaded_from(Trial trial);

/// That of the first video that states one.
std::optional<double> frame_rate_of(const Trial& trial);

/// One of `kPairingNames`, or else auto.
Pairing pairing_named(const std::optional<std::string>& name);

/// "cm", or else mm.
LengthUnit length_unit(const std::optional<std::string>& name);

}  // namespace bonetrack
