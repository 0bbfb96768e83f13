#pragma once

#include <array>
#include "libtracker/analysis/contact.h"
#include "libtracker/workflows/joint_choice.h"
#include "libtracker/workflows/result_output.h"
#include "libtracker/workflows/selection.h"

namespace bonetrack {

struct ContactSettings {
  JointChoice choice{};
  std::string on = "distal";
  ContactOptions options{};
  std::optional<int> map_frame{};
  std::filesystem::path maps{};
};
void declare(OptionTable& table, ContactSettings& settings);

struct JointContact {
  std::array<int, 2> bones{};  ///< The one that the map lies on, then the other.
  std::shared_ptr<const Contact> contact{};
  Track mapped_from_other{};
  Pose bone_from_anatomy{};
  /// The least distance, the area, and x, y and z of the centre in the mapped bone's coordinate system.
  Curves curves{};
  PoseMarks marks{};
  int map_frame = 0;  ///< That a figure shows.
  double threshold_mm = 0;
  double greatest_mm = 1;  ///< Of the maps' colour scale.

  [[nodiscard]] Curves columns() const;
  [[nodiscard]] Vec3 centre_at(int frame) const {
    return {curves[2].values[frame], curves[3].values[frame], curves[4].values[frame]};
  }
  /// For each vertex of the contact's surface; all NaN in a frame with no pose.
  [[nodiscard]] std::vector<float> map_at(int frame) const;
};

/// In the selected frames. It also writes the maps, if the settings name a file. After a stop request the
/// curves are incomplete, and nothing is written.
JointContact joint_contact(const Loaded& loaded, const NamedTrack& track,
                           const std::optional<FrameRange>& frames, const ContactSettings& settings,
                           RunFiles& files, const Job& job);

/// The part of the surface that comes within the colour scale in the map's frame, in the bone's coordinates.
struct ContactFacet {
  Vec3 centre{};
  Vec3 normal{};
  double radius_mm = 0;  ///< 0 if nothing is that near; the rest is then of the whole bone.
};
ContactFacet facet_of(const JointContact& contact);

Figure figure_of(const JointContact& contact, const Loaded& loaded, const Job& job);

/// ParaView's .pvd, and a .vtp for each frame in a folder of the same name.
void write_maps(const std::filesystem::path& file, const JointContact& contact, const Loaded& loaded,
                RunFiles& files, const Job& job);

}  // namespace bonetrack
