#include "libtracker/workflows/report_page.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/analysis/compare.h"
#include "libtracker/autoscoper/overlay.h"
#include "libtracker/base/error.h"
#include "libtracker/base/statistics.h"
#include "libtracker/base/version.h"
#include "libtracker/figure/layout.h"
#include "libtracker/io/export/data_address.h"
#include "libtracker/io/export/svg.h"
#include "libtracker/io/images/png_file.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/pictures.h"

namespace bonetrack {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff; max-width: 1000px; margin: 2em auto; padding: 0 1em; }
h1, h3, td { overflow-wrap: anywhere; }
h2 { border-bottom: 1px solid #ccc; margin-top: 1.6em; }
table { border-collapse: collapse; }
th, td { text-align: left; padding: .25em 1.4em .25em 0; border-bottom: 1px solid #eee; }
td:first-child { white-space: nowrap; }
.grid { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr)); gap: 8px; }
.swatch { display: inline-block; width: .8em; height: .8em; margin-right: .4em; }
img, svg { width: 100%; height: auto; }
figure { margin: 1em 0; break-inside: avoid; }
)";

/// What the page is about.
struct Subject {
  const Trial& trial;
  const Tracks& tracks;
  const DrawnPoses& drawn;
  const TrackRecord& record;
  std::pair<int, int> shown;  ///< The first and the last frame with a pose.
  std::vector<ReviewRange> review;
};

/// The cells are HTML.
std::string row(std::initializer_list<std::string> cells, std::string_view tag = "td") {
  std::string html = "<tr>";
  for (const std::string& cell : cells) html += fmt::format("<{0}>{1}</{0}>", tag, cell);
  return html + "</tr>\n";
}

std::string bone_label(const Trial& trial, int bone) {
  const Colour colour = bone_colour(bone);
  return fmt::format(R"(<span class="swatch" style="background: rgb({:.0f} {:.0f} {:.0f});"></span>{})",
                     255 * colour[0], 255 * colour[1], 255 * colour[2], escaped(trial.bones[bone].name));
}

int pose_count(const Track& track) {
  return static_cast<int>(std::ranges::count_if(track, [](const auto& pose) { return pose.has_value(); }));
}

/// The cost, then the uncertainty in mm and in degrees.
Curves confidence_curves(const Subject& subject, int bone) {
  Curves curves{{"cost"}, {"mm"}, {"degrees"}};
  for (Curve& curve : curves) curve.values.assign(subject.trial.frame_count(), kNoValue);
  for (const PoseReport& pose : subject.record.poses) {
    if (pose.bone != bone) continue;
    curves[0].values.at(pose.frame) = pose.quality.cost.value_or(kNoValue);
    if (!pose.quality.uncertainty) continue;
    curves[1].values[pose.frame] = pose.quality.uncertainty->mm;
    curves[2].values[pose.frame] = pose.quality.uncertainty->degrees;
  }
  return curves;
}

std::string median_text(const Curve& curve) {
  std::vector<double> values = curve.values;
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values.empty() ? "unknown" : fmt::format("{:.2f}", median(std::move(values)));
}

std::string summary(const Subject& subject) {
  std::string html =
      "<h2>Summary</h2>\n<table>" +
      row({"Bone", "Frames with a pose", "Suspect", "Median cost", "Median uncertainty"}, "th");
  for (int bone = 0; bone < std::ssize(subject.tracks); ++bone) {
    const Curves confidence = confidence_curves(subject, bone);
    const auto suspect = std::ranges::count_if(
        subject.record.poses, [&](const PoseReport& pose) { return pose.bone == bone && pose.suspect(); });
    html += row({bone_label(subject.trial, bone),
                 fmt::format("{} of {}", pose_count(subject.tracks[bone]), subject.trial.frame_count()),
                 std::to_string(suspect), median_text(confidence[0]),
                 fmt::format("{} mm, {} degrees", median_text(confidence[1]), median_text(confidence[2]))});
  }
  html += "</table>\n";
  if (!subject.record.findings.empty()) html += "<h2>The cameras</h2>\n";
  for (const Finding& finding : subject.record.findings)
    html += fmt::format("<p><b>{}</b>: {}.</p>\n", escaped(finding.cause), escaped(finding.text()));
  html += "<h2>Frames to review</h2>\n";
  if (subject.review.empty()) return html + "<p>No pose is flagged as suspect.</p>\n";
  html += "<table>" + row({"Bone", "Where", "Why"}, "th");
  for (const ReviewRange& range : ranges_to_read(subject.record.poses))
    html += row({range.bone == kSeveralBones ? bone_text(range, {}) : bone_label(subject.trial, range.bone),
                 frames_text(range), escaped(range.flag)});
  return html + "</table>\n";
}

std::string plots(const Subject& subject) {
  std::string html =
      "<h2>Motion and confidence</h2>\n<p>Motion is from the bone's first pose, at its centre and in the "
      "world's axes. The uncertainty holds if the fit is the right one. Suspect frames are shaded.</p>\n";
  for (int bone = 0; bone < std::ssize(subject.tracks); ++bone) {
    const Track& track = subject.tracks[bone];
    const auto first = std::ranges::find_if(track, [](const auto& pose) { return pose.has_value(); });
    if (first == track.end()) continue;
    std::vector<double> missing;
    for (const std::optional<Pose>& pose : track) missing.push_back(pose ? 0 : 1);
    std::vector<Stretch> marked = stretches_of(missing, Stretch::Kind::kMissing);
    for (const ReviewRange& range : subject.review) {
      if (range.bone == bone)
        marked.push_back({Stretch::Kind::kSuspect, range.first - 0.5, range.last + 0.5});
    }
    const auto plot = [&](const char* title, const Curves& curves, std::size_t from, std::size_t count) {
      Panel panel{.stretches = marked};
      for (const Curve& curve : std::span(curves).subspan(from, count))
        panel.series.push_back(series_of(curve, curve.name));
      const Figure figure{
          title, "Frame", {subject.shown.first - 0.5, subject.shown.second + 0.5}, true, {panel}};
      return format_svg(draw_figure(figure, 300, 140));
    };
    const Curves motion =
        difference_curves(Track(track.size(), *first), track, subject.trial.bones[bone].centre);
    const Curves confidence = confidence_curves(subject, bone);
    html += fmt::format("<h3>{}</h3>\n<div class=\"grid\">{}{}{}{}</div>\n", bone_label(subject.trial, bone),
                        plot("Translation, mm", motion, 0, 3), plot("Rotation vector, degrees", motion, 3, 3),
                        plot("Cost (lower is a better fit)", confidence, 0, 1),
                        plot("Uncertainty", confidence, 1, 2));
  }
  return html;
}

/// The worst pose of each of the worst frames: suspect ones first, then by cost.
std::vector<PoseReport> worst_poses(const Subject& subject, int count) {
  std::vector<PoseReport> poses = subject.record.poses;
  std::ranges::stable_sort(poses, std::greater(), [](const PoseReport& pose) {
    return std::pair(pose.suspect(), pose.quality.cost);
  });
  std::vector<PoseReport> worst;
  for (const PoseReport& pose : poses) {
    if (std::ssize(worst) >= count) break;
    if (std::ranges::find(worst, pose.frame, &PoseReport::frame) == worst.end()) worst.push_back(pose);
  }
  return worst;
}

std::string picture_element(ClassicScene& scene, const DrawnPoses& drawn, int frame, int camera,
                            const Job& job) {
  try {
    const Image picture = overlay_picture(scene, drawn, frame, camera);
    std::vector<std::uint8_t> bytes(picture.values.size());
    std::ranges::transform(picture.values, bytes.begin(), [](float value) {
      return static_cast<std::uint8_t>(std::lround(255 * std::clamp(value, 0.0F, 1.0F)));
    });
    return fmt::format(R"(<img alt="Frame {} in camera {}" src="{}">)", frame, camera,
                       data_address("image/png", encode_png(picture.width, picture.height, 3, bytes)));
  } catch (const InputError& error) {
    job.warn(error.what());
    return "<p>" + escaped(error.what()) + "</p>";
  }
}

std::string overlays(gpu::Device& device, const Subject& subject, const ReportOptions& options,
                     const Job& job) {
  const std::vector<PoseReport> worst = worst_poses(subject, options.worst_frames);
  if (worst.empty()) return "";
  Trial trial = subject.trial;
  trial.render_size = render_size_for(trial, options.picture_width);
  trial.background_threshold.reset();
  ClassicScene scene(device, std::move(trial), job);
  std::string html = "<h2>The worst frames</h2>\n";
  for (const PoseReport& pose : worst) {
    html += fmt::format("<figure><figcaption><b>Frame {}</b> {}: {}</figcaption>\n<div class=\"grid\">",
                        pose.frame, bone_label(subject.trial, pose.bone),
                        pose.suspect()
                            ? escaped(pose.quality.flag)
                            : fmt::format("cost {:.3g}, not suspect", pose.quality.cost.value_or(kNoValue)));
    for (int camera = 0; camera < scene.camera_count(); ++camera)
      html += picture_element(scene, subject.drawn, pose.frame, camera, job);
    html += "</div></figure>\n";
  }
  return html;
}

std::string provenance(const Subject& subject) {
  const TrackRecord& record = subject.record;
  const std::optional<double> rate = frame_rate_of(subject.trial);
  std::string html =
      "<h2>How it was made</h2>\n<table>" + row({"This page", fmt::format("Bonetrack {}", version())});
  html += row({"Confidence", escaped(fmt::format("Bonetrack {} on {}: {}, in {:.1f} s", record.version,
                                                 record.backend, record.device, record.total_seconds))});
  html += row({"Frame rate, Hz", rate ? fmt::format("{:g}", *rate) : "not stated"});
  for (int camera = 0; const View& view : subject.trial.views)
    html += row({fmt::format("Camera {}", camera++),
                 fmt::format("{} x {} pixels", view.camera.width, view.camera.height)});
  if (record.settings.empty()) html += row({"Settings", "not recorded with these poses"});
  for (const auto& [name, value] : record.settings)
    html += row({"Setting: " + escaped(name), escaped(value)});
  return html + "</table>\n";
}

}  // namespace

std::string format_report(gpu::Device& device, const Trial& trial, const Tracks& tracks,
                          const DrawnPoses& drawn, const TrackRecord& record, const ReportOptions& options,
                          const Job& job) {
  const Subject subject{trial, tracks, drawn, record, posed_range(tracks), ranges_to_review(record.poses)};
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<h1>{0}</h1>
{2}{3}{4}{5}</body>
</html>
)",
                     escaped(options.title), kStyle, summary(subject), plots(subject),
                     overlays(device, subject, options, job), provenance(subject));
}

}  // namespace bonetrack
