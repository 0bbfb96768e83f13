#include "ui/model/scene_marks.h"

#include <algorithm>
#include <utility>

#include "libtracker/analysis/joints.h"
#include "libtracker/mesh/bone_surface.h"

namespace bonetrack::ui {
namespace {

constexpr std::array kLigamentColour{0.95, 0.9, 0.78};
constexpr std::array kSuspectLigamentColour{1.0, 0.44, 0.4};
constexpr std::array kPlateColour{0.34, 0.7, 0.91};

void add_capture(const MotionCapture& capture, int frame, SceneMarks& marks) {
  for (const Marker& marker : capture.markers) {
    if (const Vec3 place = value_at(marker.position, frame); std::isfinite(norm(place)))
      marks.markers.push_back(place);
  }
  for (const ForcePlate& plate : capture.plates) {
    const auto& [a, b, c, d] = plate.corners;
    marks.lines.push_back({{a, b, c, d, a}, kPlateColour, 1});
    double greatest = 0;
    for (const double force : plate.normal_force.curve.values) greatest = std::fmax(greatest, force);
    // The greatest force is as long as the plate is wide.
    const Vec3 from = value_at(plate.centre_of_pressure, frame);
    const Vec3 to = from + norm(b - a) / greatest * value_at(plate.force, frame);
    if (std::isfinite(norm(to))) marks.lines.push_back({{from, to}, kPlateColour, 4});
  }
}

}  // namespace

MarkRequest marks_of(const Document& document) {
  if (!document.has_shapes()) return {};
  const ViewState& view = document.view();
  MarkRequest request{document.trial().bones, document.content().track(), document.frame()};
  if (view.shows_markers) request.capture = document.motion_capture();
  if (view.shows_ligaments) request.ligaments = ligaments_of(document.content().project.bones);
  std::erase_if(request.ligaments, [&](const Ligament& one) {
    return !document.is_shown(one.bones[0]) && !document.is_shown(one.bones[1]);
  });
  if (view.contact && document.is_shown(view.contact->mapped)) request.contact = view.contact;
  for (int bone = 0; view.shows_axes && bone < document.bone_count(); ++bone) {
    const std::optional<Pose>& axes = document.source(bone).coordinate_system;
    if (axes && document.is_shown(bone))
      request.given.axes.push_back(document.pose(bone, document.frame()) * *axes);
  }
  return request;
}

std::shared_ptr<const Mesh> MarkMaker::surface(const Bone& bone) {
  std::shared_ptr<const Mesh>& known = surfaces_[bone.volume];
  if (!known) known = fine_surface_of(bone);
  return known;
}

void MarkMaker::add_contact(const MarkRequest& request, SceneMarks& marks) {
  const ShownContact& shown = *request.contact;
  const BoneTrack& mapped = request.track.bone(shown.mapped);
  const BoneTrack& other = request.track.bone(shown.other);
  const int frame = request.frame;
  if (!mapped.has_key(frame) || !other.has_key(frame)) {
    marks.caption = "No map: a pose is missing";
    return;
  }
  const ContactOptions options{shown.threshold_mm, shown.reach_mm};
  const std::tuple key(surface(request.bones[shown.mapped]), surface(request.bones[shown.other]), shown);
  if (std::exchange(contact_key_, key) != key)
    contact_ = std::make_shared<const Contact>(*std::get<0>(key), *std::get<1>(key),
                                               relative_track(mapped.poses(), other.poses()), options);
  const Pose& pose = *mapped.poses()[frame];
  marks.map = {shown, contact_, contact_->distances(inverse(pose) * *other.poses()[frame]),
               options.greatest_shown_mm()};
  if (mapped.is_suspect(frame) || other.is_suspect(frame)) marks.caption = "A pose of this map is suspect";
}

SceneMarks MarkMaker::make(const MarkRequest& request) {
  const auto is_gone = [&](const std::shared_ptr<const Volume>& volume) {
    return std::ranges::count(request.bones, volume, &Bone::volume) == 0;
  };
  if (std::erase_if(surfaces_, [&](const auto& entry) { return is_gone(entry.first); }) > 0) *this = {};
  SceneMarks marks = request.given;
  for (const int bone : request.fine_bones) marks.surfaces[bone] = surface(request.bones[bone]);
  if (request.capture) add_capture(*request.capture, request.frame, marks);
  if (request.contact) add_contact(request, marks);
  for (const Ligament& ligament : request.ligaments) {
    // So that the paths are forgotten with these bones.
    for (const int bone : ligament.wrapped) surfaces_.try_emplace(request.bones[bone].volume);
    const auto is_suspect = [&](int bone) { return request.track.bone(bone).is_suspect(request.frame); };
    marks.lines.push_back(
        {paths_->at(ligament, request.bones, request.track, request.frame),
         std::ranges::any_of(ligament.bones, is_suspect) ? kSuspectLigamentColour : kLigamentColour, 5});
  }
  return marks;
}

}  // namespace bonetrack::ui
