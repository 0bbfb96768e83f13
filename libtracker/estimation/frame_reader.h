#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "libtracker/base/job.h"
#include "libtracker/estimation/frame_faults.h"
#include "libtracker/scene/trial.h"

namespace bonetrack {

/// Decodes frames in a given order: when they are taken, or on threads of its own a bounded way ahead.
class FrameReader {
 public:
  /// With `ahead` 0, `take` decodes on the threads of `parallel_for`, which suits a caller that keeps those
  /// busy. With `binnings`, one for each camera, frames are `summed` where they can be. With `delays`,
  /// likewise, a camera gives its image n less its delay for frame n, and null if it has none.
  FrameReader(const Trial& trial, std::vector<int> frames, int threads, int ahead,
              std::vector<int> binnings = {}, std::vector<int> delays = {});

  /// The next `count` frames. One that cannot be read is null, with a warning; but the first of a video is an
  /// InputError, since then the fault is likely in all.
  std::vector<FrameSet> take(int count, const Job& job, bool forgive_first = false);
  /// The same, with what `inspect` says of each.
  std::pair<std::vector<FrameSet>, std::vector<Inspection>> take_inspected(int count, const Job& job,
                                                                           bool forgive_first);

 private:
  struct Decoded {
    std::shared_ptr<const Frame> frame;
    std::exception_ptr failure;
    bool done = false;
    std::uint64_t fingerprint = 0;  ///< Taken while the image is in its thread's cache.
  };

  /// Ends the workers, also if the constructor fails.
  struct Closer {
    FrameReader* reader;
    ~Closer();
  };

  /// By frame, then camera.
  std::vector<Decoded> take_images(int count, const Job& job, bool forgive_first);
  [[nodiscard]] std::shared_ptr<const Frame> decode(int frame, std::size_t camera) const;
  /// Image number `index`, counted over frames and cameras.
  [[nodiscard]] Decoded decoded_at(std::size_t index) const;
  std::vector<Decoded> next_images(std::size_t count);
  void work();

  const Trial* trial_;
  int first_frame_;
  std::vector<int> frames_;
  std::vector<int> binnings_;
  std::vector<int> delays_;
  int threads_;
  std::size_t ahead_;
  std::mutex mutex_;
  std::condition_variable changed_;
  // These count images: frames times cameras.
  std::size_t taken_ = 0;
  std::size_t allowed_;
  std::deque<Decoded> started_;
  bool is_closing_ = false;
  std::vector<std::jthread> workers_;
  Closer closer_{this};
};

/// The field of each camera, from a few frames spread over the trial.
std::vector<Field> find_fields(const Trial& trial, int threads);

}  // namespace bonetrack
