#pragma once

#include <filesystem>

namespace bonetrack::ui {

inline constexpr int kPawBones = 30;

struct PawOptions {
  int frames = 2000;
  int filmed_frames =
      24;  ///< At least 2. The trial goes back and forth through them, so it takes little disk.
  int size = 768;
};

/// Writes a synthetic paw of thirty bones from one CT, in six groups, for the benchmark and the tests;
/// returns the project. Its track holds the true poses, with made-up uncertainties and suspect stretches, as
/// a run would leave them. The first stretch is frames 10 to 14 of the bones "digit 3".
std::filesystem::path write_paw_trial(const std::filesystem::path& folder, const PawOptions& options);

}  // namespace bonetrack::ui
