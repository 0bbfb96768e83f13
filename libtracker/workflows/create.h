#pragma once

#include "libtracker/workflows/motion_capture.h"
#include "libtracker/workflows/pose_files.h"

namespace bonetrack {

/// Lists have an entry for each camera, or for each bone of their kind.
struct CreateSettings {
  std::filesystem::path from{};
  std::vector<std::filesystem::path> calibrations{};
  std::vector<std::filesystem::path> videos{};
  std::vector<std::filesystem::path> bones{};
  std::vector<std::string> voxel_sizes{};
  std::vector<std::string> flips{};
  std::filesystem::path ct{};
  std::filesystem::path labels{};
  std::optional<std::string> names{};
  std::vector<int> backgrounds{};
  /// By flag: the cameras that it names.
  std::map<std::string, std::vector<int>> switches{};
  std::vector<std::string> moves{};
  std::vector<double> frame_offsets{};
  std::vector<std::filesystem::path> lookup_tables{};
  bool undistorted = false;
  bool distorted = false;
  std::optional<std::string> name_dash{};
  std::vector<std::filesystem::path> filters{};
  std::vector<std::filesystem::path> poses{};
  bool force = false;
  TrialSettings trial{};
  PoseFileSettings reading{};  ///< Of `poses`.
  CaptureSettings capture{};
};
void declare(OptionTable& table, CreateSettings& settings);

/// What `create_project` does to a project in memory, short of its filters, its poses and its C3D.
void change_project(const CreateSettings& settings, Project& project, RunFiles& files, const Job& job);

/// Makes a project, or changes the one of `settings.from`, opens and checks all its files, and saves it as
/// `file`.
Loaded create_project(const std::filesystem::path& file, const CreateSettings& settings, RunFiles& files,
                      const Job& job);

/// For a project whose cameras or bones have been set or changed in memory: its tracks follow, and its files
/// are opened and checked.
Trial load_changed(Project& project, const Job& job);

}  // namespace bonetrack
