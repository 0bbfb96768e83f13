#include "libtracker/workflows/source_options.h"

#include <fmt/format.h>

#include "libtracker/base/error.h"
#include "libtracker/io/input/table.h"
#include "libtracker/io/project/cfg_file.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/selection.h"

namespace bonetrack {
namespace {

using Values = OptionTable::Values;

Vec3 triple(const Option& option, const std::string& text) {
  const std::vector<std::string> words = split_list(text);
  Vec3 result;
  for (int axis = 0; axis < 3; ++axis) {
    result[axis] = words.size() == 3 ? parse_number(words[axis]).value_or(-1) : -1;
    if (result[axis] >= option.least && result[axis] <= option.greatest) continue;
    throw InputError(fmt::format("{} {}: give three numbers from {} to {}, as in 1,1,1", option.name, text,
                                 option.least, option.greatest));
  }
  return result;
}

/// One that every command takes for all the cameras or bones at once.
Option of_trial(const std::string& key) {
  TrialSettings settings;
  return table_of(settings).option(key);
}

void declare_stack(OptionTable& table, BoneSource& bone) {
  const Option size{.name = "--voxel-size",
                    .help = "In mm, along a TIFF volume's columns, rows and pages",
                    .value_name = "X,Y,Z",
                    .least = kMinVoxelSize,
                    .greatest = kMaxVoxelSize};
  table.add(
      size,
      [&bone] {
        const std::optional<Vec3>& mm = bone.voxel_size;
        return mm ? Values{fmt::format("{},{},{}", mm->x, mm->y, mm->z)} : Values{};
      },
      [&bone, size](const Values& values) { bone.voxel_size = triple(size, values.back()); });
  const Option flip{.name = "--flip",
                    .help = "Which of a TIFF volume's columns, rows and pages are reversed",
                    .value_name = "0,0,0",
                    .least = 0,
                    .greatest = 1};
  table.add(
      flip, [&bone] { return Values{fmt::format("{:d}", fmt::join(bone.flip, ","))}; },
      [&bone, flip](const Values& values) {
        const Vec3 given = triple(flip, values.back());
        bone.flip = {given.x != 0, given.y != 0, given.z != 0};
      });
}

}  // namespace

void declare(OptionTable& table, CameraSource& camera) {
  table.add(
      camera.calibration,
      {.name = "--calibration",
       .help = "A camera's calibration: MayaCam, VTKCam, JointTrack, or a source with four detector corners",
       .value_name = "FILE"});
  table.add(camera.calibration_unit, of_trial("--calibration-unit"));
  table.add(camera.video, {.name = "--video",
                           .help = "A camera's video file, TIFF stack, X-ray DICOM or folder of images",
                           .value_name = "PATH"});
  table.add(camera.mirror, {.name = "--mirror", .help = "Swap left and right in this camera's images"});
  table.add(camera.flip_vertical,
            {.name = "--flip-vertical", .help = "Swap top and bottom in this camera's images"});
  table.add(
      {.name = "--polarity",
       .help = "Whether bone is dark or bright in this camera's images",
       .choices = {"auto", "dark", "bright"}},
      [&camera] {
        return Values{!camera.invert ? "auto" : *camera.invert ? "bright" : "dark"};
      },
      [&camera](const Values& values) {
        camera.invert = values.back() == "auto" ? std::nullopt : std::optional(values.back() == "bright");
      });
  table.add(camera.frame_offset,
            {.name = "--frame-offset",
             .help = "The video's frame that is frame 0, which may be a fraction or negative",
             .least = -kMaxFrames,
             .greatest = kMaxFrames});
  table.add(
      camera.lookup_table,
      {.name = "--lookup-table", .help = "XMALab's undistortion table, or none", .value_name = "F.csv"});
  table.add(
      {.name = "--undistorted",
       .kind = Kind::kFlag,
       .help = "The images are undistorted already: ignore lens coefficients"},
      [&camera] { return Values{fmt::to_string(!camera.apply_lens)}; },
      [&camera](const Values& values) { camera.apply_lens = values.back() != "true"; });
  table.add(camera.distorted,
            {.name = "--distorted", .help = "Undistort the images even if their names say _UND"});
  table.add(camera.name_dash,
            {.name = "--name-dash",
             .help = "What a dash before the number in the images' names is, as in Img-000003",
             .choices = {kNameDashNames.begin(), kNameDashNames.end()}});
}

void declare(OptionTable& table, BoneSource& bone) {
  table.add(bone.file, {.name = "--bone",
                        .help = "A volume, a folder of DICOM or of slices, or a mesh of one bone",
                        .value_name = "PATH"});
  table.add(bone.name, {.name = "--name", .help = "What tracks and tables call the bone"});
  table.add(bone.surface, {.name = "--surface", .help = "Optional: a mesh for distances and export"});
  declare_stack(table, bone);
  table.add(bone.series, of_trial("--series"));
  table.add(bone.mesh_unit, of_trial("--mesh-unit"));
  table.add(
      of_trial("--material"),
      [&bone] {
        return bone.material ? Values{kMaterialNames.at(static_cast<std::size_t>(*bone.material))} : Values{};
      },
      [&bone](const Values& values) { bone.material = material_named(values.back()); });
  table.add(bone.background, {.name = "--background",
                              .help = "The value that stands for water in a volume, as 1024 does in some",
                              .least = 0,
                              .greatest = 65535});
  table.add(bone.legacy_placement, of_trial("--legacy-placement"));
}

}  // namespace bonetrack
