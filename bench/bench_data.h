#pragma once

#include <filesystem>

#include "libtracker/base/job.h"
#include "libtracker/scene/track.h"
#include "libtracker/scene/trial.h"

namespace bonetrack::bench {

/// A trial with its true poses, and where tracking starts.
struct Posed {
  Trial trial{};
  Tracks truth{};
  Tracks start{};
  std::vector<int> bones{};
};

/// What the workloads run on: the wrist sample in a folder, or else procedural bones. The long trial is made
/// when it is first asked for.
class BenchData {
 public:
  BenchData(const std::filesystem::path& wrist_folder, int frames, Job job);
  BenchData(const BenchData&) = delete;
  BenchData& operator=(const BenchData&) = delete;
  ~BenchData();

  /// Three frames, with classic filters, and starts that are 2 mm and 2 degrees off.
  [[nodiscard]] const Posed& stills() const { return stills_; }
  /// The synthetic video of those bones, decoded, with the first frame's poses as its start.
  const Posed& video();
  /// The same as files: trial.cfg and start.tra, in a folder that is removed with this object.
  const std::filesystem::path& video_folder();

 private:
  Posed stills_;
  int frames_;
  Job job_;
  std::optional<Posed> video_;
  std::filesystem::path folder_;
};

}  // namespace bonetrack::bench
