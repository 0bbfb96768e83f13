#include "ui/graphics/slice_picture.h"

#include <algorithm>
#include <numeric>

namespace bonetrack::ui {
namespace {

/// On the scale of Hounsfield.
constexpr double kBlackValue = -250;
constexpr double kWhiteValue = 1300;

/// For each voxel of a slice, by rows of the view, the index of its smallest label, or -1.
Grid<std::int16_t> labels_in_slice(const std::vector<Label>& labels, const Scan& ct, const SliceAxes& axes,
                                   int slice) {
  const auto [across, down, through] = axes.of_ct;
  Grid<std::int16_t> found({ct.size[across], ct.size[down], 1}, -1);
  std::vector<int> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int label) { return labels[label].runs->size(); });
  for (const int label : order) {
    for (const VoxelRun& run : *labels[label].runs) {
      VoxelIndex at{through == 0 ? std::max<int>(slice, run.first) : run.first, run.row, run.page};
      for (; at[through] == slice && at[0] < run.end; ++at[0])
        found[found.index({at[across], at[down], 0})] = static_cast<std::int16_t>(label);
    }
  }
  return found;
}

Grid<float> greys_in_slice(const Segmenter& segmenter, const SliceAxes& axes, int slice) {
  const auto [across, down, through] = axes.of_ct;
  const Scan& ct = segmenter.ct();
  const IntensityScale& scale = segmenter.scan().scale;
  // Two layers, as `interpolate` needs them.
  Grid<float> greys({std::max(ct.size[across], 2), std::max(ct.size[down], 2), 2});
  VoxelIndex at{};
  at[through] = slice;
  for (at[down] = 0; at[down] < ct.size[down]; ++at[down]) {
    for (at[across] = 0; at[across] < ct.size[across]; ++at[across]) {
      const double share = (scale(ct.at(at[0], at[1], at[2])) - kBlackValue) / (kWhiteValue - kBlackValue);
      greys[greys.index({at[across], at[down], 0})] = static_cast<float>(std::clamp(share, 0.0, 1.0));
    }
  }
  return greys;
}

std::uint32_t tinted(double grey, const std::array<double, 3>& colour, double share) {
  std::uint32_t pixel = 0xFF;
  for (const double part : colour)
    pixel = pixel << 8U | static_cast<std::uint32_t>(255 * ((1 - share) * grey + share * part));
  return pixel;
}

}  // namespace

SliceAxes::SliceAxes(const Scan& ct, SlicePlane plane) {
  const Mat3& lps_from_voxel = ct.patient_from_voxel.linear;
  std::array<int, 3> nearest{};
  double best = -1;
  std::array order{0, 1, 2};
  do {
    double agreement = 0;
    for (int axis = 0; axis < 3; ++axis)
      agreement += std::abs(normalized(lps_from_voxel.column(order[axis]))[axis]);
    if (agreement > best) nearest = order;
    best = std::max(best, agreement);
  } while (std::ranges::next_permutation(order).found);
  constexpr std::array<std::array<int, 3>, 3> kPatientAxes{{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}}};
  for (int axis = 0; axis < 3; ++axis) {
    const int patient = kPatientAxes[static_cast<int>(plane)][axis];
    of_ct[axis] = nearest[patient];
    const Vec3 step = lps_from_voxel.column(of_ct[axis]);
    // The head is up.
    step_mm[axis] = std::copysign(norm(step), patient == 2 ? -step.z : step[patient]);
  }
}

Vec3 SliceFrame::to_voxel(const Vec2& place) const {
  Vec3 voxel = middle;
  voxel[axes.of_ct[0]] += (place.x - width / 2.0) * pixel_mm / axes.step_mm.x;
  voxel[axes.of_ct[1]] += (place.y - height / 2.0) * pixel_mm / axes.step_mm.y;
  return voxel;
}

Vec2 SliceFrame::to_screen(const Vec3& voxel) const {
  const Vec3 offset = voxel - middle;
  return {width / 2.0 + offset[axes.of_ct[0]] * axes.step_mm.x / pixel_mm,
          height / 2.0 + offset[axes.of_ct[1]] * axes.step_mm.y / pixel_mm};
}

Pixels slice_picture(const Segmenting& segmenting, const SliceFrame& frame,
                     std::span<const std::string> selected, bool shows_labels) {
  const Scan& ct = segmenting.segmenter()->ct();
  const auto [across, down, through] = frame.axes.of_ct;
  const int slice = std::clamp(nearest_voxel(frame.middle)[through], 0, ct.size[through] - 1);
  const Grid<float> greys = greys_in_slice(*segmenting.segmenter(), frame.axes, slice);
  const Grid<std::int16_t> labels =
      labels_in_slice(shows_labels ? segmenting.labels() : std::vector<Label>(), ct, frame.axes, slice);
  std::vector<double> fills;
  for (const Label& label : segmenting.labels())
    fills.push_back(std::ranges::count(selected, label.name) > 0 ? 0.5 : 0.2);

  // With a rim of one pixel, by which the outlines are found.
  std::array<std::vector<double>, 2> places;
  for (int x = -1; x <= frame.width; ++x) places[0].push_back(frame.to_voxel({x + 0.5, 0})[across]);
  for (int y = -1; y <= frame.height; ++y) places[1].push_back(frame.to_voxel({0, y + 0.5})[down]);
  constexpr int kOutside = -2;
  const auto label_at_pixel = [&](int x, int y) -> int {
    const double column = places[0][x + 1] + 0.5;
    const double row = places[1][y + 1] + 0.5;
    if (column < 0 || row < 0 || column >= labels.size[0] || row >= labels.size[1]) return kOutside;
    return labels[labels.index({static_cast<int>(column), static_cast<int>(row), 0})];
  };
  Pixels pixels{frame.width, frame.height};
  for (int y = 0; y < frame.height; ++y) {
    for (int x = 0; x < frame.width; ++x) {
      const int label = label_at_pixel(x, y);
      const double grey = label == kOutside ? 0 : interpolate(greys, {places[0][x + 1], places[1][y + 1], 0});
      if (label < 0) {
        pixels.values.push_back(tinted(grey, {}, 0));
        continue;
      }
      const bool is_outline = label != label_at_pixel(x - 1, y) || label != label_at_pixel(x + 1, y) ||
                              label != label_at_pixel(x, y - 1) || label != label_at_pixel(x, y + 1);
      pixels.values.push_back(tinted(grey, segmenting.looks()[label].colour, is_outline ? 1 : fills[label]));
    }
  }
  return pixels;
}

std::optional<Vec3> label_along(const Segmenting& segmenting, const Ray& ray) {
  const Scan& ct = segmenting.segmenter()->ct();
  const double radius = norm(ct.patient_from_voxel.linear * position(ct.size));
  const double nearest = dot(ct.patient_from_voxel * (0.5 * position(ct.size)) - ray.origin, ray.direction);
  const double step = segmenting.segmenter()->scan().voxel_mm / 2;
  const auto point = [&](double along) { return ray.origin + along * ray.direction; };
  double entry = std::max(nearest - radius, 0.0);
  while (entry < nearest + radius && segmenting.label_at(point(entry)) == nullptr) entry += step;
  const Label* first = segmenting.label_at(point(entry));
  if (first == nullptr) return std::nullopt;
  int steps = 0;
  while (segmenting.label_at(point(entry + (steps + 1) * step)) == first) ++steps;
  steps /= 2;
  return point(entry + steps * step);
}

}  // namespace bonetrack::ui
