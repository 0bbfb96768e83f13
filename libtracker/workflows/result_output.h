// A result as a table, or as a figure if the file's name says so.
#pragma once

#include "libtracker/figure/figure.h"
#include "libtracker/io/export/figure_file.h"
#include "libtracker/workflows/open.h"

namespace bonetrack {

struct FigureSettings {
  std::string title{};
  double width_mm = 174;
  std::optional<double> height_mm{};
  int dpi = 600;
};
void declare(OptionTable& table, FigureSettings& settings);

/// Throws InputError now for a file that is of no kind that results are written in, holds poses, or cannot be
/// written. An empty name is none.
void check_result_name(const std::filesystem::path& file);
/// As `RunFiles::claim_output`, but a figure may replace an older one.
void claim_result(const std::filesystem::path& file, RunFiles& files);

std::string format_figure(const std::filesystem::path& file, Figure figure, const FigureSettings& settings);
std::string format_table(const Curves& columns, const Loaded& loaded, const Job& job);
/// With a list for each column.
std::string format_json(const Curves& columns);

/// For a result that has `columns()`, and a `figure_of` it.
template <class Result>
std::string format_result(const std::filesystem::path& file, const Result& result, const Loaded& loaded,
                          const FigureSettings& settings, const Job& job) {
  return is_figure_name(file) ? format_figure(file, figure_of(result, loaded, job), settings)
                              : format_table(result.columns(), loaded, job);
}

/// For each frame, 1 if any of some bones' poses is suspect, or is missing; and else 0.
struct PoseMarks {
  Curve suspect{"suspect"};
  Curve missing{"missing"};
};
PoseMarks marks_of(const NamedTrack& track, const std::vector<int>& bones);

/// Makes a figure of curves over a trial: in seconds if its frame rate is known, and with its events.
class TimeFigure {
 public:
  TimeFigure(const Loaded& loaded, const Job& job);

  /// The x axis grows to hold the frames in which it has values.
  Panel& add(const std::string& y_label, const Curves& curves, const PoseMarks& marks = {});

  Figure figure;

 private:
  double step_;
  bool is_empty_ = true;
};

}  // namespace bonetrack
