#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tracks.h"
#include "trial.h"

namespace bonetrack::v1 {

// Choices are named by the words that the flags of `bonetrack track` take.

struct DeviceChoice {
  std::string backend = "auto";  ///< Or "cuda", "opencl" or "cpu".
  std::optional<int> index{};    ///< As `bonetrack devices` shows it.
  int threads = 0;               ///< For the CPU back end and for decoding; 0 takes all cores.
};

struct TrackOptions {
  /// Empty, or a track for each bone. A frame that has a pose starts from it, and the others from their
  /// tracked neighbours. A bone with none is searched for.
  Tracks start{};
  bool keep_keys = false;  ///< The poses of `start` stay exactly as they are.
  /// Both are included; a first frame after the last tracks backwards.
  std::optional<int> first_frame{};
  std::optional<int> last_frame{};
  std::vector<int> bones{};  ///< Empty for all.
  std::string method = "auto";
  std::string cost = "auto";
  std::uint64_t seed = 1;
};

/// How far one bone in one frame can be believed.
struct PoseReport {
  int frame = 0;
  int bone = 0;
  bool suspect = false;
  std::string reason{};          ///< Why it is suspect.
  std::optional<double> cost{};  ///< Empty where the bone was not seen.
  /// The error to expect if the fit is the right one.
  std::optional<double> uncertainty_mm{};
  std::optional<double> uncertainty_degrees{};
};

struct TrackResult {
  Tracks tracks{};                    ///< Every bone and frame of the trial.
  std::vector<PoseReport> reports{};  ///< For each frame and bone that was worked on.
  bool stopped = false;               ///< On request; the finished frames are there.
};

/// Values from 0 to 1 by rows, top row first.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<float> values{};
};

/// A trial on a device. What `render` and `score` prepare is kept for their next call. One thread may use it
/// at a time. Frames, bones and cameras count from 0. It throws InputError and DeviceError.
class Tracker {
 public:
  explicit Tracker(const Trial& trial, const DeviceChoice& device = {}, const Job& job = {});
  Tracker(Tracker&&) noexcept;
  Tracker& operator=(Tracker&&) noexcept;
  ~Tracker();

  /// The back end and the device's name, for people.
  [[nodiscard]] std::string device() const;

  TrackResult track(const TrackOptions& options = {}, const Job& job = {});

  /// The bone's DRR at the size of the camera's images; 0 where the ray misses it.
  Image render(int bone, int camera, const Pose& pose);

  /// For each of the poses of one bone in one frame, its cost in each camera, as `bonetrack cost` gives it;
  /// empty where the camera does not see the bone. After a stop request, the last poses are left out.
  std::vector<std::vector<std::optional<double>>> score(int bone, int frame, const std::vector<Pose>& poses,
                                                        const std::string& cost = "auto",
                                                        const Job& job = {});

 private:
  friend struct TrackerAccess;
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace bonetrack::v1
