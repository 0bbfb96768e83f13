// What the 3D view shows besides the bones: axes, ligaments, a C3D's markers and forces, and a contact map.
#pragma once

#include <array>
#include "libtracker/analysis/contact.h"
#include "libtracker/workflows/ligaments.h"
#include "ui/model/document.h"
#include "ui/model/picture.h"

namespace bonetrack::ui {

/// All in the world.
struct SceneMarks {
  struct Line {
    std::vector<Vec3> points{};
    std::array<double, 3> colour{};
    double width = 2;  ///< In pixels.
  };
  /// It is seen through the bones.
  struct Pin {
    Vec3 place{};
    std::string label{};
    bool is_current = false;
  };
  struct Map {
    ShownContact shown{};
    std::shared_ptr<const Contact> contact{};
    std::vector<float> distances{};
    double greatest_mm = 1;
  };

  std::vector<Line> lines{};
  std::vector<Vec3> markers{};
  std::vector<Pin> pins{};
  std::vector<Pose> axes{};
  std::optional<Map> map{};
  std::string caption{};  ///< Why the map is not to be trusted, or is not there.
  /// By bone, the surfaces that measurements are made on, if they were asked for.
  std::map<int, std::shared_ptr<const Mesh>> surfaces{};
};

/// It holds all that it needs, so that another thread can work on it.
struct MarkRequest {
  std::vector<Bone> bones{};
  NamedTrack track{};
  int frame = 0;
  std::vector<Ligament> ligaments{};
  std::shared_ptr<const MotionCapture> capture{};
  std::optional<ShownContact> contact{};
  std::vector<int> fine_bones{};
  SceneMarks given{};  ///< What takes no time to make.
};

/// As the document and its view ask.
MarkRequest marks_of(const Document& document);

/// Keeps what takes long to make from one frame to the next.
class MarkMaker {
 public:
  SceneMarks make(const MarkRequest& request);

 private:
  void add_contact(const MarkRequest& request, SceneMarks& marks);
  std::shared_ptr<const Mesh> surface(const Bone& bone);

  std::map<std::shared_ptr<const Volume>, std::shared_ptr<const Mesh>> surfaces_;
  std::unique_ptr<LigamentPaths> paths_ = std::make_unique<LigamentPaths>();
  std::tuple<std::shared_ptr<const Mesh>, std::shared_ptr<const Mesh>, ShownContact> contact_key_;
  std::shared_ptr<const Contact> contact_;
};

}  // namespace bonetrack::ui
