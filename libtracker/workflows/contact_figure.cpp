#include <fmt/core.h>

#include <algorithm>

#include "libtracker/workflows/contact.h"

namespace bonetrack {
namespace {

ContactFacet facet_of(const Mesh& surface, const std::vector<float>& map, double greatest_mm) {
  ContactFacet facet;
  double total = 0;
  // With nothing that near, it is the whole bone.
  for (const bool is_whole : {false, true}) {
    if (total > 0) break;
    for (const auto& [a, b, c] : surface.triangles) {
      const Vec3 normal =
          cross(surface.vertices[b] - surface.vertices[a], surface.vertices[c] - surface.vertices[a]);
      const double weight = is_whole ? 1 : std::fmax(greatest_mm - map[a], 0);
      facet.normal += weight * normal;
      facet.centre += weight * norm(normal) * surface.vertices[a];
      total += weight * norm(normal);
    }
  }
  facet.centre = facet.centre / total;
  facet.normal = norm(facet.normal) > 1e-3 * total ? normalized(facet.normal) : Vec3{0, 0, 1};
  for (std::size_t point = 0; point < map.size(); ++point) {
    if (map[point] <= greatest_mm)
      facet.radius_mm = std::max(facet.radius_mm, norm(surface.vertices[point] - facet.centre));
  }
  return facet;
}

/// Straight onto the contact, with the anatomical axis that lies most nearly across the view pointing up.
Pose view_onto(const ContactFacet& facet, const Mat3& bone_from_anatomy) {
  const Vec3 up = std::ranges::min(transposed(bone_from_anatomy).rows, {},
                                   [&](const Vec3& axis) { return std::abs(dot(axis, facet.normal)); });
  const Vec3 right = normalized(cross(up, facet.normal));
  return inverse(Pose{from_columns(right, cross(facet.normal, right), facet.normal), facet.centre});
}

SurfaceMap map_of(const JointContact& contact) {
  const Mesh& surface = contact.contact->surface();
  SurfaceMap map{.distances = contact.map_at(contact.map_frame),
                 .greatest = contact.greatest_mm,
                 .path_label = "Centre's path, from its start"};
  const ContactFacet facet = facet_of(surface, map.distances, map.greatest);
  const Pose view_from_bone = view_onto(facet, contact.bone_from_anatomy.rotation);
  map.axes = view_from_bone.rotation * contact.bone_from_anatomy.rotation;
  double radius_mm = facet.radius_mm;
  for (int frame = 0; frame < std::ssize(contact.mapped_from_other); ++frame) {
    const Vec3 centre =
        contact.marks.suspect.values[frame] > 0 ? Vec3{kNoValue, 0, 0} : contact.centre_at(frame);
    map.path.push_back(view_from_bone * (contact.bone_from_anatomy * centre));
    radius_mm = std::fmax(radius_mm, norm(map.path.back()));
  }
  if (std::ranges::all_of(map.path, [](const Vec3& point) { return std::isnan(point.x); })) map.path.clear();
  for (const Vec3& vertex : surface.vertices) map.surface.vertices.push_back(view_from_bone * vertex);
  // A long shaft would leave the joint small.
  double extent_mm = 0;
  for (const Vec3& vertex : map.surface.vertices)
    extent_mm = std::max(extent_mm, std::hypot(vertex.x, vertex.y));
  if (radius_mm > 0) map.radius = std::max(1.5 * radius_mm, std::min(extent_mm, 30.0));
  std::ranges::copy_if(
      surface.triangles, std::back_inserter(map.surface.triangles), [&](const std::array<int, 3>& corners) {
        return std::ranges::any_of(corners, [&](int corner) {
          return std::hypot(map.surface.vertices[corner].x, map.surface.vertices[corner].y) < map.radius;
        });
      });
  return map;
}

}  // namespace

ContactFacet facet_of(const JointContact& contact) {
  return facet_of(contact.contact->surface(), contact.map_at(contact.map_frame), contact.greatest_mm);
}

Figure figure_of(const JointContact& contact, const Loaded& loaded, const Job& job) {
  const Curves& curves = contact.curves;
  TimeFigure plot(loaded, job);
  plot.figure.columns = 2;
  plot.add("Least distance (mm)", {{.values = curves[0].values}}, contact.marks);
  plot.add(fmt::format("Area within {:g} mm (mm²)", contact.threshold_mm), {{.values = curves[1].values}},
           contact.marks);
  plot.add("Centre of contact (mm)",
           {{"x", "", curves[2].values}, {"y", "", curves[3].values}, {"z", "", curves[4].values}},
           contact.marks)
      .has_own_legend = true;
  plot.figure.panels.push_back(
      {.y_label = "Distance (mm)",
       .title = fmt::format("{}, frame {}{}", loaded.trial.bones[contact.bones[0]].name, contact.map_frame,
                            contact.marks.suspect.values[contact.map_frame] > 0 ? " (suspect)" : ""),
       .map = std::make_shared<const SurfaceMap>(map_of(contact))});
  return plot.figure;
}

}  // namespace bonetrack
