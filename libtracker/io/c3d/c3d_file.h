// The C3D format of motion capture, as numbers and parameters with no meaning given to them.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace bonetrack {

inline constexpr std::size_t kC3dBlockBytes = 512;
/// A matrix by columns, and its reliability, which is negative where there is none.
inline constexpr int kC3dRotationWords = 17;

struct C3dParameter {
  int type = 2;  ///< -1 for characters; 1 and 2 for whole numbers of so many bytes; 4 for floats.
  std::vector<int> dimensions{};
  std::vector<double> numbers{};
  std::string characters{};
  std::string description{};
};

struct C3d {
  std::filesystem::path file{};
  /// By group and name, in capitals.
  std::map<std::string, std::map<std::string, C3dParameter>> groups{};
  int first_frame = 1;
  int frames = 0;
  double rate = 0;
  double point_scale = 1;  ///< Its size alone, which the residuals are counted in.
  int points = 0;
  int channels = 0;
  int samples_per_frame = 0;
  int rotations = 0;
  int rotations_per_frame = 1;
  /// For each frame and point: x, y and z in the file's unit, and a word that is negative where it is unseen.
  std::vector<float> point_words{};
  std::vector<float> analog_words{};    ///< For each sample and channel, not yet scaled.
  std::vector<float> rotation_words{};  ///< For each sample and body.
  std::vector<std::pair<std::string, double>> header_events{};

  /// These are empty where there is no such parameter. A long list goes on in NAME2, NAME3 and so on.
  [[nodiscard]] std::vector<double> numbers(const std::string& group, const std::string& name) const;
  [[nodiscard]] std::vector<std::string> texts(const std::string& group, const std::string& name) const;
  /// A count, which files store in 16 bits with no sign; 0 if it is absent.
  [[nodiscard]] int count(const std::string& group, const std::string& name) const;
  [[nodiscard]] const C3dParameter* find(const std::string& group, const std::string& name) const;

  void set(const std::string& group, const std::string& name, int type, double number);
  void set(const std::string& group, const std::string& name, const std::vector<std::string>& list);
};

bool is_c3d_name(const std::filesystem::path& file);

/// Of any of the three processors, in whole numbers or floats.
C3d parse_c3d(const std::filesystem::path& file, std::string_view bytes);
C3d read_c3d(const std::filesystem::path& file);

/// In Intel's floats. The parameters that count the data are set from it.
std::string format_c3d(C3d c3d);

}  // namespace bonetrack
