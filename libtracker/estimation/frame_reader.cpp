#include "libtracker/estimation/frame_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/base/parallel.h"
#include "libtracker/registration/binning.h"

namespace bonetrack {

FrameReader::FrameReader(const Trial& trial, std::vector<int> frames, int threads, int ahead,
                         std::vector<int> binnings, std::vector<int> delays)
    : trial_(&trial),
      first_frame_(trial.first_frame()),
      frames_(std::move(frames)),
      binnings_(std::move(binnings)),
      delays_(std::move(delays)),
      ahead_(ahead * trial.views.size()),
      allowed_(ahead_) {
  const int count = std::min(threads > 0 ? threads : available_threads(),
                             static_cast<int>(frames_.size() * trial.views.size()));
  for (int i = 0; i < count; ++i) workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

std::shared_ptr<const Frame> FrameReader::decode(int frame, std::size_t camera) const {
  const View& view = trial_->views[camera];
  const int index = frame - (delays_.empty() ? 0 : delays_[camera]);
  if (index < first_frame_ || index >= trial_->frame_count()) return nullptr;
  const std::shared_ptr<const Frame> image = view.video->read(index);
  if (image->width != view.camera.width || image->height != view.camera.height) {
    throw InputError(
        fmt::format("frame {} of camera {} has {} x {} pixels, but its calibration is for {} x {}", index,
                    camera, image->width, image->height, view.camera.width, view.camera.height));
  }
  const int binning = binnings_.empty() ? 1 : binnings_[camera];
  return can_be_summed(*image, binning) ? std::make_shared<Frame>(summed(*image, binning)) : image;
}

void FrameReader::work(const std::stop_token& stop) {
  const std::size_t cameras = trial_->views.size();
  std::unique_lock lock(mutex_);
  const auto has_work = [&] {
    return taken_ + started_.size() < std::min(allowed_, frames_.size() * cameras);
  };
  while (changed_.wait(lock, stop, has_work) && !stop.stop_requested()) {
    const std::size_t index = taken_ + started_.size();
    started_.emplace_back();
    lock.unlock();
    Decoded decoded{nullptr, nullptr, true};
    try {
      decoded.frame = decode(frames_[index / cameras], index % cameras);
    } catch (...) {
      decoded.failure = std::current_exception();
    }
    lock.lock();
    started_[index - taken_] = std::move(decoded);
    changed_.notify_all();
  }
}

std::vector<FrameSet> FrameReader::take(int count, const Job& job, bool forgive_first) {
  const std::size_t cameras = trial_->views.size();
  std::vector<FrameSet> sets(count);
  std::unique_lock lock(mutex_);
  allowed_ = taken_ + count * cameras + ahead_;
  changed_.notify_all();
  for (std::size_t i = 0; i < count * cameras; ++i) {
    const int frame = frames_.at(taken_ / cameras);
    changed_.wait(lock, [&] { return !started_.empty() && started_.front().done; });
    const Decoded decoded = std::move(started_.front());
    started_.pop_front();
    ++taken_;
    sets[i / cameras].push_back(decoded.frame);
    try {
      if (decoded.failure) std::rethrow_exception(decoded.failure);
    } catch (const InputError& error) {
      if (frame == first_frame_ && !forgive_first) throw;
      job.warn(error.what());
    }
  }
  return sets;
}

std::vector<Field> find_fields(const Trial& trial, int threads) {
  const int count = std::min(trial.frame_count(), 5);
  std::vector<int> frames(count);
  for (int i = 1; i < count; ++i) frames[i] = static_cast<int>((trial.frame_count() - 1LL) * i / (count - 1));
  const std::vector<FrameSet> sets = FrameReader(trial, frames, threads, 0).take(count, {}, true);
  std::vector<Field> fields(trial.views.size());
  parallel_for(
      static_cast<int>(fields.size()),
      [&](int camera) {
        FrameSet own;
        for (const FrameSet& set : sets) own.push_back(set[camera]);
        fields[camera] = find_field(own);
      },
      threads);
  return fields;
}

}  // namespace bonetrack
