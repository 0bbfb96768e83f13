#pragma once

#include <cstdint>
#include <filesystem>

namespace bonetrack {

/// A DICOM file that vtk-dicom can parse: the file itself, or, since that library does not inflate, a
/// temporary copy of a deflated one. Only the user can open the copy, and it goes with this object.
class InflatedDicom {
 public:
  /// The copy ends after `most_bytes`. Throws InputError if the deflated data is cut short.
  InflatedDicom(const std::filesystem::path& file, std::uint64_t most_bytes);
  InflatedDicom(const InflatedDicom&) = delete;
  InflatedDicom& operator=(const InflatedDicom&) = delete;
  ~InflatedDicom() { remove_copy(); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool is_copy() const { return !folder_.empty(); }

 private:
  void remove_copy() const;

  std::filesystem::path path_;
  std::filesystem::path folder_;
};

}  // namespace bonetrack
