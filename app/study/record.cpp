#include "app/study/record.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "libtracker/base/error.h"
#include "libtracker/base/strings.h"
#include "libtracker/io/input/json.h"
#include "libtracker/io/input/json_output.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/platform/files.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/process.h"
#include "libtracker/workflows/open.h"
#include "libtracker/workflows/selection.h"
#include "libtracker/workflows/subject_trials.h"
#include "libtracker/workflows/track_output.h"

namespace bonetrack::study {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRecordName = "state.json";
constexpr std::array<std::string_view, 6> kStateNames{"waiting", "running", "done",
                                                      "failed",  "cut off", "changed"};

/// Windows' Explorer writes these when somebody looks into a folder.
bool is_explorers(const fs::path& file) {
  const std::string name = lower_case(utf8_from_path(file.filename()));
  return name == "thumbs.db" || name == "desktop.ini";
}

/// Small files are known by their content, which survives a copy to another computer.
std::string stamp_of(const fs::path& path, bool counts_explorers = false) {
  constexpr std::uintmax_t kSmallBytes = 4 << 20;
  if (is_folder(path)) {
    std::vector<fs::path> files = visible_files(path);
    if (!counts_explorers) std::erase_if(files, is_explorers);
    std::uintmax_t bytes = 0;
    for (const fs::path& file : files) bytes += fs::file_size(file);
    return fmt::format("{} files, {} bytes", files.size(), bytes);
  }
  const std::uintmax_t size = fs::file_size(path);
  if (size > kSmallBytes) return fmt::format("{} bytes, time {}", size, time_written(path));
  std::string content(size, '\0');
  open_to_read(path).read(content.data(), std::ssize(content));
  std::uint64_t hash = 0xCBF29CE484222325;  // FNV-1a; std::hash may differ between builds.
  for (const unsigned char byte : content) hash = (hash ^ byte) * 0x100000001B3;
  return fmt::format("{} bytes, hash {:016x}", size, hash);
}

std::vector<fs::path> files_named_in(const fs::path& trial) {
  std::vector<fs::path> files;
  try {
    const Project project = read_project(trial, {});
    for (const CameraSource& camera : project.cameras)
      files.insert(files.end(), {camera.calibration, camera.video, camera.lookup_table});
    for (const BoneSource& bone : project.bones)
      files.insert(files.end(), {bone.file, bone.surface, bone.label ? bone.label->file : fs::path()});
  } catch (const InputError&) {
    return {};  // Tracking it will name the fault.
  }
  return files;
}

/// An input that cannot be read has no stamp, so that a result outlives videos that went to an archive.
std::map<std::string, std::string> stamps_of(const Study& study, const Entry& entry,
                                             bool counts_explorers = false) {
  std::vector<fs::path> inputs = files_named_in(entry.trial);
  inputs.push_back(entry.trial);
  inputs.insert(inputs.end(), entry.files.begin(), entry.files.end());
  std::map<std::string, std::string> stamps;
  for (const fs::path& input : inputs) {
    try {
      if (is_present(input))
        stamps.emplace(relative_to(study.table, input), stamp_of(input, counts_explorers));
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  return stamps;
}

std::vector<Review> reviews_in(const JsonValue& root, const std::function<std::string(JsonValue)>& bone) {
  std::vector<Review> reviews;
  for (const JsonValue& range : root["review"].items(kMaxPoses)) {
    reviews.push_back(
        {bone(range["bone"]), range["first"].integer(0, kMaxFrames), range["last"].integer(0, kMaxFrames)});
  }
  return reviews;
}

Record read_record(const fs::path& file) {
  const JsonDocument document(read_text(file, kMaxTableBytes));
  const JsonValue root = document.root();
  const auto* state = std::ranges::find(kStateNames, root["state"].text());
  if (state == kStateNames.end()) root["state"].fail("is not known");
  Record record{.state = static_cast<State>(state - kStateNames.begin()),
                .message = root["message"].text(),
                .exit_code = root["exit_code"].integer(0, 255),
                .poses = root["poses"].integer(0, std::numeric_limits<int>::max()),
                .suspect_poses = root["suspect_poses"].integer(0, std::numeric_limits<int>::max()),
                .review = reviews_in(root, &JsonValue::text),
                .settings = root["settings"].text()};
  for (const JsonValue& input : root["inputs"].items(kMaxPoses))
    record.stamps.emplace(input["path"].text(), input["stamp"].text());
  return record;
}

/// Why a finished result no longer stands; empty if it does.
std::string what_changed(const Study& study, const Entry& entry, const Record& record) {
  if (!is_present(entry.folder / kPosesName)) return fmt::format("{} is gone", kPosesName);
  if (record.settings != entry.settings) return "its row of the table has changed";
  for (const auto& [path, stamp] : stamps_of(study, entry)) {
    const auto old = record.stamps.find(path);
    // The records of 0.1 count Explorer's files.
    if (old == record.stamps.end() ||
        (old->second != stamp && old->second != stamps_of(study, entry, true)[path]))
      return path + " has changed";
  }
  return "";
}

}  // namespace

std::string name_of(State state) {
  return std::string(kStateNames.at(static_cast<std::size_t>(state)));
}

Record starting_record(const Study& study, const Entry& entry) {
  return {.state = State::kRunning, .settings = entry.settings, .stamps = stamps_of(study, entry)};
}

void add_report(Record& record, const fs::path& report) {
  const JsonDocument document(read_text(report, 4 * kMaxTableBytes));
  const JsonValue root = document.root();
  const std::vector<JsonValue> bones = root["bones"].items(kMaxBones);
  record.review = reviews_in(
      root, [&](const JsonValue& bone) { return bones[bone.integer(0, std::ssize(bones) - 1)].text(); });
  for (const JsonValue& pose : root["poses"].items(kMaxPoses)) {
    ++record.poses;
    record.suspect_poses += pose["suspect"].boolean() ? 1 : 0;
  }
  for (const JsonValue& finding : root["findings"].items(kMaxPoses)) {
    const std::optional<JsonValue> camera = finding.find("camera");
    record.message += fmt::format("{}{}, ", finding["cause"].text(),
                                  camera ? fmt::format(" (camera {})", camera->number()) : "");
  }
  if (!record.message.empty()) record.message += fmt::format("see {}", kLogName);
}

void add_project(Record& record, const Study& study, const Entry& entry, const fs::path& poses) {
  const std::string path = relative_to(study.table, entry.trial);
  // A project that was deleted has only now been made anew, and named no inputs at the start.
  if (!record.stamps.contains(path)) record.stamps = stamps_of(study, entry);
  // Asked first, so that a save meanwhile makes the result seem old and never new.
  record.stamps[path] = stamp_of(entry.trial);
  const Project project = read_snapshot(entry.trial, {})->project;
  const Subject subject = read_subject(entry.subject, {});
  const TrialStatus status = trial_status(subject, find_trial(subject, entry.name));
  if (status.frames == 0) throw InputError(entry.trial, status.message);
  if (const std::string remarks = remarks_on(status); !remarks.empty())
    record.message += (record.message.empty() ? "" : "; ") + remarks;
  // The project may still hold poses of a longer recording.
  const NamedTrack track = selected(find_track(project, result_track_of(project)), {}, status.frames);
  std::vector<PoseReport> reports = track.reports();
  std::erase_if(reports, [&](const PoseReport& report) {
    return !report.suspect() && !track.bone(report.bone).has_key(report.frame);
  });
  record.poses = static_cast<int>(reports.size());
  record.suspect_poses = static_cast<int>(std::ranges::count_if(reports, &PoseReport::suspect));
  record.review.clear();
  for (const ReviewRange& range : ranges_to_review(reports))
    record.review.push_back({project.bones[range.bone].name, range.first, range.last});
  write_track(poses, track, status.frames, bone_names(project), {}, {});
}

void write_record(const Entry& entry, const Record& record) {
  Json review = Json::array();
  for (const auto& [bone, first, last] : record.review)
    review.push_back({{"bone", bone}, {"first", first}, {"last", last}});
  Json inputs = Json::array();
  for (const auto& [path, stamp] : record.stamps) inputs.push_back({{"path", path}, {"stamp", stamp}});
  write_file(entry.folder / kRecordName, format_json({{"state", name_of(record.state)},
                                                      {"message", record.message},
                                                      {"exit_code", record.exit_code},
                                                      {"poses", record.poses},
                                                      {"suspect_poses", record.suspect_poses},
                                                      {"review", review},
                                                      {"settings", record.settings},
                                                      {"inputs", inputs}}));
}

Record current_record(const Study& study, const Entry& entry) {
  const fs::path file = entry.folder / kRecordName;
  if (!is_present(file)) return {};
  // Asked first: a run writes its last record before it lets go.
  const bool held = FileLock::is_held(entry.folder / kLockName);
  Record record;
  try {
    record = read_record(file);
  } catch (const InputError& error) {
    return {.state = State::kChanged, .message = error.what()};
  }
  if (record.state == State::kRunning && !held)
    return {.state = State::kCutOff, .message = "its process is gone"};
  const std::string change = record.state == State::kDone ? what_changed(study, entry, record) : "";
  return change.empty() ? record : Record{.state = State::kChanged, .message = change};
}

}  // namespace bonetrack::study
