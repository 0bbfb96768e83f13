#include "libtracker/estimation/window_loader.h"

#include <algorithm>

namespace bonetrack {
namespace {

constexpr int kWindowsDecodedAhead = 3;

}  // namespace

WindowLoader::WindowLoader(Matcher& matcher, std::span<const int> frames, int threads,
                           std::vector<int> delays, bool is_first_reading)
    : matcher_(&matcher),
      frames_(frames),
      delays_(std::move(delays)),
      is_first_reading_(is_first_reading),
      reader_(matcher.trial(), {frames.begin(), frames.end()}, threads,
              matcher.device().info().is_gpu ? kWindowsDecodedAhead * matcher.pyramid().slot_count() : 0,
              matcher.models().binnings(), delays_) {
  // A profile counts the launches of one queue.
  if (std::ssize(frames) > matcher.pyramid().slot_count() && !matcher.device().is_profiled())
    spare_ = matcher.pyramid().make_spare();
}

WindowLoader::Loaded WindowLoader::load_from(std::size_t first) {
  Pyramid& pyramid = matcher_->pyramid();
  Loaded loaded;
  auto [sets, inspections] = reader_.take_inspected(
      std::min(pyramid.slot_count(), static_cast<int>(frames_.size() - first)),
      {.on_warning = [&](const std::string& text) { loaded.warnings.push_back(text); }},
      !is_first_reading_ || first > 0);
  loaded.inspections = std::move(inspections);
  if (spare_) {
    pyramid.load(sets, *spare_);
  } else {
    pyramid.load(sets);
  }
  return loaded;
}

void WindowLoader::load(FrameFaults& faults, const Job& job) {
  Loaded loaded = ahead_.valid() ? ahead_.get() : load_from(next_);
  const int first = matcher_->trial().first_frame();
  const int recorded = matcher_->trial().frame_count();
  for (Inspection& inspection : loaded.inspections) {
    const int frame = frames_[next_++];
    if (std::ranges::any_of(delays_,
                            [&](int delay) { return frame - delay < first || frame - delay >= recorded; }))
      inspection.fault = FrameFault::kUncovered;
    faults.record(frame, std::move(inspection));
  }
  if (spare_) matcher_->pyramid().change_over(*spare_);
  if (spare_ && next_ < frames_.size())
    ahead_ = std::async(std::launch::async, &WindowLoader::load_from, this, next_);
  for (const std::string& warning : loaded.warnings) {
    if (is_first_reading_) job.warn(warning);
  }
}

}  // namespace bonetrack
