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

/// One camera as the bones have shown it to be.
struct CameraFit {
  /// The poses fit the images with these two. It is the calibration's, if nothing was corrected.
  Pose camera_from_world{};
  /// Beyond what the frame offset states: the camera's image n shows the moment of the poses' frame n plus
  /// this.
  double time_offset_frames = 0;
  /// These three are what the run measured, also where it did not correct for it.
  double measured_time_offset_frames = 0;
  std::optional<double> time_offset_uncertainty_frames{};
  double correction_pixels = 0;
};

/// A fault of the whole trial. Each is also given as a warning.
struct Finding {
  std::string cause{};  ///< Such as "calibration" or "out-of-step".
  std::optional<int> camera{};
  std::optional<int> bone{};
  std::string remedy{};
  std::string seen{};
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
  bool fixed_cameras = false;  ///< Takes the calibrations and the timing as given, or else `cameras`.
  /// A pose that is likely to be further off than these is suspect.
  double tolerance_mm = 1;
  double tolerance_degrees = 2;
  std::vector<CameraFit> cameras{};  ///< Empty, or those of the result that `start` comes from.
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
  std::vector<CameraFit> cameras{};   ///< For each camera. The poses are true only together with these.
  std::vector<Finding> findings{};    ///< Empty for a sound rig.
};

/// The poses with which `Tracker::render` and `score` show a result in one camera, by bone and image: those
/// of each image's moment, with the camera's correction folded in. Throws InputError.
Tracks poses_to_draw(const Trial& trial, const TrackResult& result, int camera);

/// The corrected cameras as the MayaCam 2 files camera0.txt and so on, in mm, for the images after any
/// mirroring and undistortion. Throws InputError.
void write_calibrations(const std::filesystem::path& folder, const Trial& trial, const TrackResult& result);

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
