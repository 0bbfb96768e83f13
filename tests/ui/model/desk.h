#pragma once

#include <gmock/gmock.h>

#include "tests/ui/example.h"
#include "ui/model/files.h"
#include "ui/model/saving.h"

namespace bonetrack::ui {

/// A session whose posted calls the test makes, in place of a window's event loop.
class Desk {
 public:
  explicit Desk(OpenDevice open_device = {})
      : session(
            [this](std::function<void()> call) {
              const std::scoped_lock lock(mutex_);
              calls_.push_back(std::move(call));
              wake_.notify_one();
            },
            std::move(open_device)) {
    session.on_notice = [this](const Notice& notice) { notices.push_back(notice); };
  }

  void run_until(const std::function<bool()>& condition) {
    while (!condition()) {
      std::unique_lock lock(mutex_);
      if (!wake_.wait_for(lock, std::chrono::minutes(10), [this] { return !calls_.empty(); }))
        throw std::runtime_error("nothing happens");
      const std::function<void()> call = std::move(calls_.front());
      calls_.pop_front();
      lock.unlock();
      call();
    }
  }

  /// Waits for the task, the disk and the lookups.
  void finish() {
    int waiting = 2;
    for (Worker* worker : {&session.disk(), &session.lookups()})
      worker->submit([&] { session.post([&] { --waiting; }); });
    run_until([&] { return waiting == 0 && !session.is_busy() && !session.document.is_saving(); });
  }

  void open(const std::filesystem::path& file, const std::filesystem::path& poses = {}) {
    open_document(session, {[file](const Job& job) { return read_trial_file(file, job); }});
    finish();
    if (!poses.empty()) show_poses(session, poses);
    finish();
  }

 private:
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> calls_;

 public:
  std::vector<Notice> notices;
  Session session;
  Document& document = session.document;
};

/// A trial with no files behind it, whose frames are made only if they are read.
inline Loaded trial_in_memory(int bones, int frames) {
  Loaded loaded{
      .trial = synthesize(procedural_model(bones),
                          {.size = 220, .motion = {.frames = frames}, .disturbances = Disturbances::none()})
                   .trial};
  loaded.project.cameras.resize(loaded.trial.views.size());
  for (const Bone& bone : loaded.trial.bones) loaded.project.bones.push_back({.name = bone.name});
  return loaded;
}

}  // namespace bonetrack::ui
