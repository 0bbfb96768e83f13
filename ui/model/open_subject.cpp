#include "ui/model/open_subject.h"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/error.h"
#include "libtracker/platform/paths.h"
#include "libtracker/platform/system.h"

namespace bonetrack::ui {
namespace {

std::vector<std::optional<FileVersion>> versions_behind(const Subject& subject, const SubjectTrial& trial) {
  std::set<std::filesystem::path> files{subject.file, trial.project};
  const Project stated = stated_project(subject, trial);
  for (const CameraSource& camera : stated.cameras)
    files.insert({camera.calibration, camera.video, camera.lookup_table});
  for (const BoneSource& bone : stated.bones)
    files.insert({bone.file, bone.label ? bone.label->file : bone.file});
  std::vector<std::optional<FileVersion>> versions;
  std::ranges::transform(files, std::back_inserter(versions), version_of);
  return versions;
}

}  // namespace

struct OpenSubject::Result {
  std::filesystem::path subject{};
  SubjectTrial trial{};
  Row row{};
  std::optional<std::string> saved_track{};
  bool has_device_failed = false;
  bool was_stopped = false;
};

OpenSubject::OpenSubject(Session& session) : session_(&session), device_(session.open_device) {
  // Without a GPU the queue would else take the cores that the views need for the review.
  queue_.submit(lower_thread_priority);
}

OpenSubject::~OpenSubject() {
  *alive_ = false;
  looking_.request_stop();
  tracking_.request_stop();
}

void OpenSubject::post(std::function<void()> call) const {
  session_->post([alive = alive_, call = std::move(call)] {
    if (*alive) call();
  });
}

void OpenSubject::changed() const {
  if (on_change) on_change();
}

void OpenSubject::show(Subject subject) {
  if (subject.file != subject_.file) {
    stop_queue();
    rows_.clear();
  } else if (subject != subject_) {
    const auto own = [&](const Subject& one) {
      const auto trial = std::ranges::find(one.trials, running_, &SubjectTrial::name);
      return trial == one.trials.end() ? Project{} : stated_project(one, *trial);
    };
    // Its result would be outdated at once, so it begins again.
    if (own(subject) != own(subject_)) tracking_.request_stop();
    tried_.clear();
  }
  subject_ = std::move(subject);
  open_.reset();
  looking_.request_stop();
  looking_ = {};
  seen_.clear();
  look();
  changed();
}

OpenSubject::Row OpenSubject::row(const std::string& trial) const {
  return rows_.contains(trial) ? rows_.at(trial) : Row{};
}

const SubjectTrial* OpenSubject::open_trial() const {
  // This is asked at every edit, which must not wait for the disk.
  if (const std::filesystem::path& file = session_->document.file(); !open_ || open_->first != file)
    open_.emplace(file, trial_of_project(subject_, file));
  return open_->second;
}

const SubjectTrial* OpenSubject::next_to_review() const {
  const std::vector<SubjectTrial>& trials = subject_.trials;
  const SubjectTrial* open = open_trial();
  const std::size_t first = open == nullptr ? 0 : open - trials.data() + 1;
  for (std::size_t step = 0; step < trials.size(); ++step) {
    const SubjectTrial& trial = trials[(first + step) % trials.size()];
    const Row own = row(trial.name);
    if (&trial == open || !own.status || own.status->suspect_poses == 0) continue;
    const bool has_gaps =
        own.status->state == TrialState::kWaiting && trial.name != running_ && !is_queued(trial.name);
    if (has_gaps || own.status->state == TrialState::kReview) return &trial;
  }
  return nullptr;
}

void OpenSubject::look() {
  if (!is_open()) return;
  ++looks_;
  reader_.submit([this, known = subject_, seen = seen_, stop = looking_.get_token()] {
    // A subject that cannot be read just now stays as it was.
    failure_of([&] { read_rows(known, seen, stop); });
    post([this] { --looks_; });
  });
}

void OpenSubject::read_rows(const Subject& known, const std::map<std::string, Versions>& seen,
                            const std::stop_token& stop) {
  const auto unless_stopped = [&](std::function<void()> call) {
    post([stop, call = std::move(call)] {
      if (!stop.stop_requested()) call();
    });
  };
  for (const SubjectTrial& trial : known.trials) {
    if (stop.stop_requested()) return;
    const Versions versions = versions_behind(known, trial);
    if (seen.contains(trial.name) && seen.at(trial.name) == versions) continue;
    unless_stopped([this, name = trial.name, versions, status = trial_status(known, trial)] {
      Row& own = rows_[name];
      own.status = status;
      if (!status.needs_tracking()) own.failure.clear();
      seen_[name] = versions;
      changed();
    });
  }
  if (const Subject stored = read_subject(known.file, {}); stored != known)
    unless_stopped([this, stored] { show(stored); });
}

void OpenSubject::start_queue() {
  tried_.clear();
  goes_on_ = true;
  if (!is_queue_running()) run_next();
  changed();
}

void OpenSubject::stop_queue() {
  goes_on_ = false;
  tracking_.request_stop();
  changed();
}

bool OpenSubject::is_queued(const std::string& trial) const {
  const std::optional<TrialStatus> status = row(trial).status;
  return goes_on_ && !tried_.contains(trial) && (!status || status->needs_tracking());
}

void OpenSubject::run_next() {
  const auto next =
      std::ranges::find_if(subject_.trials, [&](const SubjectTrial& trial) { return is_queued(trial.name); });
  if (next == subject_.trials.end()) {
    if (std::exchange(goes_on_, false)) session_->say({Notice::Level::kAdvice, summary()});
    queue_.submit([this] { device_.close(); });
    return;
  }
  running_ = next->name;
  progress_ = 0;
  tracking_ = {};
  queue_.submit([this, subject = subject_, trial = *next, choice = session_->device_choice(),
                 stop = tracking_.get_token()] { run(subject, trial, choice, stop); });
}

void OpenSubject::run(const Subject& subject, const SubjectTrial& trial, const gpu::DeviceChoice& choice,
                      const std::stop_token& stop) {
  Warnings warnings;
  const Tools tools{{[this](int done, int total) { progress_ = 1.0 * done / std::max(total, 1); },
                     warnings.job().on_warning, stop},
                    [&]() -> gpu::Device& { return device_.get(choice); }};
  Result result{subject.file, trial};
  result.row.failure = failure_of([&] {
    try {
      if (track_trial(subject, trial, tools))
        result.saved_track = result_track_of(read_snapshot(trial.project, {})->project);
    } catch (const gpu::DeviceError&) {
      result.has_device_failed = true;
      device_.close();
      throw;
    }
  });
  result.was_stopped = stop.stop_requested() && !result.saved_track;
  result.row.warnings = warnings.text();
  if (!result.was_stopped) result.row.status = trial_status(subject, trial);
  post([this, result] { finish(result); });
}

void OpenSubject::finish(const Result& result) {
  running_.clear();
  if (result.subject == subject_.file && !result.was_stopped) {
    rows_[result.trial.name] = result.row;
    seen_.erase(result.trial.name);
    tried_.insert(result.trial.name);
  }
  if (result.saved_track && on_tracked) on_tracked(result.trial.project, *result.saved_track);
  if (result.has_device_failed) {
    goes_on_ = false;
    session_->report_device_failure(result.row.failure, [this, alive = alive_] {
      if (*alive) start_queue();
    });
  }
  run_next();
  changed();
}

std::string OpenSubject::summary() const {
  int failed = 0;
  int to_review = 0;
  for (const SubjectTrial& trial : subject_.trials) {
    const Row own = row(trial.name);
    failed += !own.failure.empty() || (own.status && own.status->state == TrialState::kFailed) ? 1 : 0;
    to_review += own.status && own.status->state == TrialState::kReview ? 1 : 0;
  }
  const std::string start = failed == 0 ? "Every trial is tracked."
                                        : fmt::format("{} of {} trials failed; select one to see why.",
                                                      failed, subject_.trials.size());
  return to_review == 0 ? start
                        : fmt::format("{} {} suspect poses, and N goes through them.", start,
                                      to_review == 1 ? "One has" : fmt::format("{} have", to_review));
}

}  // namespace bonetrack::ui
