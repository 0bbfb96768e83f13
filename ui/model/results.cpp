#include "ui/model/results.h"

#include <fmt/core.h>

#include "libtracker/base/error.h"

namespace bonetrack::ui {

void set_frame_rate(Document& document, double frame_rate) {
  if (document.frame_rate() == frame_rate) return;
  document.edit("Set Frame Rate", kSetup, [&](Content& content) { content.project.frame_rate = frame_rate; });
}

Smoothed smoothed_track(const Document& document, const Selection& selection, const SmoothSettings& settings,
                        std::optional<double> frame_rate, const Job& job) {
  Loaded loaded = document.loaded();
  if (frame_rate && frame_rate != loaded.frame_rate()) loaded.project.frame_rate = frame_rate;
  return smooth(loaded, document.content().track(), selection, settings, job);
}

void add_smoothed_track(Document& document, const SmoothSettings& settings, std::optional<double> frame_rate,
                        const Job& job) {
  if (document.is_tracking()) throw InputError("Tracking is under way; wait for it, or cancel it with Esc.");
  const Smoothed result = smoothed_track(document, {}, settings, frame_rate, job);
  const std::string ending = settings.cutoff_hz ? fmt::format(" {:g} Hz", *settings.cutoff_hz) : " filled";
  document.edit("Smooth Track", kPoses | kSetup, [&](Content& content) {
    if (frame_rate && frame_rate != document.frame_rate()) content.project.frame_rate = frame_rate;
    content.add_track(content.project.current_track + ending, merged_alone(result.update));
  });
}

const Track* compared_track(const Document& document, int bone) {
  const Content& content = document.content();
  if (content.compared < 0 || bone < 0) return nullptr;
  return &content.project.tracks[content.compared].bone(bone).poses();
}

std::string mismatch_of(const Document& document) {
  const Content& content = document.content();
  if (content.compared < 0) return {};
  Compared compared;
  // Tracks that have no frame in common cannot be compared, and so show no mismatch.
  failure_of([&] {
    compared =
        compare(document.loaded(), content.project.tracks[content.compared], content.track(), {}, {}, {});
  });
  std::string text;
  for (const auto& [bone, comparison] : compared.bones) {
    if (!comparison.mismatch.empty())
      text += (text.empty() ? "" : "\n") + document.source(bone).name + ": " + comparison.mismatch;
  }
  return text;
}

Curves six_differences(Curves differences, const std::string& bone_name) {
  differences.resize(6);
  for (Curve& curve : differences) curve.name.erase(0, bone_name.size() + 1);
  return differences;
}

}  // namespace bonetrack::ui
