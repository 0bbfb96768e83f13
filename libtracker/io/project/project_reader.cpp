#include <fmt/format.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/io/input/json.h"
#include "libtracker/io/project/analysis_fields.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/project/source_fields.h"
#include "libtracker/io/tracks/track_report.h"
#include "libtracker/io/volumes/scan_file.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

std::map<std::string, std::string> parse_texts(const JsonValue& object) {
  std::map<std::string, std::string> texts;
  for (const std::string& key : object.keys()) texts[key] = object[key].text();
  return texts;
}

TrackInputs parse_inputs(const JsonValue& object) {
  allow_only(object, {"cameras", "bones"});
  TrackInputs inputs;
  for (const JsonValue& camera : list_in(object, "cameras", kMaxCameras)) {
    allow_only(camera, {"frame_offset", "stamps"});
    inputs.cameras.push_back(
        {camera["frame_offset"].number(-kMaxFrames, kMaxFrames), parse_texts(camera["stamps"])});
  }
  for (const JsonValue& bone : list_in(object, "bones", kMaxBones)) inputs.bones.push_back(parse_texts(bone));
  return inputs;
}

SharedRig parse_rig(const JsonValue& cameras) {
  Rig rig;
  for (const JsonValue& camera : cameras.items(kMaxCameras)) {
    allow_only(camera, {"matrix", "time_offset_frames", "measured"});
    CameraCorrection& added = rig.emplace_back();
    added.corrected_from_calibrated = parse_pose(camera["matrix"]);
    added.time_offset_frames = camera["time_offset_frames"].number(-kMaxFrames, kMaxFrames);
    const JsonValue measured = camera["measured"];
    allow_only(measured, {"time_offset_frames", "time_offset_uncertainty_frames", "correction_pixels"});
    added.measured = parse_camera_report(measured);
  }
  return shared_rig(std::move(rig));
}

class ProjectReader {
 public:
  ProjectReader(const std::filesystem::path& file, const Job& job) : project_{.file = file}, job_(&job) {}

  Project read(const JsonValue& root) {
    allow_only(root, {"format", "version", "cameras", "bones", "render_size", "simplex_offsets",
                      "background_threshold", "frames_per_second", "pairing", "current_track", "tracks",
                      "inputs", "window", "c3d", "events"});
    for (const JsonValue& camera : root["cameras"].items(kMaxCameras))
      project_.cameras.push_back(parse_camera(camera, project_.file, *job_));
    for (const JsonValue& bone : list_in(root, "bones", kMaxBones))
      project_.bones.push_back(parse_bone_source(bone, project_.file, *job_));
    if (project_.cameras.empty() && project_.bones.empty())
      root["cameras"].fail("must hold a camera, if there are no bones");
    if (const auto link = root.find("c3d"))
      project_.motion_capture = parse_capture_link(*link, project_.file, *job_);
    if (const auto events = root.find("events")) project_.events = parse_events(*events);
    if (const auto size = root.find("render_size")) {
      const std::vector<double> sides = size->numbers(2, 1, kMaxImageSide);
      project_.render_size = {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
    }
    if (const auto offsets = root.find("simplex_offsets"))
      std::ranges::copy(offsets->numbers(6), project_.simplex_offsets.begin());
    if (const auto threshold = root.find("background_threshold"))
      project_.background_threshold = threshold->number(0, 1);
    project_.frame_rate = parse_frame_rate(root);
    project_.pairing = parse_pairing(root);
    for (const JsonValue& track : list_in(root, "tracks", kMaxNamedTracks)) add_track(track);
    if (!project_.tracks.empty()) project_.current_track = project_.tracks.back().name;
    if (const auto current = root.find("current_track")) {
      project_.current_track = current->text();
      if (!has_track(project_.current_track)) current->fail("must be the name of one of the tracks");
    }
    name_unnamed_track();
    if (const auto inputs = root.find("inputs")) project_.inputs = parse_inputs(*inputs);
    if (const auto window = root.find("window")) project_.window = parse_texts(*window);
    return std::move(project_);
  }

 private:
  [[nodiscard]] bool has_track(const std::string& name) const {
    return std::ranges::find(project_.tracks, name, &NamedTrack::name) != project_.tracks.end();
  }

  /// Version 0.1 could write a track with no name, which now stands for the current track.
  void name_unnamed_track() {
    const auto track = std::ranges::find(project_.tracks, "", &NamedTrack::name);
    if (track == project_.tracks.end()) return;
    std::string name = "unnamed";
    for (int number = 2; has_track(name); ++number) name = fmt::format("unnamed {}", number);
    track->name = name;
    if (project_.current_track.empty()) project_.current_track = name;
    job_->warn(fmt::format("{}: its track with no name is now called '{}'", project_.file.string(), name));
  }

  /// One track while it is read.
  struct Records {
    std::vector<SharedSettings> settings{};
    std::vector<SharedRig> rigs{};
    std::vector<BoneTrack> bones{};
    std::array<int, 2> frames{};  ///< The least and the greatest that the present list may hold.
  };

  void add_track(const JsonValue& object) {
    allow_only(object, {"name", "settings", "rigs", "poses", "notes", "cut_off"});
    const std::string name = object["name"].text();
    if (has_track(name)) object["name"].fail("is also the name of another track");
    Records records{.bones = std::vector<BoneTrack>(project_.bones.size()), .frames = {0, kMaxFrames - 1}};
    for (const JsonValue& item : list_in(object, "settings", kMaxPoses))
      records.settings.push_back(shared_settings(parse_texts(item)));
    for (const JsonValue& item : list_in(object, "rigs", kMaxPoses)) records.rigs.push_back(parse_rig(item));
    add_records(object, records);
    if (const auto cut_off = object.find("cut_off")) {
      allow_only(*cut_off, {"poses", "notes"});
      records.frames = {-kMaxFrames, -1};
      add_records(*cut_off, records);
    }
    project_.tracks.emplace_back(name, std::move(records.bones));
  }

  void add_records(const JsonValue& object, Records& records) {
    for (const JsonValue& pose : list_in(object, "poses", kMaxPoses)) add_pose(pose, records);
    for (const JsonValue& note : list_in(object, "notes", kMaxPoses)) add_note(note, records);
  }

  /// The bone and the frame of a pose or a note.
  std::pair<BoneTrack*, int> place_of(const JsonValue& object, Records& records) {
    BoneTrack& track = records.bones[object["bone"].integer(0, static_cast<int>(records.bones.size()) - 1)];
    const int frame = object["frame"].integer(records.frames[0], records.frames[1]);
    slots_ += std::max(frame + 1 - track.end_frame(), 0);
    if (slots_ > kMaxPoses)
      object.fail(fmt::format("takes the tracks past the limit of {} frames in all", kMaxPoses));
    track.lengthen(frame + 1);
    return {&track, frame};
  }

  void add_pose(const JsonValue& object, Records& records) {
    allow_only(object, {"bone", "frame", "matrix", "settings", "rig"});
    const auto [track, frame] = place_of(object, records);
    if (track->at(frame).pose) object.fail("is a second pose for its bone and frame");
    PoseRecord record{.pose = parse_pose(object["matrix"])};
    if (const auto settings = object.find("settings"))
      record.settings = records.settings[settings->integer(0, static_cast<int>(records.settings.size()) - 1)];
    if (const auto rig = object.find("rig"))
      record.rig = records.rigs[rig->integer(0, static_cast<int>(records.rigs.size()) - 1)];
    track->set(frame, std::move(record));
  }

  void add_note(const JsonValue& object, Records& records) {
    allow_only(object, {"bone", "frame", "locked", "cost", "uncertainty", "doubt", "tolerance", "accepted"});
    const auto [track, frame] = place_of(object, records);
    PoseRecord record = track->at(frame);
    if (const auto locked = object.find("locked")) record.locked = locked->boolean();
    if (const auto cost = object.find("cost")) record.quality.cost = cost->number();
    if (const auto uncertainty = object.find("uncertainty")) {
      const std::vector<double> both = uncertainty->numbers(2, 0);
      record.quality.uncertainty = PoseError{both[0], both[1]};
    }
    if (const auto tolerance = object.find("tolerance")) {
      const std::vector<double> both = tolerance->numbers(2, 0);
      record.quality.tolerance = {both[0], both[1]};
    }
    if (const auto flag = object.find("doubt")) record.quality.flag = flag->text();
    if (const auto accepted = object.find("accepted")) record.quality.accepted = accepted->boolean();
    track->set(frame, std::move(record));
  }

  Project project_;
  const Job* job_;
  std::int64_t slots_ = 0;
};

}  // namespace

bool is_project_name(const std::filesystem::path& file) {
  return extension_of(file) == ".bonetrack";
}

Project parse_project(const Text& text, const Job& job) {
  const JsonDocument document(text);
  const JsonValue root = document.root();
  const double version = parse_version(root, "project", kProjectVersion, text.file);
  Project project = ProjectReader(text.file, job).read(root);
  // Its poses are of the volumes as they were placed then.
  for (BoneSource& bone : project.bones) bone.legacy_placement |= version < 2 && placement_may_differ(bone);
  return project;
}

}  // namespace bonetrack
