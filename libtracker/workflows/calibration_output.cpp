#include "libtracker/workflows/calibration_output.h"

#include <fmt/format.h>

#include <set>

#include "libtracker/base/error.h"
#include "libtracker/platform/files.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/rig_findings.h"
#include "libtracker/workflows/view_loader.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// Those of the calibrations, unless two are alike or there are none.
std::vector<fs::path> file_names(const Loaded& loaded) {
  const std::size_t count = std::max(loaded.project.cameras.size(), loaded.trial.views.size());
  std::vector<fs::path> names;
  std::set<std::string> distinct;
  for (const CameraSource& source : loaded.project.cameras) {
    names.push_back(source.calibration.stem() += ".txt");
    distinct.insert(folded_name(utf8_from_path(names.back())));
  }
  if (distinct.size() == count) return names;
  names.clear();
  while (names.size() < count) names.emplace_back(fmt::format("camera{}.txt", names.size()));
  return names;
}

}  // namespace

Option calibrations_option() {
  return {.name = "--write-calibrations",
          .kind = Kind::kPath,
          .help = "Write the corrected cameras that the poses belong to, as MayaCam 2 files",
          .value_name = "DIR"};
}

CalibrationOutput::CalibrationOutput(fs::path folder, const Loaded& loaded, RunFiles& files,
                                     bool fixed_cameras)
    : folder_(std::move(folder)), fixed_cameras_(fixed_cameras) {
  if (!is_wanted()) return;
  for (const fs::path& name : file_names(loaded)) {
    const std::size_t index = entries_.size();
    Entry& entry = entries_.emplace_back(Entry{.file = folder_ / name});
    const View* view = loaded.has_videos() ? &loaded.trial.views.at(index) : nullptr;
    if (view != nullptr) entry.camera = view->camera;
    if (index >= loaded.project.cameras.size()) continue;
    const CameraSource& source = loaded.project.cameras[index];
    const Calibration given = calibration_of(source);
    if (view == nullptr) entry.camera = given.camera;
    if (entry.camera.width == 0) loaded.require_videos("a calibration that states no image size");
    entry.unit = source.calibration_unit;
    if (given.lens && (view != nullptr ? view->video->decisions().lens_applied : source.apply_lens))
      entry.lens_block = fmt::format("\nundistortion\n{}\n", fmt::join(*given.lens, "\n"));
  }
  if (entries_.empty())
    throw InputError(
        "poses alone have no cameras; for --write-calibrations, name the project that holds them");
  files.claim_folder(folder_);
  make_folder(folder_);
  for (const Entry& entry : entries_) files.claim_output(entry.file, FileKind::kCalibration);
}

void CalibrationOutput::save(const SharedRig& rig, bool stopped, const Job& job) const {
  for (int index = 0; index < std::ssize(entries_); ++index) {
    const Entry& entry = entries_[index];
    Camera camera = corrected(entry.camera, correction_of(rig, index));
    camera.camera_from_world.translation = camera.camera_from_world.translation / millimetres_in(entry.unit);
    write_file(destination(entry.file, stopped), format_calibration(camera) + entry.lens_block);
  }
  if (!is_wanted()) return;
  warn_of_lost_timing(folder_, rig, job);
  if (fixed_cameras_ && !rig)
    job.warn("under --fixed-cameras, --write-calibrations writes the cameras as they were given");
}

}  // namespace bonetrack
