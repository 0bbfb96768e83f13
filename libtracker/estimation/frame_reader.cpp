#include "libtracker/estimation/frame_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <utility>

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
      threads_(threads),
      ahead_(ahead * trial.views.size()),
      allowed_(ahead_) {
  if (ahead == 0) return;
  const int count = std::min(threads > 0 ? threads : available_threads(),
                             static_cast<int>(frames_.size() * trial.views.size()));
  for (int i = 0; i < count; ++i) workers_.emplace_back([this] { work(); });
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

FrameReader::Decoded FrameReader::decoded_at(std::size_t index) const {
  const std::size_t cameras = trial_->views.size();
  Decoded decoded{nullptr, nullptr, true};
  try {
    decoded.frame = decode(frames_[index / cameras], index % cameras);
    if (decoded.frame) decoded.fingerprint = fingerprint(*decoded.frame);
  } catch (...) {
    decoded.failure = std::current_exception();
  }
  return decoded;
}

FrameReader::Closer::~Closer() {
  const std::scoped_lock lock(reader->mutex_);
  reader->is_closing_ = true;
  reader->changed_.notify_all();
}

void FrameReader::work() {
  const std::size_t cameras = trial_->views.size();
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [&] {
      return is_closing_ || taken_ + started_.size() < std::min(allowed_, frames_.size() * cameras);
    });
    if (is_closing_) return;
    const std::size_t index = taken_ + started_.size();
    started_.emplace_back();
    lock.unlock();
    Decoded decoded = decoded_at(index);
    lock.lock();
    started_[index - taken_] = std::move(decoded);
    changed_.notify_all();
  }
}

std::vector<FrameReader::Decoded> FrameReader::next_images(std::size_t count) {
  if (taken_ + count > frames_.size() * trial_->views.size())
    throw std::logic_error("more frames were taken than asked for");
  std::vector<Decoded> images(count);
  if (workers_.empty()) {
    parallel_for(static_cast<int>(count), [&](int i) { images[i] = decoded_at(taken_ + i); }, threads_);
    taken_ += count;
    return images;
  }
  std::unique_lock lock(mutex_);
  allowed_ = taken_ + count + ahead_;
  changed_.notify_all();
  for (Decoded& image : images) {
    changed_.wait(lock, [&] { return !started_.empty() && started_.front().done; });
    image = std::move(started_.front());
    started_.pop_front();
    ++taken_;
  }
  return images;
}

std::vector<FrameReader::Decoded> FrameReader::take_images(int count, const Job& job, bool forgive_first) {
  const std::size_t cameras = trial_->views.size();
  const std::size_t first = taken_;
  std::vector<Decoded> images = next_images(count * cameras);
  for (std::size_t i = 0; i < images.size(); ++i) {
    const int frame = frames_[(first + i) / cameras];
    const Decoded& decoded = images[i];
    try {
      if (decoded.failure) std::rethrow_exception(decoded.failure);
    } catch (const InputError& error) {
      if (frame == first_frame_ && !forgive_first) throw;
      job.warn(error.what());
    }
  }
  return images;
}

std::vector<FrameSet> FrameReader::take(int count, const Job& job, bool forgive_first) {
  std::vector<FrameSet> sets(count);
  std::size_t index = 0;
  for (const Decoded& image : take_images(count, job, forgive_first))
    sets[index++ / trial_->views.size()].push_back(image.frame);
  return sets;
}

std::pair<std::vector<FrameSet>, std::vector<Inspection>> FrameReader::take_inspected(int count,
                                                                                      const Job& job,
                                                                                      bool forgive_first) {
  const std::vector<Decoded> images = take_images(count, job, forgive_first);
  std::vector<FrameSet> sets(count);
  std::vector<Inspection> inspections;
  auto image = images.begin();
  for (FrameSet& set : sets) {
    std::vector<std::uint64_t> fingerprints;
    for (; set.size() < trial_->views.size(); ++image) {
      set.push_back(image->frame);
      fingerprints.push_back(image->fingerprint);
    }
    inspections.push_back(inspect(set, std::move(fingerprints)));
  }
  return {std::move(sets), std::move(inspections)};
}

std::vector<Field> find_fields(const Trial& trial, int threads) {
  const int count = std::min(trial.frame_count(), 5);
  std::vector<int> frames(count);
  for (int i = 1; i < count; ++i) frames[i] = static_cast<int>((trial.frame_count() - 1LL) * i / (count - 1));
  const std::vector<FrameSet> sets = FrameReader(trial, frames, threads, count).take(count, {}, true);
  // The team of parallel_for is preparing the bones meanwhile, and a second one would slow it.
  std::vector<std::future<Field>> found;
  for (std::size_t camera = 0; camera < trial.views.size(); ++camera) {
    FrameSet own;
    for (const FrameSet& set : sets) own.push_back(set[camera]);
    const bool has_thread = camera > 0 && (threads == 0 || std::cmp_less(camera, threads));
    found.push_back(std::async(has_thread ? std::launch::async : std::launch::deferred,
                               [own] { return find_field(own); }));
  }
  std::vector<Field> fields;
  for (std::future<Field>& field : found) fields.push_back(field.get());
  return fields;
}

}  // namespace bonetrack
