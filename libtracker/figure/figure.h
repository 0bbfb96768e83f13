// What a plot shows, and nothing of how. `draw_figure` lays it out for the window, the report and the files.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "libtracker/scene/curve.h"
#include "libtracker/scene/mesh.h"

namespace bonetrack {

/// A line with gaps at NaN. Series of one label look alike in all panels, and have one entry in the legend.
struct Series {
  std::string label{};
  std::vector<double> x{};
  std::vector<double> y{};
  std::vector<double> spread{};  ///< Empty, or half the height of a band around the line.
};

/// A stretch of the x axis whose poses are not to be trusted, or are not there.
struct Stretch {
  enum class Kind : std::uint8_t { kSuspect, kMissing };

  Kind kind = Kind::kSuspect;
  double from = 0;
  double to = 0;
};

struct Moment {
  std::string label{};
  double x = 0;
};

/// A surface coloured by a distance, seen along -z with y up.
struct SurfaceMap {
  Mesh surface{};
  std::vector<float> distances{};  ///< For each vertex; NaN for one that is far.
  double greatest = 1;             ///< Of the colour scale, which starts at 0.
  std::vector<Vec3> path{};        ///< Drawn over it, with gaps at NaN.
  std::string path_label{};
  double radius = 1e9;  ///< It is cut off this far from the z axis.
  Mat3 axes{};  ///< The directions in which the coordinate system's own x, y and z point, in its columns.
};

struct Panel {
  std::string y_label{};  ///< With its unit; of a map, that of its colour scale.
  std::vector<Series> series{};
  std::vector<Stretch> stretches{};
  std::string title{};
  std::shared_ptr<const SurfaceMap> map{};  ///< In place of the series.
  bool has_own_legend = false;  ///< In place of its title, since its labels mean nothing in the others.
};

struct Figure {
  std::string title{};
  std::string x_label{};
  std::array<double, 2> x_range{0, 1};
  bool x_is_whole = false;  ///< It counts frames.
  std::vector<Panel> panels{};
  int columns = 1;
  bool has_letters = false;  ///< Before its panels, for a caption to refer to.
  std::vector<Moment> moments{};
  std::string spread_label{};  ///< What the bands are.
  /// Then the stretches are of only some, so they get a strip at the foot of a panel; and no band is cut off.
  bool is_of_many_trials = false;
  std::array<std::string, 2> stretch_labels{"Suspect pose", "Missing pose"};
};

/// Such as "External rotation (°)" for "external_rotation" in "degrees". The name is ours, not a user's.
std::string axis_label(std::string name, const std::string& unit);
/// "°" for "degrees", and the like.
std::string unit_symbol(const std::string& unit);

/// For each run of samples in which `marks` is above 0. Sample i lies at `first + i * step`.
std::vector<Stretch> stretches_of(const std::vector<double>& marks, Stretch::Kind kind, double first = 0,
                                  double step = 1);

/// A curve's values at `step` apart, from 0.
Series series_of(const Curve& curve, std::string label = {}, double step = 1);

/// Curves over frames, with a panel for each unit.
Figure figure_by_unit(const Curves& curves, const Curve& suspect = {});

}  // namespace bonetrack
