#include "app/study/slurm.h"

#include <fmt/core.h>

#include <algorithm>

#include "libtracker/base/error.h"
#include "libtracker/platform/output_file.h"
#include "libtracker/platform/process.h"
#include "libtracker/platform/shell_word.h"

namespace bonetrack::study {
namespace {

/// Slurm's default MaxArraySize allows no more.
constexpr std::size_t kMostTasks = 1000;

/// Slurm expands the whole path of a log, with its folders.
std::string log_pattern(const std::filesystem::path& folder) {
  std::string pattern;
  for (const char letter : folder.string()) {
    if (letter == '\\') throw InputError(folder, "Slurm cannot log to a path with a backslash; rename it");
    pattern.append(letter == '%' ? 2 : 1, letter);
  }
  return pattern + "/%A_%a.log";
}

/// Tasks get their trials by name, so that rows may be added while the job waits. No path is in an #SBATCH
/// line, which has its own rules for quotes.
std::string job_script(const Study& study, const Submission& submission) {
  const std::size_t tasks = std::min(study.entries.size(), kMostTasks);
  std::string script = fmt::format(
      "#!/bin/sh\n"
      "#SBATCH --job-name=bonetrack\n"
      "#SBATCH --array=0-{}{}\n"
      "case $SLURM_ARRAY_TASK_ID in\n",
      tasks - 1, submission.most_at_once > 0 ? fmt::format("%{}", submission.most_at_once) : "");
  for (std::size_t task = 0; task < tasks; ++task) {
    script += fmt::format("  {}) set --", task);
    for (std::size_t index = task; index < study.entries.size(); index += tasks)
      script += ' ' + shell_word("--only=" + study.entries[index].name);
    script += " ;;\n";
  }
  script += fmt::format("  *) exit 2 ;;\nesac\nexec {} study {} -o {}", shell_word(own_program().string()),
                        shell_word(study.table.string()), shell_word(study.folder.string()));
  for (const std::string& flag : submission.task_flags) script += ' ' + shell_word(flag);
  return script + " \"$@\"\n";
}

}  // namespace

int submit(const Study& study, const Submission& submission) {
  const std::filesystem::path folder = study.folder / kSlurmName;
  const std::filesystem::path script = folder / "job.sh";
  std::vector<std::string> words{"sbatch", "--chdir=" + folder.string(), "--output=" + log_pattern(folder)};
  make_folder(folder);
  write_file(script, job_script(study, submission));
  if (submission.wait) words.emplace_back("--wait");
  words.insert(words.end(), submission.sbatch_flags.begin(), submission.sbatch_flags.end());
  words.push_back(script.string());
  try {
    return Child(words).wait().exit_code;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}; use --slurm on a cluster's login node", error.what()));
  }
}

}  // namespace bonetrack::study
