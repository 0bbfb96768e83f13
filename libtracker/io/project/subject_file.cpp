#include "libtracker/io/project/subject_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "libtracker/io/input/json_output.h"
#include "libtracker/io/project/project_file.h"
#include "libtracker/io/project/source_fields.h"
#include "libtracker/platform/paths.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostTrials = 10'000;

SubjectRig parse_subject_rig(const JsonValue& object, const fs::path& file, const Job& job) {
  allow_only(object, {"name", "cameras", "frames_per_second", "pairing"});
  SubjectRig rig{.name = object["name"].text(),
                 .frame_rate = parse_frame_rate(object),
                 .pairing = parse_pairing(object)};
  if (rig.name.empty()) object["name"].fail("must not be empty");
  for (const JsonValue& camera : object["cameras"].items(kMaxCameras))
    rig.cameras.push_back(parse_camera(camera, file, job, false));
  if (rig.cameras.empty()) object["cameras"].fail("must hold a camera");
  return rig;
}

SubjectTrial parse_trial(const JsonValue& object, const Subject& subject, const Job& job) {
  allow_only(object, {"name", "rig", "videos", "project"});
  SubjectTrial trial{.name = object["name"].text(),
                     .rig = object["rig"].text(),
                     .project = parse_path(object["project"], subject.file, job)};
  if (!is_trial_name(trial.name)) object["name"].fail("must be able to name a file");
  if (!is_project_name(trial.project)) object["project"].fail("must be a .bonetrack file");
  const auto rig = std::ranges::find(subject.rigs, trial.rig, &SubjectRig::name);
  if (rig == subject.rigs.end()) object["rig"].fail("must be the name of one of the rigs");
  for (const JsonValue& video : object["videos"].items(kMaxCameras))
    trial.videos.push_back(parse_path(video, subject.file, job));
  if (trial.videos.size() != rig->cameras.size())
    object["videos"].fail(fmt::format("must hold one for each of the rig's {} cameras", rig->cameras.size()));
  return trial;
}

}  // namespace

bool is_subject_name(const fs::path& file) {
  return extension_of(file) == kSubjectExtension;
}

Subject parse_subject(const Text& text, const Job& job) {
  const JsonDocument document(text);
  const JsonValue root = document.root();
  parse_version(root, "subject", kSubjectVersion, text.file);
  allow_only(root, {"format", "version", "bones", "rigs", "trials"});
  Subject subject{.file = text.file};
  std::set<std::pair<std::string, std::string>> taken;
  const auto take = [&](const JsonValue& object, const std::string& what, const std::string& value) {
    if (!taken.emplace(what, value).second) object.fail(fmt::format("has the {}, {}", what, excerpt(value)));
  };
  for (const JsonValue& bone : root["bones"].items(kMaxBones))
    take(bone, "name of another bone",
         subject.bones.emplace_back(parse_bone_source(bone, text.file, job)).name);
  for (const JsonValue& rig : list_in(root, "rigs", kMostTrials))
    take(rig, "name of another rig", subject.rigs.emplace_back(parse_subject_rig(rig, text.file, job)).name);
  for (const JsonValue& object : list_in(root, "trials", kMostTrials)) {
    const SubjectTrial& trial = subject.trials.emplace_back(parse_trial(object, subject, job));
    // Some disks do not tell upper from lower case.
    take(object, "name of another trial", lower_case(trial.name));
    take(object, "project of another trial", utf8_from_path(normal_path(trial.project)));
  }
  return subject;
}

std::string format_subject(const Subject& subject, const fs::path& file) {
  Json root{{"format", "bonetrack-subject"},
            {"version", kSubjectVersion},
            {"bones", Json::array()},
            {"rigs", Json::array()},
            {"trials", Json::array()}};
  for (const BoneSource& bone : subject.bones) root["bones"].push_back(bone_json(bone, file));
  for (const SubjectRig& rig : subject.rigs) {
    Json& object = root["rigs"].emplace_back(Json{{"name", rig.name}, {"cameras", Json::array()}});
    for (const CameraSource& camera : rig.cameras)
      object["cameras"].push_back(camera_json(camera, file, false));
    put_timing(object, rig.frame_rate, rig.pairing);
  }
  for (const SubjectTrial& trial : subject.trials) {
    Json videos = Json::array();
    for (const fs::path& video : trial.videos) videos.push_back(path_json(file, video));
    root["trials"].push_back({{"name", trial.name},
                              {"rig", trial.rig},
                              {"videos", videos},
                              {"project", path_json(file, trial.project)}});
  }
  Text text{file, format_json(root)};
  parse_subject(text, {});
  return std::move(text.content);
}

}  // namespace bonetrack
