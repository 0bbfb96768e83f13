#include "libtracker/io/export/tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "libtracker/io/input/text_cell.h"

namespace bonetrack {
namespace {

int frame_count(const Curves& curves) {
  return curves.empty() ? 0 : static_cast<int>(curves.front().values.size());
}

std::string number_cell(double value) {
  return std::isnan(value) ? "NaN" : fmt::format("{:.10g}", value + 0.0);
}

std::string coordinate_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter < 128 && std::isalnum(letter) == 0; }, '_');
  return name;
}

/// A name that needs no change keeps itself. Another that would repeat one gets a number.
std::vector<std::string> distinct_headings(const Curves& curves) {
  std::vector<std::string> headings(curves.size());
  std::set<std::string> taken{"time"};
  for (const bool changed : {false, true}) {
    for (std::size_t index = 0; index < curves.size(); ++index) {
      const std::string name = coordinate_name(curves[index].name);
      if ((name != curves[index].name) != changed) continue;
      headings[index] = name;
      for (int number = 2; !taken.insert(headings[index]).second; ++number)
        headings[index] = fmt::format("{}_{}", name, number);
    }
  }
  return headings;
}

}  // namespace

std::string format_csv(const Curves& curves, std::optional<double> frame_rate) {
  std::string text = frame_rate ? "frame,time_s" : "frame";
  for (const Curve& curve : curves) text += ',' + text_cell(curve.heading());
  for (int frame = 0; frame < frame_count(curves); ++frame) {
    text += fmt::format("\n{}", frame);
    if (frame_rate) text += ',' + number_cell(frame / *frame_rate);
    for (const Curve& curve : curves) text += ',' + number_cell(curve.values[frame]);
  }
  return text + '\n';
}

std::string format_mot(const Curves& curves, double frame_rate) {
  std::string table = "time";
  for (const std::string& heading : distinct_headings(curves)) table += '\t' + heading;
  int rows = 0;
  for (int frame = 0; frame < frame_count(curves); ++frame) {
    if (std::ranges::all_of(curves, [&](const Curve& curve) { return std::isnan(curve.values[frame]); }))
      continue;
    ++rows;
    table += '\n' + number_cell(frame / frame_rate);
    for (const Curve& curve : curves)
      table += '\t' + number_cell(curve.values[frame] / (curve.unit == "mm" ? 1000 : 1));
  }
  return fmt::format("Coordinates\nversion=1\nnRows={}\nnColumns={}\ninDegrees=yes\nendheader\n{}\n", rows,
                     curves.size() + 1, table);
}

void append_curves(Curves& all, const std::string& owner, Curves curves) {
  for (Curve& curve : curves) {
    curve.name = owner + '_' + curve.name;
    all.push_back(std::move(curve));
  }
}

}  // namespace bonetrack
