#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/geometry/rigid_matrix.h"
#include "libtracker/io/input/json.h"
#include "libtracker/io/input/json_output.h"
#include "libtracker/io/project/analysis_fields.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/project/source_fields.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// Whether the reader takes this number.
bool fits(double value) {
  return std::abs(value) <= 1e12;
}

Json rig_json(const Rig& rig, const fs::path& file) {
  Json cameras = Json::array();
  for (const auto& [pose, offset, measured] : rig) {
    const std::array<double, 16> matrix = matrix_from_pose(pose, true);
    if (!std::ranges::all_of(matrix, fits) || !pose_from_matrix(matrix, true) ||
        !(std::abs(offset) <= kMaxFrames) || !fits(measured.time_offset_frames) ||
        !fits(measured.correction_pixels))
      throw InputError(file, "a camera's correction is not finite; track again with --fixed-cameras");
    Json figures{{"time_offset_frames", measured.time_offset_frames},
                 {"correction_pixels", measured.correction_pixels}};
    if (const auto& uncertainty = measured.time_offset_uncertainty_frames)
      figures["time_offset_uncertainty_frames"] = *uncertainty < kMaxFrames ? *uncertainty : kMaxFrames;
    cameras.push_back({{"matrix", matrix}, {"time_offset_frames", offset}, {"measured", figures}});
  }
  return cameras;
}

Json inputs_json(const TrackInputs& inputs) {
  Json cameras = Json::array();
  for (const TrackInputs::Camera& camera : inputs.cameras)
    cameras.push_back({{"frame_offset", offset_json(camera.frame_offset)}, {"stamps", camera.stamps}});
  return {{"cameras", cameras}, {"bones", inputs.bones}};
}

/// All but the tracks' poses and notes.
Json setup_json(const Project& project, const fs::path& file) {
  Json root{{"format", "bonetrack-project"},      {"version", kProjectVersion},
            {"cameras", Json::array()},           {"bones", Json::array()},
            {"render_size", project.render_size}, {"simplex_offsets", project.simplex_offsets}};
  for (const CameraSource& camera : project.cameras) root["cameras"].push_back(camera_json(camera, file));
  for (const BoneSource& bone : project.bones) root["bones"].push_back(bone_json(bone, file));
  if (project.background_threshold) root["background_threshold"] = *project.background_threshold;
  put_timing(root, project.frame_rate, project.pairing);
  if (project.motion_capture) root["c3d"] = capture_link_json(*project.motion_capture, file);
  if (!project.events.empty()) root["events"] = events_json(project.events);
  if (project.inputs != TrackInputs{}) root["inputs"] = inputs_json(project.inputs);
  if (!project.window.empty()) root["window"] = project.window;
  if (!project.tracks.empty()) root["current_track"] = project.current_track;
  root["tracks"] = Json::array();
  for (const NamedTrack& track : project.tracks) root["tracks"].push_back({{"name", track.name}});
  return root;
}

/// Collects the lists of one track.
class TrackWriter {
 public:
  explicit TrackWriter(const fs::path& file) : file_(&file) {}

  void add(int bone, int frame, const PoseRecord& record) {
    if (frame < -kMaxFrames || frame >= kMaxFrames)
      throw InputError(*file_,
                       fmt::format("a pose would lie in frame {}, past the limit of {}", frame, kMaxFrames));
    Lists& lists = frame < 0 ? cut_off_ : shown_;
    if (record.pose) add_pose(placed(lists.poses, bone, frame), record);
    if (record.locked || record.quality != PoseQuality{}) add_note(placed(lists.notes, bone, frame), record);
  }

  void finish(Json& track) && {
    track["settings"] = Json::array();
    for (const SharedSettings& settings : settings_) track["settings"].push_back(*settings);
    for (const SharedRig& rig : rigs_) track["rigs"].push_back(rig_json(*rig, *file_));
    // An object copies its members when it grows.
    track.get_ref<Json::object_t&>().reserve(6);
    std::move(shown_).put_into(track);
    if (!cut_off_.poses.empty() || !cut_off_.notes.empty()) std::move(cut_off_).put_into(track["cut_off"]);
  }

 private:
  struct Lists {
    Json poses = Json::array();
    Json notes = Json::array();

    void put_into(Json& object) && {
      object["poses"] = std::move(poses);
      if (!notes.empty()) object["notes"] = std::move(notes);
    }
  };

  static Json& placed(Json& list, int bone, int frame) {
    Json& item = list.emplace_back(Json::value_t::object);
    item.get_ref<Json::object_t&>().reserve(5);
    item["bone"] = bone;
    item["frame"] = frame;
    return item;
  }

  void add_pose(Json& item, const PoseRecord& record) {
    if (record.settings) {
      const auto index = std::ranges::find_if(settings_,
                                              [&](const SharedSettings& known) {
                                                return known == record.settings || *known == *record.settings;
                                              }) -
                         settings_.begin();
      if (index == std::ssize(settings_)) settings_.push_back(record.settings);
      item["settings"] = index;
    }
    if (record.rig) {
      const auto is_its_own = [&](const SharedRig& known) { return is_same_rig(known, record.rig); };
      const auto index = std::ranges::find_if(rigs_, is_its_own) - rigs_.begin();
      if (index == std::ssize(rigs_)) rigs_.push_back(record.rig);
      item["rig"] = index;
    }
    const std::array<double, 16> matrix = matrix_from_pose(*record.pose, true);
    if (!std::ranges::all_of(matrix, fits) || !pose_from_matrix(matrix, true))
      throw InputError(*file_, "a pose is not a rotation and a translation: " + json_line(item));
    item["matrix"] = matrix;
  }

  /// A number that the reader would refuse, such as the endless uncertainty of an unseen bone, is left out.
  static void add_note(Json& item, const PoseRecord& record) {
    const auto& [cost, uncertainty, flag, tolerance, accepted] = record.quality;
    if (record.locked) item["locked"] = true;
    if (cost && fits(*cost)) item["cost"] = *cost;
    if (uncertainty && fits(uncertainty->mm) && fits(uncertainty->degrees))
      item["uncertainty"] = std::array{uncertainty->mm, uncertainty->degrees};
    if (tolerance != PoseQuality{}.tolerance) item["tolerance"] = std::array{tolerance.mm, tolerance.degrees};
    if (!flag.empty()) item["doubt"] = flag;
    if (accepted) item["accepted"] = true;
  }

  const fs::path* file_;
  std::vector<SharedSettings> settings_;
  std::vector<SharedRig> rigs_;
  Lists shown_;
  Lists cut_off_;
};

/// Returns the frames that the reader will make room for.
std::int64_t add_records(Json& object, const NamedTrack& track, int bone_count, const fs::path& file) {
  TrackWriter writer(file);
  std::int64_t slots = 0;
  for (int bone = 0; bone < bone_count; ++bone) {
    const BoneTrack& records = track.bone(bone);
    int end = 0;
    for (int frame = records.first_frame(); frame < records.end_frame(); ++frame) {
      const PoseRecord record = records.at(frame);
      if (record.empty()) continue;
      writer.add(bone, frame, record);
      end = std::max(frame + 1, 0);
    }
    slots += end;
  }
  std::move(writer).finish(object);
  return slots;
}

}  // namespace

std::string format_project(const Project& project, const fs::path& file) {
  Json root = setup_json(project, file);
  parse_project({file, json_line(root)}, {});
  std::int64_t slots = 0;
  for (std::size_t index = 0; index < project.tracks.size(); ++index)
    slots += add_records(root["tracks"][index], project.tracks[index], static_cast<int>(project.bones.size()),
                         file);
  Text text{file, format_json(root)};
  if (text.content.size() > kMaxTableBytes || slots > kMaxPoses) {
    throw InputError(file, fmt::format("the project would pass the limit of {} MiB or of {} frames in all "
                                       "its tracks; save the track as a .tra",
                                       kMaxTableBytes >> 20U, kMaxPoses));
  }
  check_json_shape(text);
  return std::move(text.content);
}

}  // namespace bonetrack
