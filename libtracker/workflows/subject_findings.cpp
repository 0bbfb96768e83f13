#include "libtracker/workflows/subject_findings.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/platform/paths.h"
#include "libtracker/platform/shell_word.h"
#include "libtracker/workflows/create.h"

namespace bonetrack {

void address_to_subject(Finding& finding, const Subject& subject, const SubjectTrial& trial) {
  const auto& change = finding.change;
  if (change.empty() || change.contains("--frame-offset") || change.contains("--move-camera")) return;
  finding.remedy = "bonetrack subject " + shell_word(utf8_from_path(subject.file));
  if (subject.rigs.size() > 1) finding.remedy += " --rig " + shell_word(trial.rig);
  if (change.contains("--video")) finding.remedy += " --trial " + shell_word(trial.name);
  CreateSettings settings;
  const OptionTable table = table_of(settings);
  for (const auto& [flag, values] : change) {
    for (const std::string& value : values)
      finding.remedy += " " + flag + (table.option(flag).kind == Kind::kFlag ? "" : " " + shell_word(value));
  }
  if (finding.cause == "swapped")
    finding.seen += " (if so in all trials, add their folder again with the camera words in that order)";
}

void name_mistakes(const std::vector<Finding>& findings, NamedTrack& results) {
  // Backwards, so that the first finding has the last word.
  for (auto finding = findings.rbegin(); finding != findings.rend(); ++finding) {
    // The run corrects these itself.
    if (finding->change.empty() || finding->cause == "calibration" || finding->cause == "out-of-step")
      continue;
    for (int bone = 0; bone < results.bone_count(); ++bone) {
      if (finding->bone.value_or(bone) != bone) continue;
      BoneTrack& records = results.edit(bone);
      std::vector<int> frames;
      for (int frame = 0; frame < records.end_frame(); ++frame) {
        if (!records.at(frame).empty()) frames.push_back(frame);
      }
      if (!std::ranges::all_of(frames, [&](int frame) { return records.is_suspect(frame); })) continue;
      for (const int frame : frames) {
        PoseQuality quality = records.at(frame).quality;
        quality.flag = fmt::format("{}: {}", kSetupFlag, finding->seen);
        records.set_quality(frame, std::move(quality));
      }
    }
  }
}

}  // namespace bonetrack
