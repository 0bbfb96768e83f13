#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libtracker/geometry/camera.h"
#include "libtracker/scene/filters.h"
#include "libtracker/scene/mesh.h"
#include "libtracker/scene/reading.h"
#include "libtracker/scene/video.h"
#include "libtracker/scene/volume.h"

namespace bonetrack {

enum class BoneKind : std::uint8_t {
  kDensity,  ///< From a CT: the radiograph shows its inside.
  kOpaque,   ///< From a mesh, as an implant is: only its outline is matched.
};

/// A rigid object to track.
struct Bone {
  std::string name{};
  std::filesystem::path file{};  ///< For messages; empty for a bone made in memory.
  BoneKind kind = BoneKind::kDensity;
  /// Never null. For an opaque bone it is the solid mesh on a grid, at `full_scale` inside.
  std::shared_ptr<const Volume> volume{};
  std::shared_ptr<const Mesh> surface{};  ///< Null unless the trial names one.
  Vec3 centre{};                          ///< The volume's centroid; errors are measured here.
  /// `bone_from_pivot`: the frame in which the classic optimisers move. Unset: the bone's axes at its centre.
  std::optional<Pose> pivot{};
  /// From the CT's LPS coordinates. Unset where nothing says how the bone lay in a CT.
  std::optional<Pose> bone_from_ct{};
  Reading reading{};
  /// The whole CT that a label cut it from, in the bone's coordinate system. Bones of one CT share it.
  std::shared_ptr<const Volume> scan{};
  /// Its volume is a solid, and the automatic method is to find whether that is bone or metal.
  bool is_material_open = false;
  bool has_guessed_densities = false;       ///< They are made from its shape, and not by a CT.
  std::optional<Pose> arrangement{};        ///< As in `BoneSource`.
  std::optional<Pose> coordinate_system{};  ///< As in `BoneSource`.
};

/// A bone with its centre filled in.
Bone make_bone(std::string name, Volume volume, BoneKind kind = BoneKind::kDensity);

/// One X-ray system and what it recorded.
struct View {
  Camera camera{};
  std::shared_ptr<const Video> video{};
  FilterSettings filters{};
  /// As stated, and at most a half either way: its image n shows the trial's moment n plus this.
  double time_offset_frames = 0;
};

/// Everything that tracking reads. Copies are cheap: volumes and videos are shared.
struct Trial {
  std::vector<View> views{};
  std::vector<Bone> bones{};
  /// Width and height of the image on which the classic costs are computed.
  std::array<int, 2> render_size{512, 512};
  /// The edges of the first simplex, in mm and degrees.
  std::array<double, 6> simplex_offsets{0.1, 0.1, 0.1, 0.1, 0.1, 0.1};
  /// The classic costs leave out pixels that never get this bright (0..1) in the whole video.
  std::optional<double> background_threshold{};

  /// The frames that every view has.
  [[nodiscard]] int frame_count() const;
  /// Under a negative frame offset, a camera has no image of the frames before this one.
  [[nodiscard]] int first_frame() const;
  [[nodiscard]] std::vector<Camera> cameras() const;
};

}  // namespace bonetrack
