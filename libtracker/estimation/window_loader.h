#pragma once

#include <future>

#include "libtracker/estimation/frame_faults.h"
#include "libtracker/estimation/frame_reader.h"
#include "libtracker/registration/matcher.h"

namespace bonetrack {

/// Puts frames into a matcher's pyramid, as many at a time as that has slots. With a GPU, the next window is
/// decoded and uploaded while this one is matched.
class WindowLoader {
 public:
  /// `delays` are those of FrameReader. With `is_first_reading`, an image that cannot be read is a warning,
  /// or in the first window an InputError.
  WindowLoader(Matcher& matcher, std::span<const int> frames, int threads, std::vector<int> delays,
               bool is_first_reading);

  /// Loads the next window, and notes its faults.
  void load(FrameFaults& faults, const Job& job);

 private:
  struct Loaded {
    std::vector<Inspection> inspections{};
    std::vector<std::string> warnings{};
  };

  Loaded load_from(std::size_t first);

  Matcher* matcher_;
  std::span<const int> frames_;
  std::vector<int> delays_;
  bool is_first_reading_;
  std::size_t next_ = 0;
  FrameReader reader_;
  std::optional<Pyramid::Spare> spare_;
  std::future<Loaded> ahead_;  ///< Last, since it uses the others until it is destroyed.
};

}  // namespace bonetrack
