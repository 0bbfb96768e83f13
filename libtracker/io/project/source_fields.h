// The fields that a project's file and a subject's have in common. Paths are relative to the file that holds
// them.
#pragma once

#include <span>

#include "libtracker/base/job.h"
#include "libtracker/io/input/json.h"
#include "libtracker/scene/project.h"

namespace bonetrack {

/// Refuses any other field, since saving would lose it.
void allow_only(const JsonValue& object, const std::vector<std::string_view>& known);
/// Empty if the field is absent.
std::vector<JsonValue> list_in(const JsonValue& object, std::string_view key, std::size_t limit);
/// Of a file whose format is "bonetrack-KIND". Refuses a version after `newest`.
double parse_version(const JsonValue& root, std::string_view kind, int newest,
                     const std::filesystem::path& file);

/// The place of the value's text among `names`.
int parse_choice(const JsonValue& value, std::span<const char* const> names);
Pose parse_pose(const JsonValue& matrix);
std::filesystem::path parse_path(const JsonValue& value, const std::filesystem::path& owner, const Job& job);
std::optional<double> parse_frame_rate(const JsonValue& object);
Pairing parse_pairing(const JsonValue& object);
/// A rig's camera has no video.
CameraSource parse_camera(const JsonValue& object, const std::filesystem::path& owner, const Job& job,
                          bool with_video = true);
BoneSource parse_bone_source(const JsonValue& object, const std::filesystem::path& owner, const Job& job);

nlohmann::ordered_json path_json(const std::filesystem::path& owner, const std::filesystem::path& path);
/// A whole number stays one for the scripts that read it.
nlohmann::ordered_json offset_json(double frames);
void put_timing(nlohmann::ordered_json& object, std::optional<double> frame_rate, Pairing pairing);
nlohmann::ordered_json camera_json(const CameraSource& camera, const std::filesystem::path& file,
                                   bool with_video = true);
nlohmann::ordered_json bone_json(const BoneSource& bone, const std::filesystem::path& file);

}  // namespace bonetrack
