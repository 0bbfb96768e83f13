#include "libtracker/analysis/anatomy.h"
#include "libtracker/analysis/compare.h"
#include "libtracker/analysis/distance.h"
#include "libtracker/analysis/joints.h"
#include "libtracker/analysis/smooth.h"
#include "libtracker/mesh/bone_surface.h"
#include "python/bindings/bindings.h"

namespace bonetrack::python {
namespace {

Track own_track(const TrackInput& matrices) {
  return from_public(track_from(matrices));
}

Vec3 own_point(const Point& point) {
  return {point[0], point[1], point[2]};
}

Output<double> values_of(Curve curve) {
  const std::size_t count = curve.values.size();
  return to_array(std::move(curve.values), {count});
}

/// With no cutoff it only fills gaps.
Output<double> smooth(const TrackInput& track, const Point& centre, double rate, std::optional<double> cutoff,
                      int order, int longest_gap) {
  return to_array(unlocked([&] {
    return to_public(cutoff
                         ? smoothed(own_track(track), own_point(centre), {rate, *cutoff, order, longest_gap})
                         : with_gaps_filled(own_track(track), own_point(centre), longest_gap));
  }));
}

nb::dict joint(const TrackInput& proximal, const TrackInput& distal, const v1::Pose& proximal_frame,
               const v1::Pose& distal_frame, const std::string& angles,
               const std::optional<v1::Pose>& neutral, std::optional<int> mirror_axis,
               std::optional<int> helical_step) {
  return by_heading(unlocked([&] {
    JointOptions options{.proximal_from_anatomy = from_public(proximal_frame),
                         .distal_from_anatomy = from_public(distal_frame),

                         .mirror_axis = mirror_axis,
                         .helical_step = helical_step.value_or(0)};
    options.set_angles(angles);
    if (neutral) options.neutral = from_public(*neutral);
    const std::array tracks{own_track(proximal), own_track(distal)};
    Curves curves = joint_curves(tracks[0], tracks[1], options);
    for (const Curve& curve : helical_step ? helical_curves(tracks[0], tracks[1], options) : Curves{})
      curves.push_back(curve);
    return curves;
  }));
}

Output<double> distance(const Bone& first, const TrackInput& first_track, const Bone& second,
                        const TrackInput& second_track, Mailbox& mailbox) {
  return values_of(unlocked([&] {
    return distance_curve(*surface_of(first), own_track(first_track), *surface_of(second),
                          own_track(second_track), from_public(mailbox.job()));
  }));
}

nb::dict compare(const TrackInput& first, const TrackInput& second, const Point& centre, double limit_mm,
                 double limit_degrees) {
  const auto [comparison, curves] = unlocked([&] {
    const std::array tracks{own_track(first), own_track(second)};
    return std::pair(compare_tracks(tracks[0], tracks[1], own_point(centre), {limit_mm, limit_degrees}),
                     difference_curves(tracks[0], tracks[1], own_point(centre)));
  });
  return fields_of(comparison, curves);
}

}  // namespace

nb::dict by_heading(const Curves& curves) {
  nb::dict columns;
  for (const Curve& curve : curves) columns[text_of(curve.heading())] = values_of(curve);
  return columns;
}

nb::dict fields_of(const Comparison& comparison, const Curves& differences) {
  nb::dict axes;
  for (const Agreement& axis : comparison.agreements)
    axes[axis.heading.c_str()] =
        nb::make_tuple(axis.bias, axis.precision, axis.lower_limit, axis.upper_limit);
  nb::dict fields;
  fields["frames"] = comparison.frames;
  fields["share_within"] = comparison.share_within;
  fields["axes"] = axes;
  fields["differences"] = by_heading(differences);
  fields["mismatch"] = comparison.mismatch;
  fields["only_first"] = comparison.only_first;
  fields["only_second"] = comparison.only_second;
  fields["rms_mm"] = comparison.root_mean_square.mm;
  fields["rms_degrees"] = comparison.root_mean_square.degrees;
  fields["worst_mm"] = comparison.worst.mm;
  fields["worst_degrees"] = comparison.worst.degrees;
  return fields;
}

void bind_analysis(nb::module_& core) {
  core.def("smooth", &smooth);
  core.def("joint", &joint);
  core.def("distance", &distance);
  core.def("compare", &compare);
  core.def("inertia_frame", [](const Bone& bone) {
    return unlocked([&] { return to_public(inertia_coordinate_system(bone)); });
  });
  core.def("landmark_frame", [](const std::array<Point, 3>& points, const std::string& axes) {
    return to_public(
        landmark_coordinate_system({own_point(points[0]), own_point(points[1]), own_point(points[2])}, axes));
  });
}

}  // namespace bonetrack::python
