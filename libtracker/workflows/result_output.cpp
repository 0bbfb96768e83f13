#include "libtracker/workflows/result_output.h"

#include <algorithm>
#include <utility>

#include "libtracker/base/error.h"
#include "libtracker/figure/layout.h"
#include "libtracker/io/export/tables.h"
#include "libtracker/io/input/input_file.h"
#include "libtracker/io/input/text.h"
#include "libtracker/io/landmarks/landmark_file.h"
#include "libtracker/io/tracks/track_file.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/paths.h"
#include "libtracker/workflows/facts.h"
#include "libtracker/workflows/motion_capture.h"

namespace bonetrack {

namespace {

bool is_our_table(const std::filesystem::path& file) {
  const std::string start = read_head(file, 32);
  return std::ranges::any_of(std::array{"frame,time_s,", "event,frame", "level,group,"},
                             [&](const char* own) { return start.starts_with(own); });
}

bool holds_poses(const std::filesystem::path& file) {
  try {
    if (is_figure_name(file)) return false;
    const Text text = read_text(file, kMaxTableBytes);
    // Rows of six or more measures would pass for poses.
    if (text.content.starts_with("frame,")) return false;
    if (kind_of_file(file) != FileKind::kTrack) return parse_landmarks(text).matrix.has_value();
    return !parse_track_file(text).tracks.empty();
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

void declare(OptionTable& table, FigureSettings& settings) {
  table.add(settings.title, {.name = "--title", .help = "A figure's title", .value_name = "TEXT"});
  table.add(settings.width_mm, {.name = "--width-mm",
                                .help = "A figure's width; its text has 7 to 8 points at any size",
                                .least = 50,
                                .greatest = 1000});
  table.add(settings.height_mm, {.name = "--height-mm",
                                 .help = "Its height, in place of what its panels need",
                                 .least = 30,
                                 .greatest = 2000});
  table.add(settings.dpi,
            {.name = "--dpi", .help = "The resolution of a .png", .least = 50, .greatest = 2400});
}

void check_result_name(const std::filesystem::path& file) {
  if (file.empty()) return;
  for (const char* other : {".jpg", ".jpeg", ".tif", ".tiff", ".eps", ".xlsx", ".mot", ".c3d", ".pvd", ".vtp",
                            ".bonetrack", ".subject", ".tra", ".jts", ".cfg"}) {
    if (extension_of(file) == other)
      throw InputError(file, "a table is written as .csv, and a figure as .svg, .pdf or .png");
  }
  if (has_content(file) && !is_our_table(file) && holds_poses(file))
    throw InputError(file, "it holds poses or a matrix, which would be lost; name another file");
  check_writable(file);
}

void claim_result(const std::filesystem::path& file, RunFiles& files) {
  if (has_content(file) && is_our_table(file)) return files.claim_older_result(file);
  const bool is_image = extension_of(file) == ".png";
  if (is_image) files.claim_folder(absolute_path(file).parent_path());
  files.claim_output(file, is_image ? std::optional(FileKind::kImages) : std::nullopt);
}

std::string format_figure(const std::filesystem::path& file, Figure figure, const FigureSettings& settings) {
  constexpr double kPointsPerMm = 72 / 25.4;
  constexpr std::size_t kMostPanels = 60;
  if (figure.panels.size() > kMostPanels)
    throw InputError(file, "the figure would have over 60 panels; choose what it shows, or write a table");
  figure.title = settings.title;
  figure.has_letters = figure.panels.size() > 1 && figure.panels.size() <= 26;
  const std::optional<double> height =
      settings.height_mm ? std::optional(kPointsPerMm * *settings.height_mm) : std::nullopt;
  const Drawing drawing = draw_figure(figure, kPointsPerMm * settings.width_mm, height);
  if (drawing.is_cramped)
    throw InputError(file, "its panels have no room at this size; make it larger, or leave its height open");
  return format_drawing(file, drawing, settings.dpi);
}

std::string format_table(const Curves& columns, const Loaded& loaded, const Job& job) {
  loaded.warn_of_playback_rate(job);
  return format_csv(columns, loaded.frame_rate());
}

std::string format_json(const Curves& columns) {
  Facts facts;
  for (const Curve& curve : columns) facts.numbers(curve.heading(), curve.values);
  return facts.as_json() + '\n';
}

PoseMarks marks_of(const NamedTrack& track, const std::vector<int>& bones) {
  PoseMarks marks;
  for (int frame = 0; frame < track.frame_count(); ++frame) {
    const auto is_suspect = [&](int bone) { return track.bone(bone).is_suspect(frame); };
    const auto has_key = [&](int bone) { return track.bone(bone).has_key(frame); };
    marks.suspect.values.push_back(std::ranges::any_of(bones, is_suspect) ? 1 : 0);
    marks.missing.values.push_back(std::ranges::all_of(bones, has_key) ? 0 : 1);
  }
  return marks;
}

TimeFigure::TimeFigure(const Loaded& loaded, const Job& job)
    : figure{.x_label = loaded.frame_rate() ? "Time (s)" : "Frame", .x_is_whole = !loaded.frame_rate()},
      step_(1 / loaded.frame_rate().value_or(1)) {
  loaded.warn_of_playback_rate(job);
  for (const auto& [name, frames] : events_at_hand(loaded, job)) {
    for (const double frame : frames) figure.moments.push_back({name, step_ * frame});
  }
  std::ranges::stable_sort(figure.moments, {}, &Moment::x);
}

Panel& TimeFigure::add(const std::string& y_label, const Curves& curves, const PoseMarks& marks) {
  Panel panel{y_label, {}, stretches_of(marks.missing.values, Stretch::Kind::kMissing, 0, step_)};
  std::ranges::copy(stretches_of(marks.suspect.values, Stretch::Kind::kSuspect, 0, step_),
                    std::back_inserter(panel.stretches));
  auto& [first, last] = figure.x_range;
  for (const Curve& curve : curves) {
    panel.series.push_back(series_of(curve, curve.name, step_));
    for (int frame = 0; frame < std::ssize(curve.values); ++frame) {
      if (std::isnan(curve.values[frame])) continue;
      if (std::exchange(is_empty_, false)) first = last = step_ * frame;
      first = std::min(first, step_ * (frame - 0.5));
      last = std::max(last, step_ * (frame + 0.5));
    }
  }
  return figure.panels.emplace_back(std::move(panel));
}

}  // namespace bonetrack
