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

/// A trial on the disk.
struct TrialFiles {
  std::filesystem::path trial{};
  std::filesystem::path start{};  ///< Empty for none.
  Trial made{};
  Tracks truth{};
};

struct BenchSettings {
  /// The folder of a sample, `wrist` or `foot`; the other lies beside it. Empty for procedural bones.
  std::filesystem::path data{};
  std::optional<int> frames{};  ///< In place of each video's own length.
  bool uncompressed = false;
};

/// What the workloads run on. Each part is made when it is first asked for, and files go with this object.
class BenchData {
 public:
  BenchData(BenchSettings settings, Job job) : settings_(std::move(settings)), job_(std::move(job)) {}
  BenchData(const BenchData&) = delete;
  BenchData& operator=(const BenchData&) = delete;
  ~BenchData();

  /// Three frames, with classic filters, and starts that are 2 mm and 2 degrees off.
  const Posed& stills();
  /// The synthetic video of those bones, decoded, with the first frame's poses as its start.
  const Posed& video();
  const TrialFiles& video_files();
  /// A whole foot with no start.
  const TrialFiles& skeleton_files();

 private:
  /// It renders each frame when that is read.
  Posed made_video();
  std::filesystem::path folder_for(const char* name);

  BenchSettings settings_;
  Job job_;
  std::optional<Posed> stills_;
  std::optional<Posed> video_;
  std::optional<TrialFiles> video_files_;
  std::optional<TrialFiles> skeleton_files_;
  std::filesystem::path folder_;
};

}  // namespace bonetrack::bench
