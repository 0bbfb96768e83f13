#pragma once

#include "libtracker/workflows/pose_files.h"
#include "libtracker/workflows/tools.h"
#include "python/bindings/bindings.h"

namespace bonetrack::python {

/// What one call from Python gives, by the flags of the command line.
struct Request {
  OptionValues values{};
  /// These two stand in for the files that their flags would name.
  std::map<std::string, PoseFile> poses{};
  std::map<std::string, v1::Pose> matrices{};
  std::string profile{};  ///< What the call has measured, if it was asked to.
};

/// A result on its way into a project, which other threads may have changed meanwhile.
struct Update {
  std::string track_name{};
  TrackUpdate content{};
  TrackInputs inputs{};  ///< What it belongs to.
  bool becomes_current = true;
};

/// One run of a workflow. It touches no Python object, and so needs no lock.
class Run {
 public:
  /// The project gets the request's filters for this run.
  Run(Request& request, Mailbox& mailbox, Loaded project = {});
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  const OptionValues& values;
  const Job job;
  const Tools tools;
  RunFiles files;
  Loaded loaded;

  template <class Settings>
  [[nodiscard]] Settings settings() const {
    return settings_from<Settings>(values);
  }
  [[nodiscard]] bool has(const std::string& flag) const;
  /// These are empty if the option was not given.
  [[nodiscard]] std::string text(const std::string& flag) const;
  [[nodiscard]] std::filesystem::path path(const std::string& flag) const;
  [[nodiscard]] std::optional<Pose> matrix(const std::string& flag) const;
  [[nodiscard]] Selection selection(const NamedTrack& track = {}) const;
  [[nodiscard]] std::vector<int> bones() const;

  /// The poses that `flag` gives as an array, a track or a file, or else the project's own.
  PoseFile pose_file(const std::string& flag, const PoseFileSettings& reading);
  /// The same, fitted to the trial.
  NamedTrack poses(const std::string& flag = "--poses");

  /// Claims the file that `flag` names, if it was given.
  void claim(const std::string& flag);
  /// For the track of --save-as.
  [[nodiscard]] Update update(TrackUpdate content = {}) const;
  /// Hands the device's profile to the request.
  void finish();

 private:
  Request* request_;
  std::unique_ptr<gpu::Device> device_;
};

/// Runs `work` on a new Run, with the interpreter's lock released.
template <class Work>
auto run_unlocked(const Loaded& project, Request& request, Mailbox& mailbox, const Work& work) {
  return unlocked([&] {
    Run run(request, mailbox, project);
    auto result = work(run);
    run.finish();
    return result;
  });
}

/// Rows of bone, frame, reason, cost and the two uncertainties.
nb::list rows_of(const std::vector<PoseReport>& reports);
nb::list arrays_of(const Tracks& tracks);

}  // namespace bonetrack::python
