#include "libtracker/io/project/file_kind.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "libtracker/io/calibration/calibration_file.h"
#include "libtracker/io/images/recording.h"
#include "libtracker/io/input/foreign_file.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/landmarks/landmark_file.h"
#include "libtracker/io/meshes/mesh_file.h"
#include "libtracker/io/tracks/headings.h"
#include "libtracker/io/tracks/jointtrack.h"
#include "libtracker/io/video/dicom_video.h"

namespace bonetrack {
namespace {

using enum FileKind;

bool heads_xmalab_points(const Rows& rows) {
  return points_headed_by(rows) && lower_case(rows.lines().line()).find("_x") != std::string::npos;
}

FileKind kind_of_text(const std::filesystem::path& file) {
  const Text text = read_text(file, kMaxTableBytes);
  const std::string start = lower_case(std::string_view(text.content).substr(0, kMaxSettingsBytes));
  const auto holds = [&](std::string_view word) { return start.find(word) != std::string::npos; };
  if (holds("mayacam_csv") || holds("camerarootdir") || holds("volumefile")) return kTrial;
  if (holds("filters_begin") || holds("drrrenderer_begin")) return kFilters;
  if (holds("#insight transform file")) return kCropTransform;
  if (states_landmarks(text)) return kLandmarks;
  if (trimmed(start).starts_with('<')) return kBatch;
  // No row of a calibration is as wide as a pose, except one of lens coefficients, which comes last.
  constexpr std::size_t kNarrowestPose = 6;
  constexpr std::size_t kWidestLikelyTrack = 100;
  for (Rows rows(text); rows.next();) {
    const std::size_t width = rows.filled_cells().size();
    // The reader of tracks says what points are.
    if (rows.starts_with_word() && (is_jointtrack_heading(rows) || heads_xmalab_points(rows))) return kTrack;
    if (width == 0 || rows.starts_with_word()) continue;
    // A lone word for a frame with no pose has no width to go by.
    if (width == 1 && std::isnan(rows.number(rows.filled_cells()[0]))) continue;
    if (is_lookup_table_name(file) || (width > kWidestLikelyTrack && width % 16 > 1 && width % 6 > 1))
      return kLookupTable;
    if (width >= kNarrowestPose) return kTrack;
    break;
  }
  return extension_of(file) == ".cfg" ? kTrial : kCalibration;
}

}  // namespace

FileKind kind_of_file(const std::filesystem::path& path) {
  refuse_foreign_file(path);
  if (holds_dicom(path) && holds_xray_dicom(path)) return kImages;
  if (is_folder(path)) {
    const std::vector<std::filesystem::path> files = visible_files(path);
    // A folder of DICOM files may hold a preview or two.
    const auto images = std::ranges::count_if(files, is_image_name);
    const auto dicom = std::ranges::count_if(
        files, [](const auto& file) { return extension_of(file) == ".dcm" || !file.has_extension(); });
    return images > dicom ? kImages : kScan;
  }
  const std::map<std::string, FileKind> by_extension{
      {".bonetrack", kTrial},  {".subject", kTrial}, {".tra", kTrack},  {".vie", kFilters}, {".xml", kBatch},
      {".json", kCalibration}, {".avi", kImages},    {".mp4", kImages}, {".mov", kImages},  {".mkv", kImages},
      {".cine", kImages},      {".nrrd", kScan},     {".nhdr", kScan},  {".nii", kScan},    {".gz", kScan},
      {".hdr", kScan},         {".mha", kScan},      {".mhd", kScan},   {".dcm", kScan},    {".img", kScan},
      {".ima", kScan},         {".fcsv", kLandmarks}};
  if (extension_of(path) == ".json" && extension_of(path.stem()) == ".mrk") return kLandmarks;
  if (const auto known = by_extension.find(extension_of(path)); known != by_extension.end())
    return known->second;
  if (is_image_name(path)) return kImages;
  if (is_jointtrack_name(path)) return kTrack;
  if (is_mesh_file(path)) return kMesh;
  return has_dicom_mark(path) ? kScan : kind_of_text(path);
}

}  // namespace bonetrack
