#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "gpu/device.h"
#include "libtracker/autoscoper/request.h"
#include "libtracker/server/workspace.h"

namespace bonetrack {

class ClassicScene;
class ClassicScorer;

struct ResponderSettings {
  std::filesystem::path drr_folder = "drr";
  std::uint64_t seed = 1;
  TrialSettings trial{};  ///< For each trial that is loaded.
};

/// Carries out the socket protocol's requests on a workspace. It knows nothing of sockets.
class Responder {
 public:
  Responder(Workspace& workspace, gpu::Device& device, ResponderSettings settings, Job job);
  Responder(const Responder&) = delete;
  Responder& operator=(const Responder&) = delete;
  ~Responder();

  /// The bytes of the reply. A request that fails changes nothing, and the job is warned of the cause.
  std::string answer(const Request& request);

 private:
  /// What follows the opcode in the reply.
  std::string carry_out(const Request& request);
  void set_pose(int bone, int frame, const Pose& pose);
  void load_track(const Request& request);
  void save_track(const Request& request) const;
  void load_filters(const Request& request);
  std::string costs(const Request& request);
  std::string images(const Request& request);
  void optimise(const Request& request);
  void save_drrs();

  [[nodiscard]] int bone_at(int index) const;
  [[nodiscard]] int frame_at(int index) const;
  /// The scene of the workspace as it is now, showing a frame.
  ClassicScene& scene_at(int frame);

  Workspace* workspace_;
  gpu::Device* device_;
  ResponderSettings settings_;
  Job job_;
  std::unique_ptr<ClassicScene> scene_;
  std::unique_ptr<ClassicScorer> scorer_;
  int scene_frame_ = -1;
};

}  // namespace bonetrack
