#include "libtracker/workflows/run_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/c3d/c3d_poses.h"
#include "libtracker/io/calibration/calibration_file.h"
#include "libtracker/io/input/foreign_file.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/platform/output_file.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOutputRole = "another output of this run";

/// What an existing file is, if no result may replace it; empty otherwise. Text of no known kind may be an
/// earlier result.
std::string source_in(const fs::path& file, std::optional<FileKind> replaceable) {
  const std::string extension = extension_of(file);
  if (extension == ".raw" || extension == ".zraw" || extension == ".img") return "a volume's voxels";
  if (extension == ".pdf" || (is_c3d_name(file) && holds_our_poses(file))) return "";
  try {
    refuse_foreign_file(file);
  } catch (const InputError&) {
    return "another program's data";
  }
  try {
    const FileKind kind = kind_of_file(file);
    if (kind == replaceable) return "";
    if (kind == FileKind::kCalibration) read_calibration(file);
    if (kind == FileKind::kBatch && extension != ".xml") return "";
    if (kind == FileKind::kLookupTable && !is_lookup_table_name(file)) return "";
    const std::map<FileKind, std::string> sources{{FileKind::kTrial, "a trial"},
                                                  {FileKind::kCalibration, "a calibration"},
                                                  {FileKind::kImages, "an image or a video"},
                                                  {FileKind::kScan, "a volume"},
                                                  {FileKind::kMesh, "a mesh"},
                                                  {FileKind::kLandmarks, "landmarks"},
                                                  {FileKind::kCropTransform, "a transform"},
                                                  {FileKind::kFilters, "filters"},
                                                  {FileKind::kBatch, "a batch file"},
                                                  {FileKind::kLookupTable, "a lookup table"}};
    return sources.contains(kind) ? sources.at(kind) : "";
  } catch (const InputError&) {
    return "";
  }
}

}  // namespace

Snapshot RunFiles::project(const fs::path& file, const Job& job) {
  const auto known = std::ranges::find_if(projects_, [&](const Snapshot& one) { return one->is_of(file); });
  if (known != projects_.end()) return *known;
  add_inputs(projects_.emplace_back(read_snapshot(file, job))->project);
  return projects_.back();
}

void RunFiles::add_input(const fs::path& path, const std::string& role) {
  if (!path.empty()) uses_.push_back({path, role});
}

void RunFiles::add_inputs(const Project& project) {
  add_input(project.file, "the trial");
  if (project.motion_capture) add_input(project.motion_capture->file, "the trial's C3D");
  for (int index = 0; const CameraSource& camera : project.cameras) {
    const std::string owner = fmt::format("camera {}'s ", index++);
    add_input(camera.calibration, owner + "calibration");
    add_input(camera.video, owner + "video");
    add_input(camera.lookup_table, owner + "lookup table");
  }
  for (const BoneSource& bone : project.bones) {
    for (const fs::path& file : {bone.file, bone.surface, bone.label ? bone.label->file : fs::path()})
      add_input(file, "a file of the bone " + excerpt(bone.name));
  }
}

void RunFiles::refuse_if_used(const fs::path& path, const std::vector<std::string>& allowed_roles) const {
  std::error_code ignored;
  if (fs::is_other(path, ignored)) return;  // A terminal or /dev/null loses nothing.
  for (const Use& use : uses_) {
    if (std::ranges::count(allowed_roles, use.role) == 0 && is_same_file(path, use.path))
      throw InputError(path, fmt::format("it is also {}, which would be lost; name another", use.role));
  }
}

void RunFiles::claim_older_result(const fs::path& file) {
  refuse_if_used(file, {});
  check_writable(file);
  add_input(file, kOutputRole);
}

void RunFiles::claim_output(const fs::path& file, std::optional<FileKind> kind) {
  refuse_if_used(file, {});
  if (const std::string source = has_content(file) ? source_in(file, kind) : ""; !source.empty())
    throw InputError(file, fmt::format("it holds {}, which would be lost; name another file", source));
  check_writable(file);
  add_input(file, kOutputRole);
}

void RunFiles::claim_in_place(const fs::path& file, const std::vector<std::string>& roles) {
  refuse_if_used(file, roles);
  check_writable(file);
  add_input(file, kOutputRole);
}

void RunFiles::claim_folder(const fs::path& folder) const {
  for (const Use& use : uses_) {
    if (is_same_file(folder, use.path))
      throw InputError(
          folder,
          fmt::format("it is {}, and new images there would change that; name another folder", use.role));
  }
}

fs::path partial_name(const fs::path& file) {
  for (int number = 1;; ++number) {
    fs::path name = file.parent_path() / file.stem();
    name += number == 1 ? ".partial" : fmt::format(".partial{}", number);
    name += file.extension();
    if (!is_present(name)) return name;
  }
}

fs::path destination(const fs::path& file, bool stopped) {
  return stopped && has_content(file) && !is_device(file) ? partial_name(file) : file;
}

}  // namespace bonetrack
