#include "app/cli/study_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "libtracker/io/input/text_cell.h"
#include "libtracker/workflows/facts.h"

namespace bonetrack::cli {
namespace {

using study::State;

std::string ranges_text(std::span<const study::Review> review) {
  std::vector<std::string> ranges;
  for (const auto& [bone, first, last] : review)
    ranges.push_back(first == last ? fmt::format("{} {}", bone, first)
                                   : fmt::format("{} {}:{}", bone, first, last));
  return fmt::format("{}", fmt::join(ranges, ", "));
}

std::string remark(const study::Record& record) {
  constexpr std::size_t kMostRanges = 5;
  if (record.state != State::kDone) return record.message;
  const std::size_t shown = std::min(record.review.size(), kMostRanges);
  return fmt::format("{} of {} poses suspect{}{}{}{}", record.suspect_poses, record.poses,
                     shown > 0 ? ": " : "", ranges_text(std::span(record.review).first(shown)),
                     shown < record.review.size() ? ", ..." : "",
                     record.message.empty() ? "" : "; " + record.message);
}

}  // namespace

std::vector<StudyRow> study_rows(const study::Study& study) {
  std::vector<StudyRow> rows;
  for (const study::Entry& entry : study.entries) rows.push_back({&entry, current_record(study, entry)});
  return rows;
}

std::string study_text(const std::vector<StudyRow>& rows) {
  std::size_t width = 0;
  for (const StudyRow& row : rows) width = std::max(width, row.entry->name.size());
  std::string text;
  for (const auto& [entry, record] : rows) {
    std::string line =
        fmt::format("{:{}}  {:7}  {}", entry->name, width, name_of(record.state), remark(record));
    std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, ' ');
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text + study_counts(rows) + '\n';
}

std::string study_csv(const std::vector<StudyRow>& rows) {
  std::string text = "name,state,poses,suspect_poses,suspect_frames,message\n";
  for (const auto& [entry, record] : rows) {
    const std::string counts =
        record.state == State::kDone ? fmt::format("{},{}", record.poses, record.suspect_poses) : ",";
    text += fmt::format("{},{},{},{},{}\n", text_cell(entry->name), name_of(record.state), counts,
                        text_cell(ranges_text(record.review)), text_cell(record.message));
  }
  return text;
}

std::string study_json(const std::vector<StudyRow>& rows) {
  std::vector<Facts> trials;
  for (const auto& [entry, record] : rows) {
    Facts& facts = trials.emplace_back()
                       .text("name", entry->name)
                       .text("trial", entry->trial.string())
                       .text("folder", entry->folder.string())
                       .text("state", name_of(record.state))
                       .text("message", record.message);
    if (record.state != State::kDone) continue;
    std::vector<Facts> review;
    for (const auto& [bone, first, last] : record.review)
      review.emplace_back().text("bone", bone).number("first", first).number("last", last);
    facts.number("poses", record.poses).number("suspect_poses", record.suspect_poses).list("review", review);
  }
  return Facts().list("trials", trials).as_json() + '\n';
}

std::string study_counts(const std::vector<StudyRow>& rows) {
  std::map<State, int> counts;
  for (const StudyRow& row : rows) ++counts[row.record.state];
  std::vector<std::string> parts;
  for (const auto& [state, count] : counts) parts.push_back(fmt::format("{} {}", count, name_of(state)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace bonetrack::cli
