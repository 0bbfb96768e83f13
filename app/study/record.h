#pragma once

// What has become of a trial, as its folder tells.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "app/study/study.h"

namespace bonetrack::study {

enum class State : std::uint8_t { kWaiting, kRunning, kDone, kFailed, kCutOff, kChanged };

std::string name_of(State state);

constexpr const char* kPosesName = "poses.tra";
constexpr const char* kReportName = "report.json";
constexpr const char* kCalibrationsName = "calibrations";
constexpr const char* kCalibrationsFlag = "--write-calibrations";
constexpr const char* kLogName = "log.txt";
constexpr const char* kLockName = ".lock";

/// Suspect frames of one bone, both ends included.
struct Review {
  std::string bone{};
  int first = 0;
  int last = 0;
};

struct Record {
  State state = State::kWaiting;
  std::string message{};
  int exit_code = 0;
  int poses = 0;
  int suspect_poses = 0;
  std::vector<Review> review{};
  std::string settings{};
  std::map<std::string, std::string> stamps{};  ///< Of each input, by its path from the table.
};

/// The record of a run that starts now, with its settings and inputs.
Record starting_record(const Study& study, const Entry& entry);

/// Adds the counts and the ranges of a report of `bonetrack track`, and its findings as the message.
void add_report(Record& record, const std::filesystem::path& report);

/// For a trial of a subject: writes the poses that its project holds now to `poses`, and makes the counts,
/// the ranges and the project's stamp theirs. The message says where it differs from the subject.
void add_project(Record& record, const Study& study, const Entry& entry, const std::filesystem::path& poses);

/// Only the holder of the trial's lock may write.
void write_record(const Entry& entry, const Record& record);

/// The stored record, brought up to date: a run that nobody holds was cut off, and a result whose settings or
/// inputs differ now has changed.
Record current_record(const Study& study, const Entry& entry);

}  // namespace bonetrack::study
