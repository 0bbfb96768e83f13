#include "libtracker/workflows/recording_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"
#include "libtracker/io/images/recording.h"
#include "libtracker/io/input/natural_order.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/video/dicom_video.h"
#include "libtracker/platform/files.h"
#include "libtracker/workflows/camera_order.h"

namespace bonetrack {
namespace {

namespace fs = std::filesystem;

/// More than these, and it is a whole disk and not one subject's folder.
constexpr std::size_t kMostFolders = 20'000;
constexpr std::size_t kMostRecordings = 4'000;

bool is_video_name(const fs::path& file) {
  constexpr std::array kExtensions{".avi", ".cine", ".m4v", ".mkv", ".mov", ".mp4", ".webm"};
  return std::ranges::count(kExtensions, extension_of(file)) > 0;
}

/// Whether each file of this kind is a recording, and not a frame of one.
template <class Open>
bool has_frames(const fs::path& file, const Open& open) {
  try {
    return open(file).video->frame_count() > 1;
  } catch (const InputError&) {
    return false;  // Opening the trial will name the fault.
  }
}

class FolderWalk {
 public:
  FolderWalk(fs::path root, const Job& job) : root_(std::move(root)), job_(&job) {}

  std::vector<RecordingName> recordings;
  std::vector<UnpairedRecording> unreadable;

  void visit(const fs::path& folder) {
    // A link may lead back to where it came from.
    if (job_->stopped() || !seen_.insert(real_path(folder)).second) return;
    if (seen_.size() > kMostFolders || recordings.size() > kMostRecordings)
      throw InputError(root_, "it holds too many folders or recordings; choose the folder of one subject");
    try {
      add_files(folder);
    } catch (const InputError& error) {
      if (folder == root_) throw;
      unreadable.push_back({folder, error.what()});
      return;
    }
    std::set<std::pair<std::string, fs::path>> inner;
    for (const FolderEntry& entry : entries_of(folder)) {
      const std::string name = utf8_from_path(entry.path.filename());
      if (entry.is_folder && !name.starts_with('.')) inner.emplace(natural_key(lower_case(name)), entry.path);
    }
    for (const auto& [key, path] : inner) visit(path);
  }

 private:
  void add(const fs::path& path) {
    fs::path name = relative_path(path, root_);
    if (!is_folder(path)) name.replace_extension();
    recordings.push_back({path, utf8_from_path(name)});
  }

  void add_files(const fs::path& folder) {
    std::vector<fs::path> images;
    std::vector<fs::path> others;
    for (fs::path& file : visible_files(folder)) {
      if (is_video_name(file)) {
        add(file);
      } else {
        (is_image_name(file) ? images : others).push_back(std::move(file));
      }
    }
    if (holds_dicom(folder)) {
      if (holds_xray_dicom(folder)) add_dicom(folder, std::move(others));
      return;
    }
    // A preview or a photograph may lie beside stacks or video files.
    const auto is_stack = [](const fs::path& file) { return has_frames(file, open_image_file); };
    const bool has_videos = !recordings.empty() && recordings.back().path.parent_path() == folder;
    if (!images.empty() && (is_stack(images.front()) || is_stack(images.back()))) {
      for (const fs::path& file : images) add(file);
    } else if (images.size() > (has_videos ? 2U : 0U)) {
      add(folder);
    }
  }

  void add_dicom(const fs::path& folder, std::vector<fs::path> files) {
    std::erase_if(files, [](const fs::path& file) { return !holds_dicom(file); });
    const auto open = [](const fs::path& file) { return open_xray_dicom(file, {}); };
    if (files.empty() || !has_frames(files.front(), open)) return add(folder);
    for (const fs::path& file : files) add(file);
  }

  fs::path root_;
  const Job* job_;
  std::set<fs::path> seen_;
};

/// Takes note of the `paired` trials that the subject has, and returns those of the rig whose videos it has
/// in another order, under its names for them.
std::vector<PairedTrial> find_known(const std::vector<PairedTrial>& paired, const Subject& subject,
                                    const SubjectRig& rig, FolderPairing& pairing) {
  const auto real_paths = [](std::vector<fs::path> paths) {
    std::ranges::transform(paths, paths.begin(), real_path);
    return paths;
  };
  std::map<std::set<fs::path>, const SubjectTrial*> stated;
  for (const SubjectTrial& trial : subject.trials) {
    const std::vector<fs::path> videos = real_paths(trial.videos);
    stated.emplace(std::set(videos.begin(), videos.end()), &trial);
  }
  std::vector<PairedTrial> reordered;
  for (const PairedTrial& trial : paired) {
    const std::vector<fs::path> videos = real_paths(trial.videos);
    const auto found = stated.find({videos.begin(), videos.end()});
    if (found == stated.end() || found->second->videos.size() != videos.size()) continue;
    pairing.known_trials.push_back(trial);
    const SubjectTrial& own = *found->second;
    if (!own.name.empty() && own.rig == rig.name && real_paths(own.videos) != videos)
      reordered.push_back({own.name, trial.videos});
  }
  return reordered;
}

void name_trials(const Subject& subject, FolderPairing& pairing) {
  std::vector<SubjectTrial> taken = subject.trials;
  const std::string own = utf8_from_path(pairing.folder.filename());
  std::vector<std::string> of_calibration;
  for (PairedTrial& trial : pairing.trials) {
    const std::string wanted = trial.name.empty() ? own : trial.name;
    // Another day's folder may use the same names.
    const bool is_free = free_trial_name(wanted, subject.trials) == as_trial_name(wanted);
    trial.name =
        free_trial_name(is_free || trial.name.empty() ? wanted : fmt::format("{}_{}", own, wanted), taken);
    taken.push_back({trial.name});
    if (is_calibration_name(wanted)) of_calibration.push_back(trial.name);
  }
  if (!of_calibration.empty())
    pairing.notes.push_back(
        fmt::format("{} may show a calibration object and no bones; leave out what is no trial",
                    fmt::join(of_calibration, ", ")));
}

}  // namespace

std::string FolderPairing::short_name(const fs::path& recording) const {
  return utf8_from_path(recording == folder ? folder.filename() : relative_path(recording, folder));
}

FolderPairing pair_folder(const fs::path& folder, const Subject& subject, const SubjectRig& rig,
                          const std::vector<std::string>& camera_words, const Job& job) {
  if (!is_folder(folder)) throw InputError(folder, "no such folder; name the one that holds the recordings");
  FolderPairing pairing;
  pairing.folder = normal_path(absolute_path(folder) / "").parent_path();
  // Through a link, ".." leads elsewhere than it reads.
  if (!is_same_file(pairing.folder, folder)) pairing.folder = real_path(folder);
  FolderWalk walk(pairing.folder, job);
  walk.visit(pairing.folder);
  if (job.stopped()) return pairing;

  const int camera_count = static_cast<int>(rig.cameras.size());
  std::vector<PairedTrial> reordered =
      find_known(pair_by_names(walk.recordings, camera_count, camera_words).trials, subject, rig, pairing);
  if (camera_words.empty()) reordered.clear();
  std::set<fs::path> videos;
  for (const SubjectTrial& trial : subject.trials)
    std::ranges::transform(trial.videos, std::inserter(videos, videos.end()), real_path);
  std::set<fs::path> volumes;
  for (const BoneSource& bone : subject.bones)
    volumes.insert({real_path(bone.file), real_path(bone.label ? bone.label->file : bone.file)});
  std::erase_if(walk.recordings, [&](const RecordingName& recording) {
    const fs::path path = real_path(recording.path);
    pairing.known_recordings += videos.contains(path) ? 1 : 0;
    return videos.contains(path) || volumes.contains(path);
  });

  static_cast<PairedRecordings&>(pairing) = pair_by_names(walk.recordings, camera_count, camera_words);
  std::ranges::move(walk.unreadable, std::back_inserter(pairing.unpaired));
  std::vector<SubjectTrial> of_rig = subject.trials;
  std::erase_if(of_rig, [&](const SubjectTrial& trial) {
    return trial.rig != rig.name || std::ranges::count(reordered, trial.name, &PairedTrial::name) > 0;
  });
  follow_rig_order(of_rig, !camera_words.empty(), pairing);
  name_trials(subject, pairing);
  pairing.reordered_trials = static_cast<int>(reordered.size());
  std::ranges::move(reordered, std::back_inserter(pairing.trials));
  return pairing;
}

std::string free_trial_name(const std::string& wanted, const std::vector<SubjectTrial>& trials) {
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::any_of(
        trials, [&](const SubjectTrial& trial) { return folded_name(trial.name) == folded_name(name); });
  };
  constexpr std::size_t kLongestStem = 160;
  std::string name = as_trial_name(wanted);
  if (!is_file_name(name)) return free_trial_name("trial_" + wanted, trials);
  for (int number = 2; is_taken(name); ++number) {
    name = as_trial_name(wanted.size() > kLongestStem ? fmt::format("{}_{}", number, wanted)
                                                      : fmt::format("{}_{}", wanted, number));
  }
  return name;
}

}  // namespace bonetrack
