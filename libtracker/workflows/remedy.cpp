#include "libtracker/workflows/remedy.h"

#include <fmt/format.h>

#include <algorithm>

#include "libtracker/io/input/paths.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/volumes/image_stack.h"
#include "libtracker/platform/paths.h"
#include "libtracker/platform/shell_word.h"
#include "libtracker/workflows/create.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// For an option that comes once for each source or not at all. `text_of` is empty for one that takes none.
template <class Source, class Text>
void add_list(OptionValues& change, const char* flag, const std::vector<Source>& given,
              const std::vector<Source>& mended, const Text& text_of) {
  std::vector<std::string> texts;
  bool differs = false;
  for (std::size_t index = 0; index < given.size(); ++index) {
    const std::string text = text_of(mended[index]);
    differs = differs || text != text_of(given[index]);
    if (!text.empty()) texts.push_back(text);
  }
  if (differs) change[flag] = texts;
}

void add_camera(OptionValues& change, int index, const CameraSource& given, const CameraSource& mended) {
  const auto name_it = [&](bool is_on, const std::string& flag) {
    change[(is_on ? "--" : "--no-") + flag].push_back(std::to_string(index));
  };
  if (mended.mirror != given.mirror) name_it(mended.mirror, "mirror");
  if (mended.flip_vertical != given.flip_vertical) name_it(mended.flip_vertical, "flip-vertical");
  if (mended.invert != given.invert) name_it(mended.invert.value_or(false), "invert");
  if (mended.move != given.move)
    change["--move-camera"].push_back(fmt::format("{}:{:.5f}", index, fmt::join(mended.move, ",")));
  if (mended.calibration_unit != given.calibration_unit)
    change["--calibration-unit"] = {symbol_of(mended.calibration_unit)};
  if (mended.apply_lens != given.apply_lens || mended.distorted != given.distorted)
    change[mended.distorted ? "--distorted" : "--undistorted"] = {"true"};
}

void once_for_all(OptionValues& change, const char* flag) {
  const auto found = change.find(flag);
  if (found != change.end() &&
      std::ranges::count(found->second, found->second.front()) == std::ssize(found->second))
    found->second.resize(1);
}

OptionValues change_between(const Project& given, const Project& mended) {
  OptionValues change;
  for (int camera = 0; camera < std::ssize(given.cameras); ++camera)
    add_camera(change, camera, given.cameras[camera], mended.cameras[camera]);
  const auto of_cameras = [&](const char* flag, const auto& text_of) {
    add_list(change, flag, given.cameras, mended.cameras, text_of);
  };
  of_cameras("--video", [](const CameraSource& camera) { return utf8_from_path(camera.video); });
  of_cameras("--frame-offset",
             [](const CameraSource& camera) { return fmt::to_string(camera.frame_offset); });
  of_cameras("--lookup-table", [](const CameraSource& camera) {
    return camera.lookup_table.empty() ? "none" : utf8_from_path(camera.lookup_table);
  });
  const auto of_bones = [&](const char* flag, const auto& text_of) {
    add_list(change, flag, given.bones, mended.bones, text_of);
    once_for_all(change, flag);
  };
  of_bones("--background", [](const BoneSource& bone) { return std::to_string(bone.background); });
  of_bones("--flip", [](const BoneSource& bone) {
    return is_image_stack(bone.file) ? fmt::format("{:d}", fmt::join(bone.flip, ",")) : "";
  });
  of_bones("--voxel-size", [](const BoneSource& bone) {
    const Vec3 mm = bone.voxel_size.value_or(Vec3{});
    return is_image_stack(bone.file) ? fmt::format("{},{},{}", mm.x, mm.y, mm.z) : "";
  });
  for (std::size_t bone = 0; bone < given.bones.size(); ++bone) {
    if (mended.bones[bone].mesh_unit != given.bones[bone].mesh_unit)
      change["--mesh-unit"] = {symbol_of(mended.bones[bone].mesh_unit)};
  }
  return change;
}

/// A project is changed in place, and a .cfg gets a project beside it whose name is free.
fs::path output_for(const fs::path& trial) {
  fs::path file = fs::path(trial).replace_extension(".bonetrack");
  for (int number = 2; !is_project_name(trial) && is_present(file); ++number)
    file.replace_filename(
        path_from_utf8(fmt::format("{}-{}.bonetrack", utf8_from_path(trial.stem()), number)));
  return file;
}

std::string command_of(const OptionValues& change, const fs::path& trial) {
  CreateSettings settings;
  const OptionTable table = table_of(settings);
  std::string command = "bonetrack new --from " + shell_word(utf8_from_path(trial));
  for (const auto& [flag, values] : change) {
    for (const std::string& value : values)
      command += " " + flag + (table.option(flag).kind == Kind::kFlag ? "" : " " + shell_word(value));
  }
  return command + " -o " + shell_word(utf8_from_path(output_for(trial)));
}

}  // namespace

void give_remedy(std::vector<Finding>& findings, const Project& given, const Project& mended) {
  const OptionValues change = change_between(given, mended);
  for (Finding& finding : findings) {
    if (!finding.remedy.empty()) continue;
    finding.change = change;
    finding.remedy = command_of(change, given.file.empty() ? "trial.bonetrack" : given.file);
  }
}

Project with_remedy(Project project, const Finding& finding, const Job& job) {
  RunFiles files;
  CreateSettings settings;
  table_of(settings).take(finding.change);
  settings.from = "the open trial";
  change_project(settings, project, files, job);
  return project;
}

}  // namespace bonetrack
