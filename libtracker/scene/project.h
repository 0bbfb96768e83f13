#pragma once

// What a trial's file says, before any video or volume is opened. A .cfg fills a part of it, and a
// .bonetrack file all of it. Paths are ready to open.

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "libtracker/scene/anatomy.h"
#include "libtracker/scene/capture_link.h"
#include "libtracker/scene/events.h"
#include "libtracker/scene/filters.h"
#include "libtracker/scene/length_unit.h"
#include "libtracker/scene/track_inputs.h"
#include "libtracker/scene/video.h"

namespace bonetrack {

/// As options and project files spell them, in the order of the enumerators.
inline constexpr std::array<const char*, 3> kPairingNames{"auto", "position", "number"};
inline constexpr std::array<const char*, 3> kNameDashNames{"auto", "minus", "separator"};

/// What a mesh or a mask is drawn as.
enum class Material : std::uint8_t { kAuto, kBone, kMetal };
inline constexpr std::array<const char*, 3> kMaterialNames{"auto", "bone", "metal"};

struct CameraSource {
  std::filesystem::path calibration{};
  LengthUnit calibration_unit = LengthUnit::kMillimetre;
  std::filesystem::path video{};  ///< A folder of images, or one file.
  /// The video's frame that is the trial's frame 0. It may lie between two, or before the first.
  double frame_offset = 0;
  bool mirror = false;
  std::filesystem::path lookup_table{};  ///< Empty for none.
  /// False where the images were undistorted before, though the calibration still holds lens coefficients.
  bool apply_lens = true;
  FilterSettings filters{};
  bool distorted = false;  ///< The images still need undistorting, even if their names say otherwise.
  NameDash name_dash = NameDash::kAuto;
  bool flip_vertical = false;
  std::optional<bool> invert{};  ///< Whether bone is bright. Unset: as the file says, or as the images show.
  /// Of the calibrated camera, in its own axes: three translations in mm, then yaw, pitch and roll.
  std::array<double, 6> move{};
  bool operator==(const CameraSource&) const = default;
};

/// The voxels of a CT that make one bone.
struct BoneLabel {
  std::filesystem::path file{};
  int value = 1;
  int layer = 0;        ///< Overlapping segments of a .seg.nrrd lie in different layers.
  std::string stamp{};  ///< Of `file` when the bone was chosen from it; empty if that is not known.
  bool operator==(const BoneLabel&) const = default;
};

struct BoneSource {
  std::string name{};
  std::filesystem::path file{};      ///< A volume, a DICOM folder or a mesh.
  std::optional<Vec3> voxel_size{};  ///< In mm; for a TIFF only, as `flip` is.
  std::array<bool, 3> flip{};
  std::optional<BoneLabel> label{};
  std::filesystem::path surface{};  ///< Empty for none.
  std::optional<Pose> pivot{};      ///< `bone_from_pivot`.
  /// These four are the window's switches, which no command heeds. Red, green and blue are in 0..1.
  std::optional<std::array<double, 3>> colour{};
  bool shown = true;
  bool locked = false;
  bool tracked = true;
  std::string series{};                            ///< Of a DICOM folder that holds several.
  LengthUnit mesh_unit = LengthUnit::kMillimetre;  ///< Of `file`, if that is a mesh, and of `surface`.
  /// Places the volume as version 0.1 did where that differs from ITK, so that poses of that time stay true.
  bool legacy_placement = false;
  std::optional<Material> material{};  ///< Unset: a mesh is metal, and a mask is drawn as it is stored.
  int background = 0;                  ///< Taken off every voxel.
  std::string group{};                 ///< Bones of one group are shown and moved together in the window.
  /// `body_from_bone`: where it lies among the other bones in this subject's trials. Unset: as in its CT.
  std::optional<Pose> arrangement{};
  /// `bone_from_anatomy`: the coordinate system that joints are measured in unless another is named.
  std::optional<Pose> coordinate_system{};
  Anatomy anatomy{};
  bool operator==(const BoneSource&) const = default;
};

struct Project {
  std::filesystem::path file{};  ///< Where it was read from; for messages.
  std::vector<CameraSource> cameras{};
  std::vector<BoneSource> bones{};
  std::array<int, 2> render_size{512, 512};
  std::array<double, 6> simplex_offsets{0.1, 0.1, 0.1, 0.1, 0.1, 0.1};
  std::optional<double> background_threshold{};
  std::optional<double> frame_rate{};  ///< In place of what the videos say.
  Pairing pairing = Pairing::kAuto;
  std::vector<NamedTrack> tracks{};
  std::string current_track{};  ///< The name of one of `tracks`, if there are any.
  TrackInputs inputs{};         ///< What `tracks` belong to.
  /// The window's views and layout. Entries that a version does not know are kept.
  std::map<std::string, std::string> window{};
  std::optional<CaptureLink> motion_capture{};
  Events events{};  ///< A name here hides the C3D's events of that name, even if it has no frames.
  bool operator==(const Project&) const = default;
};

/// Of its tracks, its events and its C3D's clock, which all stay with their images.
void follow(const InputChange& change, Project& project);

std::vector<std::string> bone_names(const Project& project);

/// Null if there is none. An empty name stands for the current track.
const NamedTrack* track_named(const Project& project, const std::string& name);
/// The same, but throws InputError if there is none.
const NamedTrack& find_track(const Project& project, const std::string& name);

/// Merges the update into the track `name`, which is made if need be and becomes current. Returns what
/// `merge` does.
int store_track(Project& project, const std::string& name, const TrackUpdate& update);

}  // namespace bonetrack
