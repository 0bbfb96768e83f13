#include "app/study/study.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "libtracker/base/error.h"
#include "libtracker/io/input/paths.h"
#include "libtracker/io/input/text.h"
#include "libtracker/io/input/text_cell.h"
#include "libtracker/platform/files.h"

namespace bonetrack::study {
namespace {

namespace fs = std::filesystem;
using Cells = std::vector<std::string>;

constexpr std::size_t kLongestName = 200;

struct Header {
  int line = 0;  ///< 0 for a plain list of trials.
  std::string_view separator{};
  Cells titles{"trial"};
};

/// "Keep keys", "keep_keys" and "--keep-keys" are one title.
std::string plain_title(const std::string& cell) {
  std::string title = lower_case(trimmed(cell, "- "));
  std::ranges::replace_if(title, [](char letter) { return letter == ' ' || letter == '_'; }, '-');
  return title;
}

/// The first line with a cell `trial`. It also tells the separator, so that the other two may be in a cell.
Header find_header(const Text& text) {
  for (Lines lines(text); lines.next();) {
    std::optional<Header> best;
    for (const std::string_view separator : {",", ";", "\t"}) {
      Cells titles = text_cells(lines.line(), separator);
      std::ranges::transform(titles, titles.begin(), plain_title);
      if (std::ranges::count(titles, "trial") > 0 && (!best || titles.size() > best->titles.size()))
        best = Header{lines.number(), titles.size() > 1 ? separator : "", titles};
    }
    if (best) return *best;
  }
  return {};
}

const Option* option_titled(const std::vector<Option>& columns, const std::string& title) {
  const auto found = std::ranges::find(columns, "--" + title, &Option::name);
  return found == columns.end() ? nullptr : &*found;
}

void check_titles(const Text& text, const Header& header, const std::vector<Option>& columns,
                  const Job& job) {
  for (const std::string& title : header.titles) {
    const Option* option = option_titled(columns, title);
    if (option == nullptr && title != "trial" && title != "name") {
      if (!title.empty()) {
        job.warn(fmt::format("{}: the column {} is no setting of a trial, and is ignored", text.file.string(),
                             excerpt(title)));
      }
    } else if (std::ranges::count(header.titles, title) > 1 && (option == nullptr || !option->repeated)) {
      throw InputError(text.file, header.line, fmt::format("the column {} comes twice; keep one", title));
    }
  }
}

/// The path without its extension, as one word. It does not depend on the other rows, which may come and go.
std::string name_from_path(std::string written) {
  std::ranges::replace(written, '\\', '/');
  const fs::path bare = path_from_utf8(written).replace_extension();
  std::string name;
  for (const fs::path& part : bare) {
    const std::string word(trimmed(utf8_from_path(part), "./:"));
    if (!word.empty()) name += (name.empty() ? "" : "_") + word;
  }
  return name;
}

void check_name(const Lines& line, const std::string& name) {
  const auto forbidden = [](unsigned char letter) { return letter < ' ' || letter == '/' || letter == '\\'; };
  if (!is_file_name(name) || name.size() > kLongestName || name.starts_with('.') ||
      lower_case(name) == kSlurmName || lower_case(name) == kSummaryName ||
      std::ranges::any_of(name, forbidden)) {
    line.fail(fmt::format("{} cannot name this trial's folder; give it another in the column 'name'",
                          excerpt(name)));
  }
}

bool is_yes(const Lines& line, const std::string& title, const std::string& cell) {
  const std::string word = lower_case(cell);
  if (word == "yes" || word == "true" || word == "1") return true;
  if (word == "no" || word == "false" || word == "0") return false;
  line.fail(fmt::format("{} is {}, and must be yes or no", title, excerpt(cell)));
}

Entry read_entry(const Text& text, const Lines& line, const Cells& titles, const Cells& cells,
                 const std::vector<Option>& columns, const Job& job) {
  Entry entry;
  std::multimap<std::string, std::string> settings;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const std::string& cell = cells[index];
    if (cell.empty()) continue;
    if (index >= titles.size())
      line.fail("it has more cells than the header; put a cell that holds the separator in double quotes");
    const std::string& title = titles[index];
    const Option* option = option_titled(columns, title);
    if (title == "name") entry.name = cell;
    if (title == "trial") {
      entry.trial = locate(text.file, cell, job);
      if (entry.name.empty()) entry.name = name_from_path(cell);
    } else if (option == nullptr || (option->kind == Kind::kFlag && !is_yes(line, title, cell))) {
      continue;
    } else if (option->kind == Kind::kFlag) {
      entry.flags.push_back(option->name);
    } else if (option->kind == Kind::kPath) {
      entry.files.push_back(locate(text.file, cell, job));
      entry.flags.push_back(option->name + '=' + entry.files.back().string());
    } else {
      entry.flags.push_back(option->name + '=' + (option->choices.empty() ? cell : lower_case(cell)));
    }
    settings.emplace(title, cell);
  }
  if (entry.trial.empty()) line.fail("the cell 'trial' is empty; name a .cfg or .bonetrack file");
  check_name(line, entry.name);
  for (const auto& [title, cell] : settings) entry.settings += fmt::format("{}: {}\n", title, cell);
  return entry;
}

}  // namespace

Study parse_study(const Text& table, const fs::path& folder, const std::vector<Option>& columns,
                  const Job& job) {
  Study study{.table = table.file, .folder = absolute_path(folder)};
  const Header header = find_header(table);
  check_titles(table, header, columns, job);
  std::map<std::string, int> line_of_name;
  for (Lines lines(table); lines.next();) {
    if (lines.number() <= header.line || trimmed(lines.line(), " \t,;\"").empty()) continue;
    if (std::ranges::count(lines.line(), '"') % 2 != 0)
      lines.fail("a double quote is not closed; keep each trial on one line");
    const Cells cells = text_cells(lines.line(), header.separator);
    const std::string extension = extension_of(path_from_utf8(cells.front()));
    if (header.line == 0 && extension != ".cfg" && extension != ".bonetrack")
      lines.fail("this is no .cfg or .bonetrack file; a table needs a header with the column 'trial'");
    Entry entry = read_entry(table, lines, header.titles, cells, columns, job);
    entry.folder = study.folder / path_from_utf8(entry.name);
    const auto [first, is_new] = line_of_name.emplace(folded_name(entry.name), lines.number());
    if (!is_new) {
      lines.fail(fmt::format("the trial of line {} is also called {}; tell them apart in the column 'name'",
                             first->second, excerpt(entry.name)));
    }
    study.entries.push_back(std::move(entry));
  }
  if (study.entries.empty()) throw InputError(table.file, "it lists no trials; write one on each line");
  return study;
}

Study study_of(const Subject& subject, const fs::path& folder) {
  if (subject.trials.empty())
    throw InputError(subject.file, "it has no trials; add them with `bonetrack subject --recordings`");
  Study study{.table = subject.file, .folder = absolute_path(folder)};
  std::map<std::string, std::string> names;
  for (const SubjectTrial& trial : subject.trials) {
    if (const auto [first, is_new] = names.emplace(folded_name(trial.name), trial.name); !is_new) {
      throw InputError(subject.file,
                       fmt::format("the trials {} and {} would share a folder; drop one with `bonetrack "
                                   "subject --drop-trial`, and add it under another name",
                                   first->second, trial.name));
    }
    study.entries.push_back({.name = trial.name,
                             .trial = trial.project,
                             .folder = study.folder / path_from_utf8(trial.name),
                             .subject = subject.file});
  }
  return study;
}

}  // namespace bonetrack::study
